/** The evolution strategy as an emitter. */

import { z } from "zod";
import { axesOf, leastSteps } from "../../model/genes/gene-space.ts";
import { Count, Figure, listOf, Size } from "../../model/math/stored.ts";
import type { Emitter } from "./emitter.ts";
import { homingSchema, newHoming } from "./homing.ts";
import {
  adaptWidth,
  advance,
  centreOf,
  mirroredChildren,
  newStrategy,
  recentre,
  type Strategy,
} from "./strategy.ts";
import { type Pair, pairUp, Single } from "./twins.ts";

/** A step from fewer pairs would be mostly noise. */
const MIN_PAIRS = 6;

interface GaussianState {
  strategy: Strategy;
  singles: Single[];
  /** Pairs that are too few for a step yet. */
  pairs: Pair[];
}

export const gaussian: Emitter<GaussianState> = {
  suits: ({ objective }) => objective.goal !== "target",
  isMain: true,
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
        homing: homingSchema(spec, roles).optional(),
      }),
      singles: z.array(Single),
      pairs: z.array(
        z.strictObject({
          seed: Count,
          role: Count.lt(roles),
          plus: Figure,
          minus: Figure,
          roleSlope: Figure,
          offsets: z.tuple([z.array(Figure), z.array(Figure)]).optional(),
        }),
      ),
    });
  },

  start: (spec, startOf) => ({
    strategy: newStrategy(
      spec.roles.map((role) => startOf(role)),
      newHoming(spec, spec.roles.length),
    ),
    singles: [],
    pairs: [],
  }),

  ask({ strategy }, { spec, role, elite }, seed) {
    const [plus, minus] = mirroredChildren(strategy, role, seed, leastSteps(spec));
    return [
      { purpose: "plus", point: plus, seed, parent: elite },
      { purpose: "minus", point: minus, seed, parent: elite },
    ];
  },

  nominate({ strategy }, source, { role, elite }) {
    const { settled, recent } = centreOf(strategy, role);
    return { point: source === "settled" ? settled : recent, parent: elite };
  },

  tell(state, { spec, results, centreLead }) {
    state.pairs.push(
      ...results.flatMap((child) => pairUp(state, child, child.purpose === "plus", child.advantage) ?? []),
    );
    if (state.pairs.length < MIN_PAIRS) return;
    advance(state.strategy, state.pairs, leastSteps(spec));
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
