/**
 * Finds the knobs that the game ignores and the values that crash it. Each probe is played beside a control, which has the same bot
 * and seed, and lacks only the value in question.
 */

import { headlineOf } from "../../model/findings/crash-cause.ts";
import { type Random, seededRandom } from "../../model/math/random.ts";
import type { GeneValue } from "../../protocol/genome.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import type { Spec } from "../../protocol/spec.ts";
import { areAlike } from "../comparison.ts";
import { type Example, exampleOf } from "../field.ts";
import type { Outcome, Trial } from "../question.ts";
import { type Dial, distance, knobsAt, type Notch, settingOf } from "./dials.ts";

export interface Crash {
  name: string;
  value: GeneValue;
  message: string;
  example: Example;
}

export interface Prober {
  spec: Spec;
  /** The cells of the bots, which take turns. */
  cells: string[];
  /** The metrics that a goal is about. */
  metrics: string[];
  /** The one run of that turn. */
  trialsOf(turn: number, knobs: Knobs): Trial[];
}

/** How many probes each value gets: at first, and at most while its knob has changed no run. */
export const DEPTH = { first: 4, most: 32 };
/** A value crashes the game if so many of so many probes of one bot fail, where their controls do not. */
const BLAME = { failures: 4, probes: 12 };

/** The value midway between one that works and one that crashes is worth playing, whichever way its distances round. */
const ROUNDING = 1e-9;

/** A number's two ends, or each other option. */
export function extremesOf({ knob, notches, usual }: Dial): Notch[] {
  return notches.filter(
    (notch, at) => notch !== usual && (knob.options || at === 0 || at === notches.length - 1),
  );
}

/** A setting with some dials at an extreme, and the others as usual. `moved` is always at an extreme. */
export function someExtremes(dials: Dial[], random: Random, moved?: Dial): Notch[] {
  return dials.map((dial) =>
    dial === moved || random.chance(0.3) ? random.pick(extremesOf(dial)) : dial.usual,
  );
}

const keyOf = ({ seed, knobs }: Trial): string => JSON.stringify([seed, knobs]);

export type Screening = ReturnType<typeof screen>;

export function screen(
  dials: Dial[],
  { spec, cells, metrics, trialsOf }: Prober,
  outcomes: readonly Outcome[],
) {
  const results = new Map(
    outcomes.flatMap(({ trial, result }) => (trial.arm === "probe" ? [[keyOf(trial), result]] : [])),
  );
  const wanted = new Map<string, Trial>();
  const probe = (place: number, notch: Notch, turn: number, background = settingOf(dials, {})) => {
    const trials = [background, background.with(place, notch)].flatMap((setting) =>
      trialsOf(turn, knobsAt(dials, setting)),
    );
    for (const trial of trials) if (!results.has(keyOf(trial))) wanted.set(keyOf(trial), trial);
    const [control, result] = trials.map((trial) => results.get(keyOf(trial)));
    return control && result && "value" in control && background[place] !== notch
      ? [{ control, result, trial: trials[1] }]
      : [];
  };
  // A knob may act only while another is changed, so every other later turn changes some.
  const backgroundAt = (turn: number): Notch[] | undefined => {
    if (turn < DEPTH.first || Math.floor(turn / cells.length) % 2 === 0) return undefined;
    return someExtremes(dials, seededRandom("background", turn));
  };

  const records = recordsOf(dials, outcomes);
  const found = dials.map((dial, place) => {
    const { knob, notches, usual } = dial;
    const extremes = extremesOf(dial);
    let [runs, matters] = [0, false];
    for (
      let from = 0, to = DEPTH.first;
      !matters && from < Math.max(DEPTH.most, 2 * cells.length);
      [from, to] = [to, 2 * to]
    ) {
      const turns = Array.from({ length: to - from }, (_, turn) => from + turn);
      const pairs = turns.flatMap((turn) => {
        const background = backgroundAt(turn);
        return extremes.flatMap((notch) => probe(place, notch, turn, background));
      });
      runs += pairs.length;
      matters = pairs.some(({ control, result }) => !areAlike(control, result, metrics));
      if (pairs.length === 0) break;
    }

    const crashes = notches.flatMap((notch) => {
      const [cell = "", lead = 0] = records.get(notch) ?? [];
      if (notch === usual || lead < (extremes.includes(notch) ? 1 : 2)) return [];
      const failed = Array.from({ length: BLAME.probes }, (_, n) =>
        probe(place, notch, cells.indexOf(cell) + 2 * n * cells.length),
      )
        .flat()
        .flatMap(({ result, trial }) => ("error" in result && trial ? { ...result, trial } : []));
      const [first] = failed;
      if (!first || failed.length < BLAME.failures) return [];
      return {
        notch,
        name: knob.name,
        value: notch.value,
        message: headlineOf(first.error),
        example: exampleOf(spec, first.trial),
      };
    });
    // It may act on one bot alone, so each must have had its turn.
    const isIgnored = !matters && runs >= Math.max(DEPTH.first, cells.length * extremes.length);
    const usable = notches.filter(
      (notch) =>
        notch === usual ||
        (!isIgnored && records.get(notch)?.[1] === 0 && !crashes.some((crash) => crash.notch === notch)),
    );
    const gapTo = (notch: Notch, others: Notch[]): number =>
      Math.min(...others.map((other) => distance(notch, other)));
    const crashing = crashes.map(({ notch }) => notch);
    const playable = isIgnored
      ? usable
      : notches.filter((notch) => gapTo(notch, usable) <= gapTo(notch, crashing) + ROUNDING);
    return { ignored: isIgnored ? [knob.name] : [], crashes, usable, playable };
  });
  return {
    /** The probes that it still wants. */
    wanted: [...wanted.values()],
    ignored: found.flatMap(({ ignored }) => ignored),
    crashes: found.flatMap(({ crashes }) => crashes.map(({ notch, ...crash }) => crash)),
    /** For each dial: the notches that are worth playing, and those that have been played and may go into a patch. */
    playable: found.map(({ playable }) => playable),
    usable: found.map(({ usable }) => usable),
  };
}

/** For each notch that was played: the bot whose failures there most outnumber its finished runs, and by how many. */
function recordsOf(dials: Dial[], outcomes: readonly Outcome[]): Map<Notch, [cell: string, lead: number]> {
  // A bot that never finishes says nothing of any knob.
  const working = new Set(outcomes.flatMap(({ trial, result }) => ("value" in result ? trial.bot.cell : [])));
  const leads = new Map<Notch, Map<string, number>>();
  const settings = new Map<Knobs | undefined, Notch[]>();
  for (const { trial, result } of outcomes) {
    const { knobs, bot } = trial;
    if (!working.has(bot.cell)) continue;
    const setting = settings.get(knobs) ?? settingOf(dials, knobs ?? {});
    settings.set(knobs, setting);
    for (const notch of setting) {
      const byBot = leads.get(notch) ?? new Map<string, number>();
      leads.set(notch, byBot.set(bot.cell, (byBot.get(bot.cell) ?? 0) + ("error" in result ? 1 : -1)));
    }
  }
  return new Map(
    [...leads].map(([notch, byBot]) => [
      notch,
      [...byBot].reduce((worst, own) => (own[1] > worst[1] ? own : worst), ["", 0]),
    ]),
  );
}
