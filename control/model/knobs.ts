/** The game's own settings. They have the types and ranges of genes. */
import { invalid } from "../protocol/errors.ts";
import type { GeneValue } from "../protocol/genome.ts";
import type { KnobSpecs, Knobs } from "../protocol/knobs.ts";
import type { GeneBehaviour } from "./genes/gene.ts";
import { behaviourOf } from "./genes/gene-space.ts";
import { originOf } from "./genes/number-gene.ts";
import { listed } from "./wording.ts";

export interface Knob extends GeneBehaviour {
  name: string;
}

export function knobsOf(given: KnobSpecs): Knob[] {
  if (Object.keys(given).length === 0) throw invalid("the file", "must name at least one knob");
  return Object.entries(given).map(([name, spec]) => {
    const knob = { ...behaviourOf({ ...spec, origin: originOf(spec) }, name), name };
    knob.check(name);
    return knob;
  });
}

/** Such as "witch_cost = 7 and dash = false". */
export function knobsText(knobs: Knobs): string {
  return listed(Object.entries(knobs).map(([name, value]) => `${name} = ${value}`));
}

/**
 * About `count` values that a designer would type, spread over the range of a knob or a gene, in order. Both ends and the default
 * are among them. A switch, a choice, or an int with no more values than that gives all that it has.
 */
export function roundValues(setting: GeneBehaviour, count: number): GeneValue[] {
  if (setting.options) return setting.options;
  const valueAt = (share: number): number => Number(setting.decode([share]));
  const inner = Array.from({ length: count }, (_, index) => {
    const [from, to] = [valueAt(index / count), valueAt((index + 1) / count)];
    return roundestBetween(from, to);
  });
  const usual = Number(setting.default);
  const others = [valueAt(0), ...inner, valueAt(1)].map((value) => setting.round(setting.clamp(value)));
  // The default need not lie on the grid, and then stands for its neighbour there.
  return [...new Set([usual, ...others.filter((value) => value !== setting.round(usual)).map(Number)])].sort(
    (a, b) => a - b,
  );
}

/** The multiple of the largest step, among 1, 2 and 5 times a power of ten, that lies from `from` to `to`. */
function roundestBetween(from: number, to: number): number {
  if (from * to <= 0 || from >= to) return from * to <= 0 ? 0 : from;
  for (let power = 10 ** Math.ceil(Math.log10(Math.max(-from, to))); ; power /= 10) {
    for (const step of [power, power / 2, power / 5]) {
      const multiple = Math.ceil(from / step - 1e-9) * step;
      if (multiple <= to + 1e-9 * step) return multiple;
    }
  }
}
