import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { aggregateOf, standardError } from "../../model/math/statistics.ts";
import type { TrialResult } from "./trial.ts";

export interface Estimate {
  mean: number;
  /** Half the width of the 95% interval. */
  margin: number;
}

interface CurvePoint extends Estimate {
  runs: number;
  settings: string;
}

export function estimate(values: number[]): Estimate {
  const aggregate = aggregateOf(values);
  return {
    mean: aggregate.mean,
    margin: (standardError(aggregate) ?? Number.NaN) * tQuantile(0.975, values.length - 1),
  };
}

export function qualityAt({ marks, qualities }: TrialResult, runs: number): number {
  return qualities[marks.indexOf(runs)] ?? Number.NaN;
}

/** At each mark, the results of whichever of the method's settings did best there. That favours the baselines. */
function bestAt(results: TrialResult[], runs: number): TrialResult[] {
  const groups = [...new Set(results.map(({ settings }) => settings.join()))].map((key) =>
    results.filter(({ settings }) => settings.join() === key),
  );
  const meanOf = (group: TrialResult[]): number =>
    estimate(group.map((result) => qualityAt(result, runs))).mean;
  return groups.reduce((best, group) => (meanOf(group) > meanOf(best) ? group : best), groups[0] ?? []);
}

/** One method's curve over some tasks. A seed's value is its mean over them, and the interval is over seeds. */
export function curveOf(results: TrialResult[], tasks: string[], method: string): CurvePoint[] {
  const own = results.filter((result) => result.method === method && tasks.includes(result.task));
  return (own[0]?.marks ?? []).map((runs) => {
    const best = tasks.flatMap((task) =>
      bestAt(
        own.filter((result) => result.task === task),
        runs,
      ),
    );
    const bySeed = [...new Set(best.map(({ seed }) => seed))].map(
      (seed) =>
        estimate(best.filter((result) => result.seed === seed).map((result) => qualityAt(result, runs))).mean,
    );
    return { runs, settings: best[0]?.settings.join(", ") ?? "", ...estimate(bySeed) };
  });
}

/** The runs at which a curve first reaches `quality`, interpolated on a log scale. */
export function runsToReach(curve: CurvePoint[], quality: number): number | undefined {
  const at = curve.findIndex((point) => point.mean >= quality);
  const [before, after] = [curve[at - 1], curve[at]];
  if (!before || !after) return after?.runs;
  return before.runs * (after.runs / before.runs) ** ((quality - before.mean) / (after.mean - before.mean));
}
