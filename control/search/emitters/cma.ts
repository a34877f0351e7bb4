/**
 * CMA-ES with restarts, for one cell at a time. It narrows much faster than the antithetic emitter, so it pays where noise is
 * small. A generation is whichever children have ended, once they are enough. They share a seed, so that its luck cancels.
 */

import * as z from "zod";
import { axesOf, leastSteps } from "../../model/genes/gene-space.ts";
import { Count, Figure, listOf, rounded, Size } from "../../model/math/stored.ts";
import { follow, newTrend, Trend } from "../../model/math/trend.ts";
import { addScaled, blend, median, quantile, scaled, tally } from "../../model/math/vector.ts";
import { fitnessOf } from "../../model/objective.ts";
import { SEED_RANGE } from "../../protocol/jobs.ts";
import type { Spec } from "../../protocol/spec.ts";
import {
  directionTo,
  distributionSchema,
  evolve,
  newDistribution,
  pointAt,
  reflected,
  widthsOf,
} from "./covariance.ts";
import {
  type Cell,
  type Emitter,
  FOUND,
  type Leader,
  MOST_ON_A_SEED,
  type Result,
  type Search,
} from "./emitter.ts";
import { evolveUnplayed, surrogateSchema, train } from "./surrogate.ts";

/** The first step size, as a share of a range. With one cell, a restart must get out of the valley that the last search ended in. */
const STEP = { first: 0.2, restart: 0.25, nearby: 0.1 };
/** A search is over when so many generations have done no better than as many before them, or when it has shrunk to nothing. */
const STALL = { generations: 14, width: 1e-5 };
const MOST_CHILDREN = 200;
/** Children are ranked within their seed if it has at least this many. The rest are ranked together. */
const LEAST_GROUP = 4;
/** The share of a switch's, a choice's or an int's least step that its axis keeps. */
const COARSE_SHARE = 0.3;
const FAILED = 1e9;

function stateSchema(spec: Spec) {
  const axes = axesOf(spec).length;
  const Point = listOf(Figure, axes);
  return z.strictObject({
    /** The cell's, among the spec's. */
    index: Count,
    /** Children are tagged with this, so that none teaches a later search than its own. */
    restarts: Count,
    /** The seed that children get, and how many have. */
    seed: Count,
    dealt: Count,
    /** The fitness of the cell's leader, as of the last generation at which that had been played again. */
    level: Figure.optional(),
    distribution: distributionSchema(axes),
    /** The mean, averaged over the last few generations. */
    settled: Point,
    /** `miss` is 0 for a child that played its cell. It grows with the distance from there, and is largest for a failure. */
    ended: z.array(z.strictObject({ point: Point, fitness: Figure, miss: Size, seed: Count })),
    /** For children in flight that were reflected: the way back to where each was drawn, which is what the search learns from. */
    shifts: z.array(z.strictObject({ id: z.string(), shift: Point })),
    surrogate: surrogateSchema(axes),
    /** The median fitness of each of the latest generations, and the upper quartile of the last few. */
    medians: z.array(Figure),
    high: Trend,
  });
}
type CmaState = z.infer<ReturnType<typeof stateSchema>>;
type Played = CmaState["ended"][number];

function begin(index: number, restarts: number, mean: number[], step: number): CmaState {
  return {
    index,
    restarts,
    level: undefined,
    seed: 0,
    dealt: 0,
    distribution: newDistribution(mean, step),
    settled: mean,
    ended: [],
    shifts: [],
    surrogate: { recent: [], trust: 0 },
    medians: [],
    high: newTrend(),
  };
}

export const cma: Emitter<CmaState> = {
  name: "cma-es",
  label: "closes in on one cell's best",
  // With two sides, a generation on one seed would meet one opponent alone. On Kuhn poker it then learned next to nothing.
  weight: ({ spec, cells, clarity }) =>
    spec.objective.goal === "target" || spec.versus ? 0 : cells === 1 ? 3 : (0.02 + 2.2 * clarity) / cells,
  schema: stateSchema,
  start: (spec, startOf) => begin(0, 0, startOf(spec.roles[0] ?? "", spec.skills[0]), STEP.first),

  ask(state, { cells, random }) {
    if (state.dealt % MOST_ON_A_SEED === 0) state.seed = random.below(SEED_RANGE);
    state.dealt += 2;
    const { distribution, seed, restarts, index } = state;
    const cell = cells[index] ?? random.pick(cells);
    return [1, 2].map(() => {
      const drawn = pointAt(distribution, distribution.mean.map(random.gaussian));
      // Noise makes steps long, and long steps that are reflected land anywhere. There, the planner clamps them.
      const [point, id] = [
        cell.noise > 0 ? drawn : reflected(drawn),
        `${restarts}-${random.below(SEED_RANGE)}`,
      ];
      const shift = rounded(addScaled(drawn, point, -1), 6);
      if (shift.some(Boolean)) state.shifts = [...state.shifts, { id, shift }].slice(-MOST_CHILDREN);
      return { cell, point, seed, sharesSeed: true, tag: id, parent: cell.leader };
    });
  },

  tell(state, search, results) {
    const { cells } = search;
    const cell = cells[state.index];
    if (!cell || (cell.isFailing && cells.some(({ leader, isFailing }) => leader && !isFailing))) {
      Object.assign(state, restart(state, search));
      return;
    }
    const own = results.filter(({ tag }) => tag?.startsWith(`${state.restarts}-`));
    state.ended.push(...own.map((result) => playedOf(result, state)));
    state.shifts = state.shifts.filter(({ id }) => !own.some(({ tag }) => tag === id));
    // Each restart has larger generations, which see further through noise and ripples.
    const enough =
      1.5 * (4 + 3 * Math.log(state.settled.length)) * Math.min(4, 1 + state.restarts / 2 / cells.length);
    if (state.ended.length < enough) return;
    advance(state, search, cell);
    const { leader, goal } = cell;
    const level = leader && leader.samples >= 3 ? fitnessOf(goal, leader.value) : state.level;
    if (leader && level !== undefined && isOutdone(state, leader, level, cell.noise))
      Object.assign(state, begin(state.index, state.restarts + 1, leader.point, STEP.nearby), { level });
    else if (hasStalled(state)) Object.assign(state, restart(state, search));
    else state.level = level;
  },

  /** After a restart there is no guess until the better children score near the leader, since a poor nominee could only win by luck. */
  recommend({ index, restarts, settled, high }, _search, cell) {
    const { leader, goal, noise } = cell;
    const isBehind = restarts > 0 && leader && high.mean < fitnessOf(goal, leader.value) - noise / 2;
    return cell.index === index && high.weight >= 3 && !isBehind ? settled : undefined;
  },
};

