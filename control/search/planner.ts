/** The guided planner. It is pure: the same state, view, outcomes and generator give the same jobs. */
import type { Random } from "../model/math/random.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import type { Spec } from "../protocol/spec.ts";
import { planAudits } from "./audits.ts";
import { planContests } from "./contests.ts";
import { type Place, placesOf, priorityOf } from "./grid.ts";
import { learn } from "./learn.ts";
import { BREEDING_NOISE, breed, childAt } from "./offspring.ts";
import { breedingShare } from "./sources.ts";
import type { Child, Outcome, PlannedJob, PlannerState, PlannerView, Purpose } from "./state.ts";
import { mirroredChildren } from "./strategy.ts";

/** Even a claim of one may queue this many contests and audits, for the claims that come with it. */
const LEAST_ROOM = 32;

interface Plan {
  /** Jobs that depend on what else is in flight. They stand only if the planner's new state is stored. */
  contests: PlannedJob[];
  /** Jobs that depend on nothing, in twos that must stay together. They are enough to fill the claim alone. */
  children: PlannedJob[];
}

/** Learns from `outcomes` and plans a claim of `count`. It changes `planner` in place. */
export function plan(
  spec: Spec,
  planner: PlannerState,
  view: PlannerView,
  outcomes: Outcome[],
  count: number,
  random: Random,
): Plan {
  const places = placesOf(spec, planner, view);
  learn(spec, planner, places, outcomes);

  const room = Math.max(count, LEAST_ROOM);
  const contests = planContests(spec, planner, view, places, room, random);
  const audits = planAudits(spec, planner, view, room - contests.length, random);

  const bredShare = breedingShare(planner, random);
  const children = Array.from({ length: Math.ceil(count / 2) }, () => {
    const place = random.weighted(places, priorityOf);
    const seed = random.below(SEED_RANGE);
    if (random.chance(bredShare)) {
      return [seed, random.below(SEED_RANGE)].map((own) => {
        const noise = random.chance(BREEDING_NOISE.wideChance) ? BREEDING_NOISE.wide : BREEDING_NOISE.narrow;
        return childJob(view, place, "mutant", own, breed(spec, view, place, noise, random));
      });
    }
    const [plus, minus] = mirroredChildren(planner.strategy, place.centre, seed);
    const twins = [childAt(spec, place, plus), childAt(spec, place, minus)] as const;
    // Twins that round to one genome would be one run, so the second gets a seed of its own.
    const secondSeed = twins[0].hash === twins[1].hash ? random.below(SEED_RANGE) : seed;
    return [
      childJob(view, place, "plus", seed, twins[0]),
      childJob(view, place, "minus", secondSeed, twins[1]),
    ];
  });
  return { contests: [...contests, ...audits], children: children.flat() };
}

function childJob(
  view: PlannerView,
  { cell }: Place,
  purpose: Purpose,
  seed: number,
  birth: Child,
): PlannedJob {
  const parents = view.elites.filter((elite) => elite.genome_hash === birth.parent_id);
  const parent = (parents.find((elite) => elite.cell === cell) ?? parents[0])?.name ?? "the default genome";
  const label = `MUTANT of ${parent}${purpose === "mutant" ? ", bred by the judge" : ""}`;
  return { job: "mutate", purpose, cell, seed, genome_hash: birth.hash, label, birth };
}
