/**
 * An evolution strategy with antithetic sampling (Salimans et al., 2017), for noisy games. Each role has a centre, and all of them
 * learn from every pair. It samples widely and takes small steps, where CMA-ES ties the two together. A centre wanders with the
 * noise, so what it recommends is the top of a response surface.
 */

import * as z from "zod";
import { cellsOf } from "../../model/cell.ts";
import { axesOf, leastSteps, toPoint } from "../../model/genes/gene-space.ts";
import { fromPoint } from "../../model/genes/genome.ts";
import { aggregateOf } from "../../model/math/statistics.ts";
import { Figure, listOf, rounded, Size } from "../../model/math/stored.ts";
import { addScaled, blend, clampTo, clampUnit, quantile, sum, type Vector } from "../../model/math/vector.ts";
import { fitnessOf } from "../../model/objective.ts";
import type { Spec } from "../../protocol/spec.ts";
import { type Cell, type Emitter, NOMINEE, type Search } from "./emitter.ts";
import {
  cellBounds,
  followWhereabouts,
  mirrored,
  newWhereabouts,
  type Pair,
  pairUp,
  Twin,
  whereaboutsSchema,
} from "./pairs.ts";
import { project } from "./projection.ts";
import { addPairs, hitSlopesOf, lossesAt, newSums, surfaceSchema, topsOf } from "./response-surface.ts";

/** With more, each role's own centre gets too few children to learn from. */
const MOST_ROLES = 32;
/** Pairs for each cell before the first nominee. */
const WARM_UP = 10;
/** A child's result is ranked among this many of its cell's latest children. */
const YARDSTICK = 24;
/** A failed run's score, which is below any rank among those. */
const FAILED = -3;
/** As shares of a range. They change by at most `most` to the power of `rate` in a generation, which is a pair for each axis. */
const WIDTH = { first: 0.2, min: 0.002, max: 0.22, rate: 0.3, most: 3 };
/** How far from their centre children may lie: in standard deviations of score lost, in all and on one axis, and in bins on one axis. */
const REACH = { loss: 1.2, axisLoss: 0.2, bins: 0.25 };
/** A pair moves the centre by `first` / √(`delay` + generations) of its step, and its own role's centre by a share more. */
const GAIN = { first: 0.5, delay: 40, own: 0.35 };
/** The share of the way to the surface's top that a centre goes in a generation. More helps small games, and costs where genes are many. */
const PULL = 0.2;
/** The settled centre averages over about this share of all pairs. */
const SETTLING = 0.3;

function stateSchema(spec: Spec) {
  const [axes, roles] = [axesOf(spec).length, spec.roles.length];
  const Point = listOf(Figure, axes);
  return z.strictObject({
    /** `settled` is the centre's average over the last part of all learning. */
    roles: listOf(z.strictObject({ centre: Point, settled: Point, seen: whereaboutsSchema(spec) }), roles),
    widths: listOf(Size, axes),
    surface: surfaceSchema(axes, roles),
    /** In the order of the spec's cells: the fitness of the latest children. */
    latest: listOf(z.array(Figure), cellsOf(spec).length),
    waiting: z.array(Twin),
  });
}
type State = z.infer<ReturnType<typeof stateSchema>>;
type Role = State["roles"][number];

const newRole = (centre: number[]): Role => ({ centre, settled: centre, seen: newWhereabouts(centre) });

export const antithetic: Emitter<State> = {
  name: "antithetic",
  label: "climbs the slope that all cells share",
  weight({ spec: { objective, roles, versus }, isWide, clarity, cells }) {
    if (objective.goal === "target" || roles.length > MOST_ROLES) return 0;
    // With one cell there is nothing to share, and CMA-ES does better unless a run says little more than who won.
    if (cells === 1) return objective.kind === "win" || versus ? 6 : 0;
    return isWide ? 0.1 : 0.6 + 4 * (1 - clarity) ** 2;
  },
  schema: stateSchema,

  start: (spec, startOf) => ({
    roles: spec.roles.map((role) => newRole(startOf(role))),
    widths: axesOf(spec).map(() => WIDTH.first),
    surface: surfaceSchema(axesOf(spec).length, spec.roles.length).parse({}),
    latest: cellsOf(spec).map(() => []),
    waiting: [],
  }),

  ask(state, search) {
    const cell = search.anyCell();
    return mirrored(search, cell, state.roles[cell.role]?.centre ?? [], widthsOf(state, search.spec));
  },

  tell(state, search, results) {
    // A switch or an option is either taken or not, so it has a slope from 0 to 1 and no curvature.
    const isOption = axesOf(search.spec).map(({ gene }) => gene.options !== undefined);
    const pairs = results.flatMap((result) => {
      const { cell, tag, value } = result;
      const [role, latest] = [state.roles[cell.role], state.latest[cell.index]];
      if (!role || !latest) return [];
      followWhereabouts(role.seen, result);
      if (tag === NOMINEE) return [];
      const score = value === null ? FAILED : rankAmong(latest, fitnessOf(cell.goal, value));
      if (value !== null && latest.push(fitnessOf(cell.goal, value)) > YARDSTICK) latest.shift();
      const point = result.point.map((at, axis) => (isOption[axis] ? Math.round(at) : at));
      const pair = pairUp(state.waiting, { ...result, point }, score);
      if (!pair) return [];
      return {
        ...pair,
        role: cell.role,
        centre: role.seen.point.map((at, axis) => (isOption[axis] ? 0.5 : at)),
      };
    });
    if (pairs.length === 0) return;
    addPairs(state.surface, pairs);
    advance(state, search, pairs);
    for (const cell of search.cells) adoptBetterLeader(state, cell);
  },

  recommend(state, search, cell) {
    const [{ surface, roles, latest }, { spec }] = [state, search];
    if (surface.pairs < WARM_UP * latest.length) return undefined;
    const [centres, widths] = [roles.map(({ settled }) => settled), widthsOf(state, spec)];
    const top = within(widths, centres[cell.role] ?? [], topsOf(surface, centres)[cell.role] ?? []);
    const held = toPoint(spec, fromPoint(spec, inCell(state, search, cell, top, widths)));
    // Rounding a switch or a choice may have moved it out again, so the other genes make up for that.
    const fine = axesOf(spec).map(({ gene }, axis) => (gene.options ? 0 : (widths[axis] ?? 0)));
    return inCell(state, search, cell, held, fine);
  },
};

