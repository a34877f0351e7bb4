import type { Spec } from "../protocol/spec.ts";

const FLOOR = 0.05;

/**
 * The scale on which results are learned from. A score that cannot be negative tends to have noise in
 * proportion to its size, so its log is taken, with a floor that keeps a zero from outweighing the rest.
 * `typical` is the size of an ordinary result.
 */
export function targetOf(spec: Spec, value: number, typical: number): number {
  return isLogScaled(spec) ? Math.log(value + FLOOR * (typical || 1)) : value;
}

export function isLogScaled({ objective }: Spec): boolean {
  return objective.min >= 0;
}
