/** What audits say of a genome. All of them at one skill count, whichever cell they played, since a shipped bot plays them all. */

import { AUDITS_TO_VERIFY } from "../protocol/jobs.ts";
import type { Elite } from "../protocol/personas.ts";
import type { Spec } from "../protocol/spec.ts";
import { shareSkill } from "./cell.ts";
import { compareMeans } from "./math/comparisons.ts";
import {
  type Difference,
  difference,
  type Interval,
  mergeSkewed,
  type SkewedAggregate,
  skewedInterval,
  winInterval,
} from "./math/intervals.ts";
import { NO_SAMPLES } from "./math/statistics.ts";
import { clampTo, sum } from "./math/vector.ts";
import type { Readings } from "./measures.ts";
import { type MetricNames, unpackMetrics } from "./metrics.ts";
import { errorOf, goalOf, toleranceOf } from "./objective.ts";

/** A genome's audits that played one cell. */
export interface CellAudits extends SkewedAggregate {
  cell: string;
}

export type Verified = Pick<
  Elite,
  "verified_s" | "verified_se" | "verified_samples" | "verified_low" | "verified_high" | "fidelity"
>;

export function atSkillOf(cell: string, audits: CellAudits[]): SkewedAggregate {
  return audits
    .filter((part) => shareSkill(part.cell, cell))
    .reduce<SkewedAggregate>(mergeSkewed, { ...NO_SAMPLES, m3: 0 });
}

/** `cvPrior` is zero once calibration has found that the game has no noise. */
export function verifiedScore(
  { objective }: Spec,
  cell: string,
  audits: CellAudits[],
  cvPrior: number,
): Verified {
  const all = atSkillOf(cell, audits);
  const interval = intervalOf(objective, all, cvPrior);
  const isAudited = all.samples > 0;
  return {
    verified_s: isAudited ? all.mean : null,
    verified_se: errorOf(goalOf(objective, cell), all),
    verified_samples: all.samples,
    verified_low: interval?.low ?? null,
    verified_high: interval?.high ?? null,
    fidelity: isAudited ? (audits.find((part) => part.cell === cell)?.samples ?? 0) / all.samples : null,
  };
}

function intervalOf(
  objective: Spec["objective"],
  all: SkewedAggregate,
  cvPrior: number,
): Interval | undefined {
  if (all.samples < 2) return undefined;
  if (objective.kind === "win") return winInterval(all);
  if (all.m2 > 0) return skewedInterval(all, objective);
  // In a noisy game, audits that all agree have not yet shown how far off they may be.
  return cvPrior === 0 ? { low: all.mean, high: all.mean } : undefined;
}

/** What else those audits reported. `capped_samples` is null where an earlier release stored only their scores. */
interface CellDetails extends Pick<CellAudits, "cell" | "samples"> {
  capped_samples: number | null;
  measures: Readings;
  metric_totals: string | null;
}

/** The runs that won a cell were lucky, and so is whatever goes with luck. Two audits take their place. */
export function auditedReadings(
  names: MetricNames,
  cell: string,
  audits: CellDetails[],
): Pick<Elite, "capped_share"> & Partial<Pick<Elite, "measures" | "metrics">> {
  const parts = audits.filter((part) => shareSkill(part.cell, cell));
  const [first] = parts;
  if (!first || parts.some(({ capped_samples }) => capped_samples === null)) return { capped_share: null };
  const samples = sum(parts.map((part) => part.samples));
  const capped_share = sum(parts.map((part) => part.capped_samples ?? 0)) / samples;
  if (samples < AUDITS_TO_VERIFY) return { capped_share };
  const meanOf = (name: string): number =>
    sum(parts.map((part) => (part.measures[name] ?? 0) * (part.samples / samples)));
  return {
    capped_share,
    measures: Object.fromEntries(Object.keys(first.measures).map((name) => [name, meanOf(name)])),
    metrics: unpackMetrics(names, ...parts.map((part) => part.metric_totals)),
  };
}

/**
 * A status is read again and again while audits arrive, and the first few say little of their spread. So each side of the
 * interval is stretched by 1 + this / √audits. bench/goals/statuses.ts measures what that leaves.
 */
const CAUTION = 4;

/** `met` once the audits show the true mean within the tolerance of the target, and `missed` once they show it outside. */
export function targetStatus({ objective }: Spec, cell: string, verified: Verified): Elite["target_status"] {
  const { target } = goalOf(objective, cell);
  if (target === null) return null;
  const { verified_s: mean, verified_low, verified_high, verified_samples } = verified;
  if (mean === null || verified_low === null || verified_high === null) return "unsure";
  const stretch = 1 + CAUTION / Math.sqrt(verified_samples);
  const offset = (end: number): number => clampTo(objective, mean + stretch * (end - mean)) - target;
  const [low, high, tolerance] = [
    offset(verified_low),
    offset(verified_high),
    toleranceOf(objective, target),
  ];
  if (low > tolerance || high < -tolerance) return "missed";
  return low >= -tolerance && high <= tolerance ? "met" : "unsure";
}

/** How far a genome's audits lie above the default genome's, with a 95% interval. It needs two of each. */
export function versusDefault(
  { objective }: Spec,
  cell: string,
  audits: CellAudits[],
  ofDefault: CellAudits[],
): Difference | null {
  const [own, usual] = [atSkillOf(cell, audits), atSkillOf(cell, ofDefault)];
  const plain = difference(own, usual);
  if (!plain) return null;
  const { diff } = plain;
  if (objective.kind !== "win") {
    const possible = { min: objective.min - objective.max, max: objective.max - objective.min };
    return { diff, low: clampTo(possible, plain.low), high: clampTo(possible, plain.high) };
  }
  // Newcombe's interval, from the two of Wilson's.
  const { low, high } = compareMeans({ ...own, ...winInterval(own) }, { ...usual, ...winInterval(usual) });
  return { diff, low, high };
}
