/** The values among which `tune` chooses. They are all ones that a designer would type, so a patch needs no rounding. */
import { type Knob, roundValues } from "../../model/knobs.ts";
import type { Random } from "../../model/math/random.ts";
import type { GeneValue } from "../../protocol/genome.ts";
import type { Knobs } from "../../protocol/knobs.ts";

export interface Notch {
  value: GeneValue;
  /** A number's place in its range, from 0 to 1. */
  at: number;
  /** From 0 for the roundest values. */
  digits: number;
}

export interface Dial {
  knob: Knob;
  notches: Notch[];
  usual: Notch;
}

/** A notch of each dial. */
export type Setting = Notch[];

/** About how many values there are, up to each number of `digits`. */
const COUNTS = [6, 20, 60, 200];
/** How far apart two options count, as a share of a number's range. */
const OPTION_DISTANCE = 0.3;

export function dialOf(knob: Knob): Dial {
  const levels = COUNTS.map((count) => roundValues(knob, count));
  const notchOf = (value: GeneValue): Notch => ({
    value,
    at: knob.options ? 0 : (knob.encode(value)[0] ?? 0),
    digits: levels.findIndex((level) => level.includes(value)),
  });
  const usual = notchOf(knob.default);
  const notches = [...new Set(levels.flat())].map((value) =>
    value === usual.value ? usual : notchOf(value),
  );
  return { knob, usual, notches: notches.sort((a, b) => a.at - b.at) };
}

export function settingOf(dials: Dial[], knobs: Knobs): Setting {
  return dials.map(
    ({ knob, notches, usual }) => notches.find(({ value }) => value === knobs[knob.name]) ?? usual,
  );
}

/** Those that differ from their default. */
export function knobsAt(dials: Dial[], setting: Setting): Knobs {
  return Object.fromEntries(
    dials.flatMap(({ knob, usual }, index) => {
      const notch = setting[index] ?? usual;
      return notch === usual ? [] : [[knob.name, notch.value]];
    }),
  );
}

export function distance(from?: Notch, to?: Notch): number {
  return from === to ? 0 : Math.abs((from?.at ?? 0) - (to?.at ?? 0)) || OPTION_DISTANCE;
}

/** A random notch within about `width` of this one, more often a round one. */
export function notchNear({ knob }: Dial, among: Notch[], from: Notch, width: number, random: Random): Notch {
  if (knob.options) return random.chance(2 * width) ? random.pick(among) : from;
  const aim = from.at + Math.max(width, 2 * knob.leastStep) * random.gaussian();
  const perDigit = (width / 10) * random.uniform();
  let [best, least] = [from, Infinity];
  for (const notch of among) {
    const miss = Math.abs(notch.at - aim) + perDigit * notch.digits;
    if (miss < least) [best, least] = [notch, miss];
  }
  return best;
}
