/** One bot's runs in two conditions, side by side on the same seeds. */

import { splitCell } from "../model/cell.ts";
import { causeOf } from "../model/findings/crash-cause.ts";
import type { Goal } from "../model/objective.ts";
import { failsOften } from "../model/promotion.ts";
import type { Spec } from "../protocol/spec.ts";
import type { Played } from "./question.ts";
import { gainOf, type Member } from "./statistics/effect.ts";
import { average, LEAST_SAMPLES, shownSign, weightedSum } from "./statistics/estimate.ts";
import { ALPHA } from "./statistics/looks.ts";
import { Pairs } from "./statistics/pairs.ts";

type Ended = (Partial<Played> & { value: number }) | { error: string };

export interface Comparison<Run = Ended> extends Member {
  /** The turns on which both have ended. */
  ended: { turn: number; before: Run; after: Run }[];
  /** The seeds that both finish are then no fair sample, and there is no verdict. */
  failsOften: boolean;
}

/** The runs are by turn, and may have gaps. */
export function comparisonOf<Run extends Ended>(goal: Goal, first: Run[], second: Run[]): Comparison<Run> {
  const ended: Comparison<Run>["ended"] = [];
  const values: [number, number][] = [];
  second.forEach((after, turn) => {
    const before = first[turn];
    if (before) ended.push({ turn, before, after });
    if (before && "value" in before && "value" in after) values.push([before.value, after.value]);
  });
  return {
    goal,
    scores: new Pairs(values, goal.is_win),
    ended,
    failsOften: failsOften({ failed: ended.length - values.length, played: values.length }),
  };
}

/** Whether two runs ended alike. Of the metrics only those named count, since one such as the time that a run took always differs. */
export function areAlike(a: Ended, b: Ended, metrics: string[] = []): boolean {
  if ("error" in a || "error" in b)
    return "error" in a && "error" in b && causeOf(a.error) === causeOf(b.error);
  const textOf = (run: Partial<Played>): string =>
    JSON.stringify([
      run.value,
      run.capped,
      run.role,
      run.gold,
      run.measures,
      metrics.map((name) => run.metrics?.[name]),
    ]);
  return textOf(a) === textOf(b);
}

/** So many have failed that more runs would be wasted. */
export function isHopeless({ failsOften, ended, scores }: Comparison): boolean {
  return failsOften && ended.length - scores.count >= LEAST_SAMPLES;
}

/** What replaces these fields of an effect whose runs fail often. */
export const NO_VERDICT = {
  low: null,
  high: null,
  before_interval: null,
  after_interval: null,
  relative: null,
  verdict: "unsure",
} as const;

/**
 * 1 if adapted bots are shown to win back over half of what the old ones lost, -1 if they are shown not to, and else 0.
 * The two share their runs before the change, so taking them as unrelated errs on the side of doubt.
 */
export function winsBack(adapted: Member[], old: Member[]): number {
  const beyondHalf = weightedSum([
    [1, average(adapted.map(gainOf))],
    [-0.5, average(old.map(gainOf))],
  ]);
  return shownSign(beyondHalf, ALPHA);
}

/** The bots of each skill, or of each role, that has any. */
export function groupsOf<Bot extends { cell: string }>(spec: Spec, part: "skill" | "role", bots: Bot[]) {
  return spec[`${part}s`]
    .map((name) => ({ name, members: bots.filter(({ cell }) => splitCell(cell)[part] === name) }))
    .filter(({ members }) => members.length > 0);
}
