/** Who is entered for a cell, and for how long. */

import { isPlacedByGenome } from "../model/cell.ts";
import type { Random } from "../model/math/random.ts";
import { aggregateOf } from "../model/math/statistics.ts";
import { sum } from "../model/math/vector.ts";
import { binsOf, measuresOf } from "../model/measures.ts";
import { aggregateBehind, errorOf, fitnessOf, learningTarget } from "../model/objective.ts";
import type { Spec } from "../protocol/spec.ts";
import { eliteOffsets, type PlannerCell, priorityOf } from "./cells.ts";
import { childAt } from "./children.ts";
import { emitterOf, emittersFor } from "./emitters/index.ts";
import type { Child, PlannerView } from "./jobs.ts";
import { drawSource } from "./scheduler.ts";
import { isCentre, RECHECK, sourcesFor } from "./sources.ts";
import { type Entrant, newEntrant, type PlannerState } from "./state.ts";
import { TUNING } from "./tuning.ts";

const GIVEN_AT_ONCE = 4;
const RETRY_AFTER = 50;

/** Seed genomes and the default genome are "given". The rest are found by the search. */
export function isGiven({ source }: Entrant): boolean {
  return source === "seed" || source === "default";
}

/** A run that says only who won says little, and so does one whose distance from a target is mostly noise. */
function isCoarse({ objective }: Spec): boolean {
  return objective.kind === "win" || objective.goal === "target";
}

/** What one genome may have for the sake of being believed. It grows with the search, so that early genomes, which will soon be beaten, cost little. */
function affordable({ runs, cells }: PlannerState): number {
  return Math.floor((TUNING.evidenceShare * runs) / cells.length);
}

/** How many samples a genome should have before its score is believed. It is 0 where the promotion rule's few are enough. */
function scoreEvidence(spec: Spec, planner: PlannerState): number {
  return isCoarse(spec) ? Math.min(TUNING.coarseEvidence, affordable(planner)) : 0;
}

/** How many it takes to tell a genome's mean measures to within `bins`. */
function placeEvidence(spec: Spec, { scatter }: PlannerState, bins: number): number {
  if (!isPlacedByGenome(spec)) return 0;
  return Math.ceil((spec.measures ? (scatter?.mean ?? 0) : TUNING.roleScatter) / bins ** 2);
}

/** How many bins the elite lies from the nearest other cell. */
function roomInCell(target: PlannerCell): number {
  const { spec, role } = target;
  const [bins, offsets] = [binsOf(spec, spec.roles[role] ?? ""), eliteOffsets(target)];
  const rooms = measuresOf(spec).map(({ labels }, measure) => {
    const [bin, offset = 0] = [bins[measure], offsets[measure]];
    // Beyond an end of the range there is no other cell.
    return Math.min(bin === 0 ? Infinity : 0.5 + offset, bin === labels.length - 1 ? Infinity : 0.5 - offset);
  });
  return Math.min(...rooms);
}

/** How many an elite should have. The nearer it lies to another cell, the more it takes to be sure of its own. */
export function evidenceWanted(planner: PlannerState, target: PlannerCell): number {
  const { spec } = target;
  const room = spec.measures ? roomInCell(target) : 0.25;
  const placing = placeEvidence(spec, planner, (room + TUNING.edge) / TUNING.placeErrors);
  return Math.max(scoreEvidence(spec, planner), Math.min(placing, 3 * affordable(planner)));
}

/** How many an entrant plays at once. With fewer, noise in its measures could give it another cell. */
export function firstRuns(spec: Spec, planner: PlannerState): number {
  return Math.max(spec.rules.min_samples, Math.min(affordable(planner), placeEvidence(spec, planner, 0.3)));
}

/** The most samples that an entrant is played to. */
export function sampleCap(spec: Spec, planner: PlannerState): number {
  return Math.max(firstRuns(spec, planner), spec.rules.candidate_max_samples, scoreEvidence(spec, planner));
}

/** Drops the entrants that have won or have no hope left, and sets when the next is due. */
export function closeEntrants(planner: PlannerState, target: PlannerCell): void {
  const { state, elite } = target;
  // Entering a genome is worth its runs only once the search has had time to move.
  const pause =
    Math.min(TUNING.pauseShare * planner.runs, TUNING.longestPause * planner.cells.length) /
    priorityOf(target);
  state.entrants = state.entrants.filter((entrant) => {
    const won = entrant.genome_hash === elite?.genome_hash;
    if (!won && hasHope(planner, target, entrant)) return true;
    if (!isGiven(entrant)) state.dueAt = planner.runs + pause * (won ? 1 : TUNING.pauseAfterLoss);
    else if (entrant.crashed && !won) {
      // The fault may have been a worker's, so it is tried again, each time after twice as long.
      state.entered = state.entered.filter((hash) => hash !== entrant.genome_hash);
      state.givenAt = 2 * planner.runs + RETRY_AFTER;
    }
    return false;
  });
}

