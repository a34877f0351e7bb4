/** Which source pays is a bandit problem: each entrant's fresh runs say how good its source's genomes are. */
import type { Random } from "../model/math/random.ts";
import { sum } from "../model/math/vector.ts";
import { type PlannerState, SOURCES, type Source } from "./state.ts";
import { TUNING } from "./tuning.ts";

/** How far behind the settled centre each source is taken to start, in standard deviations of a run. */
const HANDICAP: Record<Source, number> = { settled: 0, recent: 0.1, bred: 0.4, recheck: 0.8 };
const PRIOR_RUNS = 12;

/** Thompson sampling: each source's chance is its chance of being the best. */
export function drawSource({ sources, drop }: PlannerState, random: Random): Source {
  const trends = Object.values(sources);
  const deviation =
    Math.sqrt(sum(trends.map((t) => t.weight * t.variance)) / (sum(trends.map((t) => t.weight)) || 1)) || 1;
  const draws = SOURCES.map((source) => {
    const { weight, mean } = sources[source];
    const runs = weight + PRIOR_RUNS;
    const expected = (weight * mean + PRIOR_RUNS * (drop.mean - HANDICAP[source] * deviation)) / runs;
    return { source, value: expected + (deviation * random.gaussian()) / Math.sqrt(runs) };
  });
  return draws.reduce((best, draw) => (draw.value > best.value ? draw : best)).source;
}

/** The share of children that the judge breeds. The strategy keeps at least half, or it could never catch up. */
export function breedingShare(planner: PlannerState, random: Random): number {
  const draws = Array.from({ length: 16 }, () => drawSource(planner, random));
  const wins = draws.filter((source) => source === "bred" || source === "recheck").length / draws.length;
  return Math.max(TUNING.leastBreeding, wins / 2);
}
