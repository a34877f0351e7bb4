/**
 * What the planner believes of each member. A few runs of a noisy game are mostly luck, so a member's mean is pulled toward
 * what was expected of it, the more so the noisier the game (empirical Bayes). With no noise, one run is believed as it is.
 */

import { normalBelow } from "../model/math/normal.ts";
import { median, sum } from "../model/math/vector.ts";
import { fitnessOf } from "../model/objective.ts";
import { failsOften } from "../model/promotion.ts";
import { playsItsRole } from "../model/role-played.ts";
import type { PlannerCell } from "./cells.ts";
import { NOMINEE } from "./emitters/emitter.ts";
import { likelyPlace, type MeasureModel } from "./emitters/measure-model.ts";
import { purposeOf, splitPurpose } from "./jobs.ts";
import { isNominee, type Member, pointOf } from "./members.ts";

export interface Belief {
  member: Member;
  /** Its likely mean, in the objective's own unit, and the standard error of that. */
  value: number;
  error: number;
  /** How many runs that is worth. */
  weight: number;
  /** Where it likely plays, and the chance that this is inside the cell. */
  place: number[];
  inside: number;
  /** Its fitness, less the cell's stake for the chance that it lies elsewhere. */
  worth: number;
  /** How far more runs could yet move its worth, as a standard deviation. */
  doubt: number;
}

/** How many runs the noise of a skill's other cells is worth to a cell. */
const BORROWED_RUNS = 4;
/** A few wins in a row do not show a game to be without luck. */
const LEAST_WIN_VARIANCE = 0.05;
/** A cell's stake, as a multiple of a run's noise and the spread of cells' results together. A win rate has less room to vary. */
const STAKE = { score: 5, win: 1.5 };
/** In standard errors: a mean this far from what was expected shows that the guess was wrong. */
const SURPRISING = 5;

/**
 * The prior for genomes of an emitter that has nominees. It weighs as much as `runs` runs, or `runsOnTarget` with a target. The rest are in
 * standard deviations of a run: how much worse its `oldest` genome and a `child` are expected to be than its newest nominee, how far
 * that one may be expected to `lag` behind the leader, and the `favour` that is added to a nominee's worth.
 */
const LINE = { runs: 20, runsOnTarget: 30, oldest: 0.6, child: 0.3, lag: 0.5, favour: 0.25 };

/** A cell counts as failing above this share of failed children. */
const FAILING = 0.75;

/** Sets each cell's noise, stake, beliefs and leader. */
export function assess(cells: PlannerCell[], model: MeasureModel): void {
  for (const skill of new Set(cells.map((cell) => cell.skill))) {
    const row = cells.filter((cell) => cell.skill === skill);
    const spreads = row.map(spreadIn);
    const usual = median(spreads.flatMap(({ freedom, m2 }) => (freedom > 0 ? m2 / freedom : [])));
    const levels = row.flatMap(({ state }) => state.level ?? []);
    const middle = median(levels);
    const variety = median(levels.map((level) => Math.abs(level - middle)));
    // If no run has ever finished at a skill, a few failures mark all of its cells as failing.
    const isBroken = levels.length === 0 && sum(row.map(({ state }) => state.failing)) > 2 * FAILING;
    for (const [index, cell] of row.entries()) {
      cell.isFailing = isBroken || cell.state.failing > FAILING;
      const { freedom = 0, m2 = 0 } = spreads[index] ?? {};
      const { is_win } = cell.goal;
      const rate = cell.state.level ?? 0.5;
      const least = is_win ? Math.max(LEAST_WIN_VARIANCE, rate * (1 - rate)) : 0;
      cell.noise = Math.sqrt(Math.max((m2 + BORROWED_RUNS * usual) / (freedom + BORROWED_RUNS), least));
      cell.stake =
        (is_win ? STAKE.win : STAKE.score) * (cell.noise + variety) || 1e-3 * Math.abs(middle) || 1;
      rank(cell, model);
    }
  }
}

function spreadIn({ state }: PlannerCell): { freedom: number; m2: number } {
  return {
    freedom: sum(state.members.map(({ samples }) => Math.max(0, samples - 1))),
    m2: sum(state.members.map(({ m2 }) => m2)),
  };
}

