/**
 * A job that an excluded run ended says nothing about its genome, so it is queued again for another worker. The excluded
 * run keeps its id and its seed, since undoing the exclusion must bring it back, so the new job takes new ones.
 */

import { seededRandom } from "../model/math/random.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import type { Outcome, PlannedJob } from "./jobs.ts";
import type { PlannerState } from "./state.ts";

/** A claim numbers at most 1,000 jobs. Beyond this many, contests are planned anew and children are let go. */
const MOST_AGAIN = 400;
const MOST_RESEEDED = 2000;

/** Splits outcomes into those to learn from, each with the seed that it was planned on, and the jobs to queue again. */
export function setAsideExcluded(
  planner: PlannerState,
  outcomes: Outcome[],
): { counted: Outcome[]; again: PlannedJob[] } {
  const plannedSeeds = new Map(planner.reseeded);
  const plannedSeed = (seed: number): number => plannedSeeds.get(seed) ?? seed;
  const counted = outcomes
    .filter(({ excluded }) => !excluded)
    .map((outcome) => ({ ...outcome, seed: plannedSeed(outcome.seed) }));
  const again = outcomes
    // A pin stays until a run counts, so a claim makes its job again anyway.
    .filter(({ excluded, job }) => excluded && job !== "pinned")
    .slice(0, MOST_AGAIN)
    .map(({ job, purpose, cell, genome_hash, label, seed }) => {
      // Derived from the old seed, so that twins still share one.
      const next = seededRandom("again", seed).below(SEED_RANGE);
      if (job === "mutate") plannedSeeds.set(next, plannedSeed(seed));
      return { job, purpose, cell, genome_hash, label, seed: next };
    });
  planner.reseeded = [...plannedSeeds].slice(-MOST_RESEEDED);
  return { counted, again };
}