/** A switch, a choice or an int keeps a least width, or it might stay wrong for good (as in Hamano et al., 2022). */
function widthsOf({ widths }: State, spec: Spec): number[] {
  return leastSteps(spec).map((least, axis) => Math.max(least, widths[axis] ?? 0));
}

/** The point nearest to `to` that lies within `limits` of `from`, and in the unit cube. */
function within(limits: Vector, from: Vector, to: Vector): number[] {
  return from.map((at, axis) => {
    const limit = limits[axis] ?? 0;
    return clampUnit(clampTo({ min: at - limit, max: at + limit }, to[axis] ?? 0));
  });
}

/** The nearest point that should play the cell, where wide axes are the cheapest to move. */
function inCell(
  { roles, surface }: State,
  search: Search,
  cell: Cell,
  point: number[],
  widths: Vector,
): number[] {
  const seen = roles[cell.role]?.seen ?? newWhereabouts(point);
  const freedoms = widths.map((width) => (width / WIDTH.first) ** 2);
  return project(point, cellBounds(search, cell, seen, hitSlopesOf(surface, cell.role)), freedoms);
}

/** A result's rank among others, as a normal score: a scale that all cells share, and that one huge penalty cannot bend. */
function rankAmong(others: number[], fitness: number): number {
  const blur = 0.1 * (quantile(others, 0.75) - quantile(others, 0.25));
  const leads = others.map((other) =>
    blur > 0 ? Math.tanh((fitness - other) / blur) : Math.sign(fitness - other),
  );
  const below = (1 + sum(leads) / (others.length + 1)) / 2;
  return Math.log(below / (1 - below)) / 1.7;
}

/** Takes one step, from however many pairs have finished. */
function advance(state: State, search: Search, pairs: (Pair & { role: number })[]): void {
  const [{ surface, roles }, { spec, cells, model }] = [state, search];
  const widths = widthsOf(state, spec);
  const generations = pairs.length / widths.length;
  // Pairs that were all drawn around one centre say less and less once they outnumber the genes.
  const gain = GAIN.first / Math.sqrt(GAIN.delay + surface.pairs / widths.length) / (1 + generations);
  const shifts = widths.map(
    (width, axis) =>
      (width * Math.hypot(...model.measures.map(({ fit }) => fit[axis + 1] ?? 0))) / REACH.bins,
  );
  // Along an axis that moves the measures, the top may lie in another cell.
  const free = widths.map((width, axis) => width * Math.max(0, 1 - (shifts[axis] ?? 0)));
  const centres = roles.map(({ centre }) => centre);
  const tops = topsOf(surface, centres);
  for (const [index, role] of roles.entries()) {
    const cell = cells[index * spec.skills.length];
    if (!cell) continue;
    const pulled = blend(
      role.centre,
      within(free, role.centre, tops[index] ?? []),
      1 - Math.exp(-PULL * generations),
    );
    const climbed = pairs
      .reduce((point, { twins: [first, second], step, role: own }) => {
        const share = 1 + GAIN.own * (Number(own === index) - 1 / roles.length);
        return addScaled(point, step, gain * share * (first.score - second.score) * Math.SQRT1_2);
      }, pulled)
      .map(clampUnit);
    const inside = within(widths, climbed, inCell(state, search, cell, climbed, widths));
    role.centre = rounded(blend(climbed, inside, 1 - Math.exp(-generations)), 5);
    role.settled = rounded(
      blend(role.settled, role.centre, 1 - Math.exp(-pairs.length / (SETTLING * surface.pairs))),
      5,
    );
  }

  // Closer in, children would show little but noise. Further out, they would show little about the centre.
  const { total, shown } = lossesAt(surface, state.widths);
  state.widths = state.widths.map((width, axis) => {
    const excess = Math.max(
      (shifts[axis] ?? 0) ** 2,
      (shown[axis] ?? 0) / REACH.axisLoss,
      total / REACH.loss,
    );
    const change = clampTo({ min: 1 / WIDTH.most, max: WIDTH.most }, excess);
    return clampTo(WIDTH, width / change ** (WIDTH.rate * Math.min(3, generations)));
  });
}

/** When a leader far from the centre is clearly better than the role's children, whoever found it, the role goes on from there. */
function adoptBetterLeader(
  { roles, latest, surface, widths }: State,
  { leader, goal, role, index }: Cell,
): void {
  const [children = [], centre = []] = [latest[index], roles[role]?.centre];
  if (!leader || leader.samples < 3 || children.length < YARDSTICK) return;
  const { mean, m2 } = aggregateOf(children);
  if (fitnessOf(goal, leader.value) - 2 * leader.error <= mean + 1.5 * Math.sqrt(m2 / YARDSTICK)) return;
  const away = addScaled(leader.point, centre, -1).map((gap, axis) => gap / (widths[axis] ?? 1));
  if (Math.hypot(...away) < Math.sqrt(away.length)) return;
  roles[role] = newRole(leader.point);
  surface.roles[role] = newSums(centre.length);
  latest[index] = [];
}
