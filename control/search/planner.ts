/** The guided planner. It is pure: the same state, view, outcomes and generator give the same jobs. */

import { cellOf, nearestTo } from "../model/cell.ts";
import { defaultPoint, toPoint } from "../model/genes/gene-space.ts";
import { type Random, seededRandom } from "../model/math/random.ts";
import { meanOf } from "../model/math/vector.ts";
import { seatOf, seedInTurn } from "../model/versus.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import type { Spec } from "../protocol/spec.ts";
import { chooseAudits } from "./audits.ts";
import { assess } from "./beliefs.ts";
import { type PlannerCell, plannerCells, priorityOf, type Round } from "./cells.ts";
import { defaultChild, planChildren } from "./children.ts";
import { buildWall } from "./constraints.ts";
import { planContests } from "./contests.ts";
import type { Emitter } from "./emitters/emitter.ts";
import { refit } from "./emitters/measure-model.ts";
import type { Outcome, PlannedJob, PlannerView } from "./jobs.ts";
import { enterOutsiders, followElites } from "./joining.ts";
import { learn } from "./learn.ts";
import { dropHopeless, dropUnfit } from "./leaving.ts";
import { sharesOf } from "./scheduler.ts";
import type { PlannerState, StartingElite } from "./state.ts";

/** Even a claim of one may queue this many contests and audits, for the claims that come with it. */
const LEAST_ROOM = 32;
/** A claim numbers at most 1,000 jobs. Beyond this many excluded ones, contests are planned anew and children are let go. */
const MOST_AGAIN = 400;

interface Order {
  spec: Spec;
  emitters: Emitter[];
  view: PlannerView;
  /** The jobs that have ended since the state was stored. */
  outcomes: Outcome[];
  /** Where an emitter with no state starts, if not from the elites. */
  starts?: StartingElite[];
  count: number;
  /** A race settles which of the genomes found so far are best, and makes no children. */
  isRace?: boolean;
}

interface Plan {
  /** Contests, audits and jobs to be played again. They depend on what is running, so they stand only if the new state is stored. */
  dependent: PlannedJob[];
  /** New children, in pairs that are leased together. There are enough to fill the claim if nothing else does. */
  children: PlannedJob[];
}

/** Learns from the outcomes and plans a claim of `count`. It changes `planner` in place. */
export function plan(planner: PlannerState, order: Order, random: Random): Plan {
  const { spec, view, outcomes, count, isRace = false } = order;
  const cells = plannerCells(spec, planner, view);
  const counted = outcomes.filter(({ excluded }) => !excluded);
  const results = learn(spec, planner, cells, counted);
  refit(planner.model);
  if (results.some(({ value }) => value === null)) planner.walls.forEach(buildWall);
  review(spec, planner, cells, view);

  const again = queueAgain(spec, outcomes);
  const round: Round = {
    spec,
    planner,
    view: { ...view, running: [...view.running, ...again.filter(({ job }) => job !== "mutate")] },
    cells,
    leaders: cells.flatMap(({ leader }) => leader ?? []),
    model: planner.model,
    shares: sharesOf(spec, planner, order.emitters),
    isRace,
    random,
    anyCell: () => random.weighted(cells, priorityOf),
  };
  const startOf = startsAmong(spec, order.starts?.length ? order.starts : view.elites);
  for (const { emitter } of round.shares) {
    const { name } = emitter;
    planner.emitters[name] ??= emitter.start(spec, startOf);
    const own = results.filter((result) => result.name === name);
    emitter.tell?.(planner.emitters[name], round, own);
  }

  const room = Math.max(count, LEAST_ROOM);
  const contests = planContests(round, room);
  if (isRace) return { dependent: [...again, ...contests], children: [] };
  const owed = Math.min(room - contests.length, Math.floor(planner.credit.audits));
  planner.credit.audits %= 1;
  const audits = chooseAudits(spec, round.view, planner.lostAudits, owed, random);
  return { dependent: [...again, ...contests, ...audits], children: planChildren(round, count) };
}

/** Brings each cell's members up to date with the archive, and works out what to believe of them. */
function review(spec: Spec, { runs, model }: PlannerState, cells: PlannerCell[], view: PlannerView): void {
  const plain = defaultChild(spec);
  followElites(cells, runs);
  for (const cell of cells) {
    dropUnfit(cell, runs);
    enterOutsiders(cell, view, plain, runs);
  }
  assess(cells, model);
  for (const cell of cells) dropHopeless(cell);
}

/** Each cell starts from its own elite, else its role's, else all, else the default genome. */
function startsAmong(spec: Spec, elites: StartingElite[]): (role: string, skill?: string) => number[] {
  return (role, skill = "") => {
    const own = nearestTo(cellOf(role, skill), elites);
    return own.length > 0 ? meanOf(own.map(({ genome }) => toPoint(spec, genome))) : defaultPoint(spec);
  };
}

/**
 * A job that an excluded run ended says nothing about its genome, so it is queued again for another worker. The excluded run keeps
 * its seed, since undoing the exclusion must bring it back. The new seed follows from the old, so that a mirrored pair still shares one.
 * A pin stays until a run counts, so a claim makes its job again anyway.
 */
function queueAgain(spec: Spec, outcomes: Outcome[]): PlannedJob[] {
  return outcomes
    .filter(({ excluded, job }) => excluded && job !== "pinned")
    .slice(0, MOST_AGAIN)
    .map(({ job, purpose, cell, genome_hash, label, seed }) => ({
      ...{ job, purpose, cell, genome_hash, label },
      seed: seedInTurn(spec, seededRandom("again", seed).below(SEED_RANGE), seatOf(seed)),
    }));
}
