/** The evolution strategy as an emitter. Twins may finish in different claims, so it pairs them up here. */

import { z } from "zod";
import { axesOf } from "../../model/genes/gene-space.ts";
import { Count, Figure, listOf, Size } from "../../model/math/stored.ts";
import type { ChildResult, Emitter } from "./emitter.ts";
import {
  adaptWidth,
  advance,
  centreOf,
  mirroredChildren,
  newStrategy,
  type Pair,
  recentre,
  type Strategy,
} from "./strategy.ts";

/** A step from fewer pairs would be mostly noise. */
const MIN_PAIRS = 6;
/** A child that has waited while so many others came has lost its twin, or is too stale to learn from. */
const MAX_SINGLES = 500;

interface GaussianState {
  strategy: Strategy;
  /** Children whose twin has not finished. `result` is the child's advantage, and `hit` whether it played its cell. */
  singles: { seed: number; result: number; hit: boolean }[];
  /** Pairs that are too few for a step yet. */
  pairs: Pair[];
}

export const gaussian: Emitter<GaussianState> = {
  children: { plus: "", minus: "" },
  sources: {
    settled: { label: "ENTRY of the strategy's settled centre", handicap: 0 },
    recent: { label: "ENTRY of the strategy's recent centre", handicap: 0.1 },
  },

  schema(spec) {
    const [axes, roles] = [axesOf(spec).length, spec.roles.length];
    const Point = listOf(Figure, axes);
    return z.strictObject({
      strategy: z.strictObject({
        centre: Point,
        roles: listOf(z.strictObject({ offset: Point, recent: Point, settled: Point }), roles),
        shape: listOf(Point, axes),
        width: Size,
        gain: Size,
        path: Point,
        pairs: Count,
      }),
      singles: z.array(z.strictObject({ seed: Count, result: Figure, hit: z.boolean() })),
      pairs: z.array(
        z.strictObject({
          seed: Count,
          role: Count.lt(roles),
          plus: Figure,
          minus: Figure,
          roleSlope: Figure,
        }),
      ),
    });
  },

  start: (starts) => ({ strategy: newStrategy(starts), singles: [], pairs: [] }),

  ask({ strategy }, { role, elite }, seed) {
    const [plus, minus] = mirroredChildren(strategy, role, seed);
    return [
      { purpose: "plus", point: plus, seed, parent: elite },
      { purpose: "minus", point: minus, seed, parent: elite },
    ];
  },

  nominate({ strategy }, source, { role, elite }) {
    const { settled, recent } = centreOf(strategy, role);
    return { point: source === "settled" ? settled : recent, parent: elite };
  },

  tell(state, { results, centreLead }) {
    for (const result of results) pairUp(state, result);
    if (state.pairs.length < MIN_PAIRS) return;
    advance(state.strategy, state.pairs);
    if (centreLead !== undefined) adaptWidth(state.strategy, centreLead, state.pairs.length);
    state.pairs = [];
  },

  adopt: ({ strategy }, role, point) => recentre(strategy, role, point),

  experience: ({ strategy }) => 2 * strategy.pairs,

  compact(state) {
    const rounded = (point: number[]): number[] => point.map((value) => Math.round(value * 1e7) / 1e7);
    const roles = state.strategy.roles.map(({ offset, recent, settled }) => ({
      offset: rounded(offset),
      recent: rounded(recent),
      settled: rounded(settled),
    }));
    return { ...state, strategy: { ...state.strategy, roles } };
  },
};

function pairUp(
  state: GaussianState,
  { seed, purpose, role, advantage, playedItsCell, roleWeight }: ChildResult,
): void {
  const own = { seed, result: advantage, hit: playedItsCell };
  const twin = state.singles.find((single) => single.seed === seed);
  state.singles = twin
    ? state.singles.filter((single) => single !== twin)
    : [...state.singles, own].slice(-MAX_SINGLES);
  if (!twin) return;
  const [plus, minus] = purpose === "plus" ? [own, twin] : [twin, own];
  const roleSlope = roleWeight * (Number(plus.hit) - Number(minus.hit));
  state.pairs.push({ seed, role, plus: plus.result, minus: minus.result, roleSlope });
}