/** The promotion rule puts such an elite below any sound genome. */
export function isHeldByFailure({ elite }: PlannerCell): boolean {
  return (
    elite !== undefined &&
    failsOften({ failed: elite.failed_runs, played: elite.samples + elite.verified_samples })
  );
}

function rank(cell: PlannerCell, model: MeasureModel): void {
  const { state, elite } = cell;
  cell.beliefs = state.members
    .map((member) => beliefIn(member, cell, model))
    .sort((a, b) => b.worth - a.worth);
  const failing = isHeldByFailure(cell) ? elite?.genome_hash : undefined;
  const best = cell.beliefs.find(({ member }) => member.samples > 0 && member.genome_hash !== failing);
  cell.leader = best && {
    ...best.member,
    cell: cell.cell,
    point: pointOf(best.member),
    value: best.value,
    error: best.error,
    place: best.place,
  };
  // Priors are set against this, so one lucky run must not lift it.
  const tried = cell.beliefs.find(({ member }) => member.samples > 1 && member.genome_hash !== failing);
  state.level = (tried ?? best)?.value ?? null;
  state.noise = cell.noise;
}

/**
 * What a member is expected to score. Where an emitter recommends, its genomes are much alike, so each is judged by the runs of all
 * its nominees in the cell: the newest as their equal, and older ones and children as worse.
 */
function priorOf(member: Member, { state, goal, noise }: PlannerCell): Pick<Member, "prior" | "priorRuns"> {
  if (state.level === null) return member;
  const [level, line] = [
    goal.sign * state.level,
    state.nominees[purposeOf(splitPurpose(member.source).name, NOMINEE)],
  ];
  if (!line)
    return { prior: goal.sign * Math.min(level, goal.sign * member.prior), priorRuns: member.priorRuns };
  const age = Math.max(0, 1 - member.since / line.since);
  if (goal.target !== null)
    return isNominee(member) ? { prior: goal.target, priorRuns: LINE.runsOnTarget * (1 - age) ** 2 } : member;
  // While a search climbs, the mean of its nominees lags behind.
  const usual =
    line.runs.weight >= 4 ? Math.max(level - LINE.lag * noise, goal.sign * line.runs.mean) : level;
  const behind = LINE.oldest * age + (isNominee(member) ? 0 : LINE.child);
  return { prior: goal.sign * (usual - behind * noise), priorRuns: LINE.runs };
}

function beliefIn(member: Member, cell: PlannerCell, model: MeasureModel): Belief {
  const { goal, noise, stake, middle, edges } = cell;
  const { samples, mean } = member;
  const { prior, priorRuns: expectedRuns } = priorOf(member, cell);
  const isTested = samples > 0 && expectedRuns > 0 && mean !== prior;
  const surprise = isTested
    ? ((mean - prior) / (SURPRISING * noise)) ** 2 / (1 / expectedRuns + 1 / samples)
    : 0;
  const priorRuns = expectedRuns / (1 + surprise ** 2);
  const runs = samples + priorRuns;
  const value = runs > 0 ? mean + ((prior - mean) * priorRuns) / runs : prior;
  const error = noise / Math.sqrt(runs || 1);

  const likely = member.place ? likelyPlace(model, pointOf(member), member.place, samples) : [];
  const inside = likely.reduce((chance, { at, blur }, measure) => {
    const { min = 0, max = 0 } = edges[measure] ?? {};
    return blur > 0 ? chance * (normalBelow((max - at) / blur) - normalBelow((min - at) / blur)) : chance;
  }, playsItsRole(member));
  // A mean that may lie on either side of its target is further from it than it looks.
  const fitness = goal.target === null ? fitnessOf(goal, value) : -Math.hypot(value - goal.target, error);
  const favour =
    isNominee(member) && goal.target === null ? (LINE.favour * noise * priorRuns) / (runs || 1) : 0;
  const doubt = Math.hypot(error, stake * Math.sqrt(inside * (1 - inside)));
  return {
    member,
    value,
    error,
    weight: runs,
    place: member.place ? likely.map(({ at }) => at) : middle,
    inside,
    worth: fitness - stake * (1 - inside) + favour,
    doubt,
  };
}
