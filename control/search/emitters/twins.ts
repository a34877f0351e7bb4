/** Mirrored pairs (Brockhoff et al., 2010): two children on opposite sides of a centre, on one seed. They may finish in different claims. */

import { z } from "zod";
import { seededRandom } from "../../model/math/random.ts";
import { Count, Figure } from "../../model/math/stored.ts";
import type { ChildResult } from "./emitter.ts";

/** A child that has waited while so many others came has lost its twin, or is too stale to learn from. */
const MAX_SINGLES = 500;

/** A child whose twin has not finished. `hit` is whether it played its cell. */
export const Single = z.strictObject({
  seed: Count,
  result: Figure,
  hit: z.boolean(),
  offsets: z.array(Figure).optional(),
});
export type Single = z.infer<typeof Single>;

export interface Pair {
  seed: number;
  role: number;
  /** Each child's result. */
  plus: number;
  minus: number;
  /** Positive when the plus child came nearer to playing the role, and negative when the other did. */
  roleSlope: number;
  /** With measures: the plus and the minus child's. */
  offsets?: [number[], number[]];
}

/** A pair's direction comes from its seed, so that no job has to store it. */
export function directionOf(seed: number, axes: number): number[] {
  return Array.from({ length: axes }, seededRandom("direction", seed).gaussian);
}

/** Gives the pair that this child completes, or else keeps it among the singles. */
export function pairUp(
  state: { singles: Single[] },
  child: ChildResult,
  isPlus: boolean,
  result: number,
): Pair | undefined {
  const { seed, role, playedItsCell: hit, offsets, roleWeight } = child;
  const own: Single = { seed, result, hit, ...(offsets && { offsets }) };
  const twin = state.singles.find((single) => single.seed === seed);
  state.singles = twin
    ? state.singles.filter((single) => single !== twin)
    : [...state.singles, own].slice(-MAX_SINGLES);
  if (!twin) return undefined;
  const [plus, minus] = isPlus ? [own, twin] : [twin, own];
  const nearness = (single: Single): number =>
    single.offsets ? -Math.hypot(...single.offsets) : Number(single.hit);
  return {
    seed,
    role,
    plus: plus.result,
    minus: minus.result,
    roleSlope: roleWeight * Math.sign(nearness(plus) - nearness(minus)),
    ...(plus.offsets && minus.offsets && { offsets: [plus.offsets, minus.offsets] }),
  };
}
