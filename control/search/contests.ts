/**
 * A child is played once, so it never has the samples to hold a cell. Cells change hands through contests: an
 * entrant is played until it wins or has no hope left, and an elite whose score looks like luck is played until
 * the luck has worn off. The promotion rule alone decides; the planner only chooses who gets the runs.
 */

import type { Random } from "../model/math/random.ts";
import { fitnessOf } from "../model/objective.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import type { Spec } from "../protocol/spec.ts";
import type { PlannerCell } from "./cells.ts";
import { defaultChild } from "./children.ts";
import {
  closeEntrants,
  enterGiven,
  evidenceWanted,
  findEntrant,
  firstRuns,
  isDue,
  isGiven,
  sampleCap,
} from "./entrants.ts";
import type { PlannedJob, PlannerView } from "./jobs.ts";
import { SOURCES } from "./sources.ts";
import type { PlannerState } from "./state.ts";
import { TUNING } from "./tuning.ts";

const GIVEN_LABELS: Record<string, string> = { seed: "RE-FLY seed", default: "ENTRY of the default genome" };

type Run = Omit<PlannedJob, "seed">;

/** How many runs of a genome are in flight for a cell, this claim's included. */
type InFlight = (cell: string, genomeHash: string) => number;

/** Plans at most `limit` jobs, a run at a time in each cell that has use for one. */
export function planContests(
  spec: Spec,
  planner: PlannerState,
  view: PlannerView,
  cells: PlannerCell[],
  limit: number,
  random: Random,
): PlannedJob[] {
  const plain = defaultChild(spec);
  const children = new Map([[plain.hash, plain]]);
  const jobs: PlannedJob[] = [];
  const running = new Map<string, number>();
  const inFlight: InFlight = (cell, genomeHash) => running.get(genomeHash + cell) ?? 0;
  const count = ({ cell, genome_hash }: Pick<Run, "cell" | "genome_hash">): unknown =>
    running.set(genome_hash + cell, inFlight(cell, genome_hash) + 1);
  for (const job of view.running) if (job.job !== "audit") count(job);

  // A fleet that claims much at once hears its results seldom, so each genome gets more runs ahead of them.
  const ahead = Math.max(
    TUNING.runsAhead,
    Math.min(spec.rules.min_samples, Math.floor(limit / cells.length / 3)),
  );
  let room = limit;
  const add = (run?: Run): boolean => {
    if (!run || jobs.length >= room) return false;
    jobs.push({ ...run, child: children.get(run.genome_hash), seed: random.below(SEED_RANGE) });
    count(run);
    return true;
  };
  const inRounds = (among: PlannerCell[], next: (target: PlannerCell) => Run | undefined): void => {
    for (let active = among; active.length > 0; ) active = active.filter((target) => add(next(target)));
  };

  for (const target of cells) {
    closeEntrants(planner, target);
    enterGiven(planner, target, view, plain.hash);
  }
  const longestWaiting = random.sample(cells, cells.length).sort((a, b) => a.state.dueAt - b.state.dueAt);

  // Seed genomes and the default genome get their runs, whatever the credit.
  inRounds(longestWaiting, (target) => entrantRun(planner, target, true, inFlight, ahead));
  const owed = jobs.length;
  // An elite that may be one by luck is on show until it is played, so its runs are taken on credit.
  inRounds(longestWaiting, (target) => evidenceRun(planner, target, inFlight));
  room = Math.min(limit, owed + Math.floor(planner.credit.contests));

  const nextRun = (target: PlannerCell): Run | undefined =>
    eliteRun(target, inFlight, ahead) ?? entrantRun(planner, target, false, inFlight, ahead);
  inRounds(longestWaiting, nextRun);
  for (const target of longestWaiting) {
    if (jobs.length >= room || !isDue(planner, target)) continue;
    const { entrant, child } = findEntrant(planner, target, random);
    const rivals = [target.elite, ...target.state.entrants];
    if (rivals.some((rival) => rival?.genome_hash === entrant.genome_hash)) continue;
    target.state.entrants.push(entrant);
    if (child) children.set(child.hash, child);
    // Its own run goes first, because a new genome is stored with its first job.
    if (add(entrantRun(planner, target, false, inFlight, ahead))) inRounds([target], nextRun);
    else target.state.entrants.pop();
  }

  // Credit that no contest needs goes to children. No more than one round of entries is saved up.
  planner.credit.contests = Math.min(
    planner.credit.contests - (jobs.length - owed),
    cells.length * firstRuns(spec, planner),
  );
  return jobs;
}

/** An entrant plays its first runs at once, and after that only a little ahead of its results. */
function entrantRun(
  planner: PlannerState,
  { spec, cell, state }: PlannerCell,
  given: boolean,
  inFlight: InFlight,
  ahead: number,
): Run | undefined {
  const first = firstRuns(spec, planner);
  const cap = sampleCap(spec, planner);
  for (const { genome_hash, source, samples } of state.entrants.filter(
    (entrant) => isGiven(entrant) === given,
  )) {
    const run = samples + inFlight(cell, genome_hash) + 1;
    if (run > Math.min(cap, Math.max(first, samples + Math.max(ahead, samples / 6)))) continue;
    const label = `${SOURCES[source]?.label ?? GIVEN_LABELS[source]} ${run}/${run > first ? cap : first}`;
    return { job: "candidate", purpose: source, cell, genome_hash, label };
  }
  return undefined;
}

function runOfElite(cell: string, { genome_hash, name }: NonNullable<PlannerCell["elite"]>): Run {
  return { job: "elite", purpose: "elite", cell, genome_hash, label: `RE-FLY ${name}` };
}

/** Where runs say little, or an elite's very cell may be luck, it is played until it has the evidence that is wanted. */
function evidenceRun(planner: PlannerState, target: PlannerCell, inFlight: InFlight): Run | undefined {
  const { cell, elite } = target;
  if (!elite) return undefined;
  const wanted = Math.min(evidenceWanted(planner, target), 3 * elite.samples);
  return elite.samples + inFlight(cell, elite.genome_hash) < wanted ? runOfElite(cell, elite) : undefined;
}

/** An elite won partly by luck. While its score stands above what the centre scores, no entrant has a fair chance. */
function eliteRun(
  { goal, cell, state, elite }: PlannerCell,
  inFlight: InFlight,
  ahead: number,
): Run | undefined {
  if (!elite) return undefined;
  const running = inFlight(cell, elite.genome_hash);
  const isContested = !state.entrants.every(isGiven) && state.centre.weight >= 2;
  const looksLucky = isContested && goal.sign * elite.score_s > fitnessOf(goal, state.centre.mean);
  const isBusy = running >= Math.max(ahead, elite.samples / 3);
  // The emitters adopt an elite only for runs since it won, so it needs those however many samples it has.
  const fresh = state.holder.genome_hash === elite.genome_hash ? state.holder.weight : 0;
  const isKnown = elite.samples + running >= TUNING.eliteSamples && fresh + running >= TUNING.recentreRuns;
  return looksLucky && !isBusy && !isKnown ? runOfElite(cell, elite) : undefined;
}