function hasHope(planner: PlannerState, { spec, goal, elite }: PlannerCell, entrant: Entrant): boolean {
  const { min_samples } = spec.rules;
  const { samples, misses, source } = entrant;
  // A steered genome may miss twice for each hit. The default genome is steered to no role, so it gets no such allowance.
  const allowance = source === "default" || isPlacedByGenome(spec) ? 0 : 2 * samples;
  if (samples >= sampleCap(spec, planner) || misses >= firstRuns(spec, planner) + allowance) return false;
  if (!elite || samples < (source === "recheck" ? 2 : min_samples)) return true;
  const hope = isCoarse(spec) ? TUNING.coarseHope : TUNING.hope;
  return fitnessOf(goal, entrant.mean) + hope * (errorOf(goal, entrant) ?? 0) > goal.sign * elite.score_s;
}

export function enterGiven(
  { runs }: PlannerState,
  { cell, state }: PlannerCell,
  view: PlannerView,
  defaultHash: string,
): void {
  if (runs < state.givenAt) return;
  const seedGenomes = view.seedGenomes
    .filter((listed) => listed.cell === cell)
    .map((listed) => listed.genome_hash);
  const given = [...seedGenomes, defaultHash];
  state.entered = state.entered.filter((hash) => given.includes(hash));
  for (const genome_hash of given) {
    if (state.entered.includes(genome_hash) || state.entrants.filter(isGiven).length >= GIVEN_AT_ONCE)
      continue;
    state.entered.push(genome_hash);
    if (state.entrants.some((entrant) => entrant.genome_hash === genome_hash)) continue;
    state.entrants.push(newEntrant(genome_hash, seedGenomes.includes(genome_hash) ? "seed" : "default"));
  }
}

export function isDue({ runs, emitters, cells }: PlannerState, { spec, state }: PlannerCell): boolean {
  const experience = sum(
    emittersFor(spec).map(({ name, emitter }) => emitter.experience?.(emitters[name]) ?? 0),
  );
  return state.entrants.every(isGiven) && runs >= state.dueAt && experience >= TUNING.warmUp * cells.length;
}

/**
 * Whether the cell's best candidate, perhaps a device's own find, looks better than the elite even when it is
 * shrunk toward an ordinary child. One that has been played enough to win, and did not, has had its chance.
 */
function isOutstanding(
  { typical }: PlannerState,
  { spec, goal, candidate, elite, state }: PlannerCell,
): boolean {
  if (goal.target !== null) return false;
  if (!elite || !candidate || candidate.mean_s === null || candidate.samples >= spec.rules.min_samples)
    return false;
  const own = candidate.samples / (candidate.samples + TUNING.shrinkage);
  const shrunk = own * learningTarget(spec, candidate.mean_s, typical) + (1 - own) * state.children.mean;
  const rivals = [elite.mean_s, ...(state.centre.weight > 0 ? [state.centre.mean] : [])];
  return state.children.weight >= 5 && rivals.every((mean) => shrunk > learningTarget(spec, mean, typical));
}

/** An entrant from the source that the scheduler draws. `child` is set if it is a new genome. */
export function findEntrant(
  planner: PlannerState,
  target: PlannerCell,
  random: Random,
): { entrant: Entrant; child?: Child } {
  const { spec, goal, candidate, elite, roleState } = target;
  const sources = sourcesFor(spec);
  // Where the centre does not play the role, a genome that did is the best hope.
  const isLost = !elite && random.chance(1 - (spec.measures ? priorityOf(target) : roleState.aim));
  // Only the main emitter steers by measures.
  const homed = !elite && spec.measures ? sources.findLast(isCentre) : undefined;
  // A source that is never tried could never show that it has come to pay.
  const trial = random.chance(TUNING.trialShare)
    ? random.pick(sources.filter((name) => !isCentre(name)))
    : undefined;
  const drawn =
    isLost || isOutstanding(planner, target)
      ? RECHECK
      : (homed ?? trial ?? drawSource(spec, planner, random));
  if (drawn === RECHECK && candidate && candidate.mean_s !== null) {
    const { genome_hash, samples, mean_s, score_s } = candidate;
    return {
      entrant: {
        ...newEntrant(genome_hash, drawn),
        ...(score_s === null ? aggregateOf([mean_s]) : aggregateBehind(goal, { samples, mean_s, score_s })),
      },
    };
  }
  // With nothing to re-check, the main emitter's latest guess takes the turn.
  const source = (drawn === RECHECK && sources.findLast(isCentre)) || drawn;
  const named = emitterOf(source);
  if (!named) throw new Error(`no emitter has the source ${source}`);
  const child = childAt(target, named.emitter.nominate(planner.emitters[named.name], source, target, random));
  return { entrant: newEntrant(child.hash, source), child };
}
