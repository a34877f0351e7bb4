/** The guided planner. It is pure: the same state, view, outcomes and generator give the same jobs. */

import type { Random } from "../model/math/random.ts";
import type { Spec } from "../protocol/spec.ts";
import { planAudits } from "./audits.ts";
import { plannerCells } from "./cells.ts";
import { planChildren } from "./children.ts";
import { planContests } from "./contests.ts";
import { setAsideExcluded } from "./excluded.ts";
import type { Outcome, PlannedJob, PlannerView } from "./jobs.ts";
import { learn } from "./learn.ts";
import { type PlannerState, startEmitters } from "./state.ts";

/** Even a claim of one may queue this many contests and audits, for the claims that come with it. */
const LEAST_ROOM = 32;

interface Plan {
  /** Contests, audits and jobs to be played again. They depend on what is running, so they stand only if the new state is stored. */
  dependent: PlannedJob[];
  /** New children, in pairs that are leased together. There are enough to fill the claim if nothing else does. */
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
  startEmitters(spec, planner, view.elites);
  const cells = plannerCells(spec, planner, view);
  const { counted, again } = setAsideExcluded(planner, outcomes);
  learn(spec, planner, cells, counted);

  const current = { ...view, running: [...view.running, ...again.filter(({ job }) => job !== "mutate")] };
  const room = Math.max(count, LEAST_ROOM);
  const contests = planContests(spec, planner, current, cells, room, random);
  const audits = planAudits(spec, planner, current, room - contests.length, random);
  return {
    dependent: [...again, ...contests, ...audits],
    children: planChildren(spec, planner, view, cells, count, random),
  };
}
