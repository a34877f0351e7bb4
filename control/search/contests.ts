/**
 * A child is played once, so it never has the samples to hold a cell. Cells change hands through contests: an
 * entrant is played until it wins or has no hope left, and an elite whose score looks like luck is played until
 * the luck has worn off. The promotion rule alone decides; the planner only chooses who gets the runs.
 */
import type { Random } from "../model/math/random.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import type { Spec } from "../protocol/spec.ts";
import { closeEntrants, enterGiven, findEntrant, isDue, isGiven, sampleCap } from "./entrants.ts";
import type { Place } from "./grid.ts";
import { defaultChild } from "./offspring.ts";
import type { Entrant, PlannedJob, PlannerState, PlannerView } from "./state.ts";
import { TUNING } from "./tuning.ts";

const LABELS: Record<Entrant["source"], string> = {
  settled: "ENTRY of the strategy's settled centre",
  recent: "ENTRY of the strategy's recent centre",
  bred: "ENTRY of the judge's choice",
  recheck: "RE-CHECK candidate",
  seed: "RE-FLY seed",
  default: "ENTRY of the default genome",
};

type Run = Omit<PlannedJob, "seed">;

/** How many runs of a genome are in flight for a cell, this claim's included. */
type InFlight = (cell: string, genomeHash: string) => number;

/** Plans at most `limit` jobs, a run at a time in each cell that has use for one. */
export function planContests(
  spec: Spec,
  planner: PlannerState,
  view: PlannerView,
  places: Place[],
  limit: number,
  random: Random,
): PlannedJob[] {
  const plain = defaultChild(spec);
  const births = new Map([[plain.hash, plain]]);
  const jobs: PlannedJob[] = [];
  const running = new Map<string, number>();
  const inFlight: InFlight = (cell, genomeHash) => running.get(genomeHash + cell) ?? 0;
  const count = ({ cell, genome_hash }: Pick<Run, "cell" | "genome_hash">): unknown =>
    running.set(genome_hash + cell, inFlight(cell, genome_hash) + 1);
  for (const job of view.running) if (job.job !== "audit") count(job);

  // A fleet that claims much at once has few rounds, so each must settle more.
  const ahead = Math.max(
    TUNING.runsAhead,
    Math.min(spec.rules.min_samples, Math.floor(limit / places.length / 3)),
  );
  let room = limit;
  const add = (run?: Run): boolean => {
    if (!run || jobs.length >= room) return false;
    jobs.push({ ...run, birth: births.get(run.genome_hash), seed: random.below(SEED_RANGE) });
    count(run);
    return true;
  };
  const inRounds = (among: Place[], next: (place: Place) => Run | undefined): void => {
    for (let active = among; active.length > 0; ) active = active.filter((place) => add(next(place)));
  };

  for (const place of places) {
    closeEntrants(spec, planner, place);
    enterGiven(planner, place, view, plain.hash);
  }
  const longestWaiting = random.sample(places, places.length).sort((a, b) => a.state.dueAt - b.state.dueAt);

  // Seeds and the default genome are owed their runs, whatever the credit.
  inRounds(longestWaiting, (place) => entrantRun(spec, place, true, inFlight, ahead));
  const owed = jobs.length;
  room = Math.min(limit, owed + Math.floor(planner.credit.contests));

  const nextRun = (place: Place): Run | undefined =>
    eliteRun(place, inFlight, ahead) ?? entrantRun(spec, place, false, inFlight, ahead);
  inRounds(longestWaiting, nextRun);
  for (const place of longestWaiting) {
    if (jobs.length >= room || !isDue(planner, place)) continue;
    const { entrant, birth } = findEntrant(spec, planner, view, place, random);
    const rivals = [place.elite, ...place.state.entrants];
    if (rivals.some((rival) => rival?.genome_hash === entrant.genome_hash)) continue;
    place.state.entrants.push(entrant);
    if (birth) births.set(birth.hash, birth);
    // Its own run goes first, because a new genome is stored with its first job.
    if (add(entrantRun(spec, place, false, inFlight, ahead))) inRounds([place], nextRun);
    else place.state.entrants.pop();
  }

  // Credit that no contest needs goes to children. No more than one round of entries is saved up.
  planner.credit.contests = Math.min(
    planner.credit.contests - (jobs.length - owed),
    places.length * spec.rules.min_samples,
  );
  return jobs;
}

/** An entrant plays its first `min_samples` at once, and after that only a little ahead of its results. */
function entrantRun(
  spec: Spec,
  { cell, state }: Place,
  given: boolean,
  inFlight: InFlight,
  ahead: number,
): Run | undefined {
  const { min_samples } = spec.rules;
  for (const { genome_hash, source, samples } of state.entrants.filter(
    (entrant) => isGiven(entrant) === given,
  )) {
    const run = samples + inFlight(cell, genome_hash) + 1;
    if (run > Math.min(sampleCap(spec), Math.max(min_samples, samples + ahead))) continue;
    const label = `${LABELS[source]} ${run}/${run > min_samples ? sampleCap(spec) : min_samples}`;
    return { job: "candidate", purpose: source, cell, genome_hash, label };
  }
  return undefined;
}

/** An elite won partly by luck. While its score stands above what the centre scores, no entrant has a fair chance. */
function eliteRun({ cell, state, elite }: Place, inFlight: InFlight, ahead: number): Run | undefined {
  if (
    !elite ||
    state.entrants.every(isGiven) ||
    state.centre.weight < 2 ||
    elite.score_s <= state.centre.mean
  )
    return undefined;
  const running = inFlight(cell, elite.genome_hash);
  const isBusy = running >= Math.max(ahead, elite.samples / 3);
  // However many samples it came with, the strategy moves to it only on fresh ones.
  const fresh = state.holder.genome_hash === elite.genome_hash ? state.holder.weight : 0;
  const isKnown = elite.samples + running >= TUNING.eliteSamples && fresh + running >= TUNING.recentreRuns;
  if (isBusy || isKnown) return undefined;
  return {
    job: "elite",
    purpose: "elite",
    cell,
    genome_hash: elite.genome_hash,
    label: `RE-FLY ${elite.name}`,
  };
}