function playedOf(
  { cell, point, value, seed, tag, playedItsCell, place }: Result,
  { shifts }: CmaState,
): Played {
  const miss = playedItsCell ? 0 : Math.hypot(...(place ? addScaled(place, cell.middle, -1) : [1]));
  return {
    point: rounded(addScaled(point, shifts.find(({ id }) => id === tag)?.shift ?? [], 1), 6),
    seed,
    ...(value === null ? { fitness: 0, miss: FAILED } : { fitness: fitnessOf(cell.goal, value), miss }),
  };
}

/** Their points, the best first. Children are compared only within their group, and ties share a rank. */
function ranked(children: (Played & { group: number })[]): number[][] {
  return children
    .map(({ point, group, miss, fitness }) => {
      const leads = children
        .filter((other) => other.group === group)
        .map((other) => Math.sign(miss - other.miss || other.fitness - fitness));
      return { point, standing: leads.reduce((total, lead) => total + lead / leads.length, 0) };
    })
    .sort((a, b) => a.standing - b.standing)
    .map(({ point }) => point);
}

function advance(state: CmaState, { spec, random }: Search, { noise }: Cell): void {
  const least = scaled(leastSteps(spec), COARSE_SHARE);
  const counts = tally(state.ended.map(({ seed }) => seed));
  // In a game without luck, seeds make no difference.
  const groupOf = (seed: number): number => (noise > 0 && (counts.get(seed) ?? 0) >= LEAST_GROUP ? seed : -1);
  const children = random
    .sample(state.ended, MOST_CHILDREN)
    .map((child) => ({ ...child, group: groupOf(child.seed) }));
  const inCell = children.filter(({ miss }) => miss === 0);
  const lessons = inCell.map(({ point, fitness, group }) => ({ point: reflected(point), fitness, group }));
  train(state.surrogate, state.distribution, inCell.length === children.length ? lessons : []);
  state.distribution = evolve(state.distribution, ranked(children), least);
  state.distribution = evolveUnplayed(state.surrogate, state.distribution, least, random);

  // While the mean only wanders, its average is nearer the top than it is.
  state.settled = blend(state.settled, state.distribution.mean, Math.max(0.3, state.surrogate.trust));
  const fitnesses = inCell.map(({ fitness }) => fitness);
  state.medians = [...state.medians, inCell.length > 0 ? median(fitnesses) : -1e59].slice(
    -2 * STALL.generations,
  );
  if (inCell.length > 0) follow(state.high, quantile(fitnesses, 0.75), 3);
  state.ended = [];
  state.dealt = 0;
}

/** Whether a leader from elsewhere has leapt clear of all that this search knows, as when a device finds a better region. */
function isOutdone(state: CmaState, { point, source }: Leader, level: number, noise: number): boolean {
  const { level: before, high, medians, distribution } = state;
  const isFar = Math.hypot(...directionTo(distribution, point)) >= 2 * Math.sqrt(point.length);
  if (source !== FOUND && (before === undefined || !isFar)) return false;
  const known = Math.max(before ?? -Infinity, high.mean);
  return level - known > 3 * (noise + Math.abs(high.mean - (medians.at(-1) ?? 0)));
}

function hasStalled({ distribution, medians }: CmaState): boolean {
  if (Math.max(...widthsOf(distribution)) < STALL.width) return true;
  const [before, since] = [medians.slice(0, STALL.generations), medians.slice(STALL.generations)];
  return since.length === STALL.generations && median(since) <= median(before);
}

/** It goes on from some cell's leader. With one cell it starts from anywhere every other time, in case that leader is a dead end. */
function restart({ restarts, settled }: CmaState, { cells, random }: Search): CmaState {
  const filled = cells.filter(({ leader, isFailing }) => leader && !isFailing);
  const { index, leader } = random.pick(filled.length > 0 ? filled : cells);
  const isAfar = !leader || (cells.length === 1 && restarts % 2 === 1);
  const mean = isAfar ? settled.map(() => random.between(0.2, 0.8)) : leader.point;
  return begin(index, restarts + 1, mean, cells.length === 1 ? STEP.restart : STEP.nearby);
}
