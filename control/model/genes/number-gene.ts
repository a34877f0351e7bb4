import { checkBetween, invalid } from "../../protocol/errors.ts";
import type { GeneSpec } from "../../protocol/spec.ts";
import { clampTo } from "../math/vector.ts";
import type { GeneBehaviour } from "./gene.ts";

/** To the nearest 0.001, halves upward, and never -0. */
export function roundGene(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}

/** A number in a range, to the nearest 0.001. */
export function numberGene(spec: GeneSpec, name: string): GeneBehaviour {
  const [lowest, highest] = [roundGene(spec.min), roundGene(spec.max)];
  // The ends move inward to a multiple of 0.001, so that rounding never leaves the range.
  const min = lowest < spec.min ? roundGene(lowest + 0.001) : lowest;
  const max = highest > spec.max ? roundGene(highest - 0.001) : highest;
  const clamp = (value: number): number => clampTo({ min, max }, value);
  return {
    kind: "number",
    default: spec.default,
    axes: [name],
    longest: -roundGene(Math.floor(Math.max(-min, max)) + 0.001),
    check(field) {
      if (min >= max) throw invalid(`${field}.max`, "must be at least 0.001 above its min");
      checkBetween(spec, roundGene(spec.default), `${field}.default`);
    },
    round: roundGene,
    clamp,
    whyOutside: (value) =>
      value < lowest || value > highest ? `outside its range of ${spec.min} to ${spec.max}` : undefined,
    encode: (value) => [(value - min) / (max - min)],
    decode: ([share = 0]) => clamp(min + share * (max - min)),
    shift: (value, share) => clamp(value + share * (max - min)),
    print: (value) => String(roundGene(value)).replace("-", "−"),
  };
}
