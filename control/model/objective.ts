/** What a result is worth: which values a run may report, how a genome's runs are scored, and what is learned from them. */

import { checkBetween, invalid } from "../protocol/errors.ts";
import type { Spec } from "../protocol/spec.ts";
import type { Aggregate } from "./math/statistics.ts";
import { clampTo } from "./math/vector.ts";

/** A genome's standing in a cell, as its row in `stats` has it. */
export interface Statistics {
  samples: number;
  mean_s: number | null;
  se: number | null;
  score_s: number | null;
  mean_gold: number | null;
}

export function checkObjective({ objective }: Spec): void {
  if (objective.min >= objective.max) throw invalid("spec.objective.max", "must be above its min");
}

export function checkValue({ objective }: Spec, value: number, field: string): void {
  checkBetween(objective, value, field);
}

export function clampValue({ objective }: Spec, value: number): number {
  return clampTo(objective, value);
}

/** The standard error and the pessimistic score of an aggregate in SQL, as the generated columns of `stats` have them. */
export const SE_SQL = "iif(samples < 2, NULL, sqrt(m2 / (samples - 1) / samples))";

export function scoreSql(mean: string, se: string): string {
  return `${mean} - ${se}`;
}

/** The hopeful score: the mean plus one standard error. With no spread to measure, the prior stands in for that. */
export function upperBound(
  { mean_s, se }: Pick<Statistics, "mean_s" | "se">,
  cvPrior: number,
): number | null {
  return mean_s === null ? null : mean_s + (se ?? cvPrior * Math.abs(mean_s));
}

/** The aggregate behind the figures of an elite or a candidate. */
export function aggregateBehind({
  samples,
  mean_s,
  score_s,
}: Record<"samples" | "mean_s" | "score_s", number>): Aggregate {
  return { samples, mean: mean_s, m2: (mean_s - score_s) ** 2 * samples * (samples - 1) };
}

/** As a share of a typical result. It keeps a result of zero from outweighing all the rest. */
const LOG_FLOOR = 0.05;

/**
 * A result on the scale on which the search and the judge learn, where more is better. A value that cannot be negative
 * tends to have noise in proportion to its size, so its log is taken. `typical` is the size of an ordinary result.
 */
export function learningTarget(spec: Spec, value: number, typical: number): number {
  return isLogScaled(spec) ? Math.log(value + LOG_FLOOR * (typical || 1)) : value;
}

export function isLogScaled({ objective }: Spec): boolean {
  return objective.min >= 0;
}
