/** Who is entered for a cell, and for how long. */
import type { Random } from "../model/math/random.ts";
import { standardError } from "../model/math/statistics.ts";
import { targetOf } from "../model/objective.ts";
import type { Spec } from "../protocol/spec.ts";
import { type Place, priorityOf } from "./grid.ts";
import { BREEDING_NOISE, breed, childAt } from "./offspring.ts";
import { drawSource } from "./sources.ts";
import {
  type Child,
  type Entrant,
  newEntrant,
  type PlannerState,
  type PlannerView,
  type Source,
} from "./state.ts";
import { TUNING } from "./tuning.ts";

const GIVEN_AT_ONCE = 4;
const RETRY_AFTER = 50;

/** Seeds and the default genome are given. The rest are found by the search. */
export function isGiven({ source }: Entrant): boolean {
  return source === "seed" || source === "default";
}

/** The most samples that an entrant is played to. */
export function sampleCap({ rules }: Spec): number {
  return Math.max(rules.min_samples, rules.candidate_max_samples);
}

/** Drops the entrants that have won or have no hope left, and sets when the next is due. */
export function closeEntrants(spec: Spec, planner: PlannerState, place: Place): void {
  const { state, elite } = place;
  // Entering a genome is worth its runs only once the search has had time to move.
  const pause =
    Math.min(TUNING.pauseShare * planner.runs, TUNING.longestPause * planner.cells.length) /
    priorityOf(place);
  state.entrants = state.entrants.filter((entrant) => {
    const won = entrant.genome_hash === elite?.genome_hash;
    if (!won && hasHope(spec, place, entrant)) return true;
    if (!isGiven(entrant)) state.dueAt = planner.runs + pause * (won ? 1 : TUNING.pauseAfterLoss);
    else if (entrant.crashed && !won) {
      // The fault may have been a worker's, so it is tried again, each time after twice as long.
      state.entered = state.entered.filter((hash) => hash !== entrant.genome_hash);
      state.givenAt = 2 * planner.runs + RETRY_AFTER;
    }
    return false;
  });
}

function hasHope(spec: Spec, { elite }: Place, entrant: Entrant): boolean {
  const { min_samples } = spec.rules;
  const { samples, misses, source } = entrant;
  // The default genome is steered to no role, so it is not excused for missing.
  if (samples >= sampleCap(spec) || misses >= min_samples + (source === "default" ? 0 : 2 * samples))
    return false;
  if (!elite || samples < (source === "recheck" ? 2 : min_samples)) return true;
  return entrant.mean + TUNING.hope * (standardError(entrant) ?? 0) > elite.score_s;
}

export function enterGiven(
  { runs }: PlannerState,
  { cell, state }: Place,
  view: PlannerView,
  defaultHash: string,
): void {
  if (runs < state.givenAt) return;
  const seeds = view.seeds.filter((seed) => seed.cell === cell).map((seed) => seed.genome_hash);
  const given = [...seeds, defaultHash];
  state.entered = state.entered.filter((hash) => given.includes(hash));
  for (const genome_hash of given) {
    if (state.entered.includes(genome_hash) || state.entrants.filter(isGiven).length >= GIVEN_AT_ONCE)
      continue;
    state.entered.push(genome_hash);
    if (state.entrants.some((entrant) => entrant.genome_hash === genome_hash)) continue;
    state.entrants.push(newEntrant(genome_hash, seeds.includes(genome_hash) ? "seed" : "default"));
  }
}

export function isDue({ runs, strategy, cells }: PlannerState, { state }: Place): boolean {
  return (
    state.entrants.every(isGiven) && runs >= state.dueAt && 2 * strategy.pairs >= TUNING.warmUp * cells.length
  );
}

/**
 * Whether the cell's best candidate, perhaps a device's own find, looks better than the elite even when it is
 * shrunk toward an ordinary child. One that has been played enough to win, and did not, has had its chance.
 */
function isOutstanding(spec: Spec, { typical }: PlannerState, { candidate, elite, state }: Place): boolean {
  if (!elite || !candidate || candidate.mean_s === null || candidate.samples >= spec.rules.min_samples)
    return false;
  const own = candidate.samples / (candidate.samples + TUNING.shrinkage);
  const shrunk = own * targetOf(spec, candidate.mean_s, typical) + (1 - own) * state.children.mean;
  return (
    state.children.weight >= 5 &&
    shrunk >
      targetOf(
        spec,
        Math.max(elite.mean_s, state.centre.weight > 0 ? state.centre.mean : elite.mean_s),
        typical,
      )
  );
}

/** An entrant from the source that the bandit draws. `birth` is set if it is a new genome. */
export function findEntrant(
  spec: Spec,
  planner: PlannerState,
  view: PlannerView,
  place: Place,
  random: Random,
): { entrant: Entrant; birth?: Child } {
  const { candidate, elite, roleState } = place;
  // Where the centre does not play the role, a genome that did is the best hope.
  const isLost = !elite && random.chance(1 - roleState.aim);
  // A source that is never tried could never show that it has come to pay.
  const trial = random.chance(TUNING.trialShare) ? random.pick<Source>(["bred", "recheck"]) : undefined;
  const drawn =
    isLost || isOutstanding(spec, planner, place) ? "recheck" : (trial ?? drawSource(planner, random));
  if (drawn === "recheck" && candidate && candidate.mean_s !== null) {
    const { genome_hash, samples, mean_s: mean, score_s } = candidate;
    const m2 = (mean - (score_s ?? mean)) ** 2 * samples * (samples - 1);
    return { entrant: { ...newEntrant(genome_hash, drawn), samples, mean, m2 } };
  }
  const source = drawn === "recheck" ? "recent" : drawn;
  const birth =
    source === "bred"
      ? breed(spec, view, place, BREEDING_NOISE.narrow, random)
      : childAt(spec, place, place.centre[source]);
  return { entrant: newEntrant(birth.hash, source), birth };
}
