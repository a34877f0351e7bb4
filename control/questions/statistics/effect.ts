/** What a change to the game does to one bot, or to the mean of several. Each bot must have played seeds of its own. */
import type { Interval } from "../../model/math/intervals.ts";
import { clampTo, sum } from "../../model/math/vector.ts";
import type { Goal } from "../../model/objective.ts";
import type { Verdict } from "../../protocol/sheet.ts";
import type { Spec } from "../../protocol/spec.ts";
import { average, type Estimate, intervalOf, shownSign } from "./estimate.ts";
import type { Pairs } from "./pairs.ts";

export interface Change {
  diff: number;
  /** Null while there are too few pairs. */
  low: number | null;
  high: number | null;
}

export interface Effect extends Change {
  before: number | null;
  after: number | null;
  verdict: Verdict;
  before_interval: Interval | null;
  after_interval: Interval | null;
  /** The change as a share of `before`, where that means something. */
  relative: (Interval & { diff: number }) | null;
  /** With targets: how far a bot's mean lies from its own, on average. */
  off_target?: { before: number; after: number };
  pairs: number;
  /** The change that still counts as the same. */
  tolerance: number;
}

export interface Member {
  goal: Goal;
  scores: Pairs;
}

export interface Standard {
  objective: Spec["objective"];
  /** The chance that an interval may miss. */
  alpha: number;
  /** The chance that may be spent on calling this one better or worse. A report shares its 5% among many. */
  claimAlpha: number;
  /** Without it, a change counts as none within a tenth of one run's standard deviation. */
  tolerance?: number;
  /** Leaves out `relative`, which takes most of the time and decides nothing. */
  isBrief?: boolean;
}

const USUAL_TOLERANCE = 0.1;

/** An event that touches one run in n stays unseen for 4n pairs less than one time in fifty. */
const PAIRS_TO_SEE = 4;
/** No method sees an event that has not happened. So `same` waits until one that touches 1 run in 50 would have shown itself. */
export const PAIRS_FOR_SAME = 50 * PAIRS_TO_SEE;

/** So many pairs would have shown an event that touches one run in this many. */
export function rarestSeen(pairs: number): number {
  return Math.floor(pairs / PAIRS_TO_SEE);
}

export function effectOf(members: Member[], standard: Standard): Effect {
  const { objective, alpha } = standard;
  const pooled = (side: "before" | "after" | "change"): Estimate =>
    average(members.map(({ scores }) => scores[side]));
  const [before, after, change] = [pooled("before"), pooled("after"), pooled("change")];
  const span = objective.max - objective.min;
  const interval = within({ min: -span, max: span }, intervalOf(change, alpha));
  const isPlayed = change.samples > 0;
  const runVariance = sum(members.map(({ scores }) => scores.runVariance)) / (members.length || 1);
  const tolerance = standard.tolerance ?? USUAL_TOLERANCE * Math.sqrt(runVariance);

  // With targets, one bot may rise toward its own while another falls toward its own, and their mean would not show it.
  const mayCancel = members.length > 1 && objective.goal === "target";
  const isSame =
    interval !== null &&
    Math.max(-interval.low, interval.high) <= tolerance &&
    members.every(({ scores }) => members.length * scores.count >= PAIRS_FOR_SAME) &&
    (!mayCancel ||
      members.every((member) => effectOf([member], { ...standard, isBrief: true }).verdict === "same"));
  const gain = shownSign(average(members.map(gainOf)), standard.claimAlpha);
  const offTarget = (side: "before" | "after"): number =>
    sum(members.map(({ goal, scores }) => Math.abs(scores[side].mean - (goal.target ?? 0)))) / members.length;

  return {
    before: isPlayed ? before.mean : null,
    after: isPlayed ? after.mean : null,
    diff: change.mean,
    low: interval?.low ?? null,
    high: interval?.high ?? null,
    verdict: isSame ? "same" : gain > 0 ? "better" : gain < 0 ? "worse" : "unsure",
    before_interval: within(objective, intervalOf(before, alpha)),
    after_interval: within(objective, intervalOf(after, alpha)),
    relative:
      !standard.isBrief && objective.min >= 0 && objective.kind !== "win"
        ? relativeOf(members, before, after, alpha)
        : null,
    ...(objective.goal === "target" &&
      isPlayed && { off_target: { before: offTarget("before"), after: offTarget("after") } }),
    pairs: change.samples,
    tolerance,
  };
}

/**
 * Above zero where the second side is the better one. With a target it is the fall in the squared distance from that target,
 * which tells nearer from farther wherever the two sides lie. Its error is the delta method's.
 */
export function gainOf({ goal: { sign, target }, scores }: Member): Estimate {
  if (target === null) return sign > 0 ? scores.change : scores.contrast(1, -1);
  const { before, after } = scores;
  const [from, to] = [before.mean - target, after.mean - target];
  return {
    ...scores.contrast(2 * from, -2 * to),
    mean: from ** 2 - before.variance - (to ** 2 - after.variance),
  };
}

/** Each step shrinks the error of a bound by the relative width of `before`'s interval, which is under a half. */
const RATIO_STEPS = 8;

/** Fieller's interval: the ratios r for which after − r × before is not shown to differ from zero. */
function relativeOf(members: Member[], before: Estimate, after: Estimate, alpha: number): Effect["relative"] {
  const base = intervalOf(before, alpha);
  if (!base || base.high - base.low >= before.mean) return null;
  const ratio = after.mean / before.mean;
  const bound = (side: keyof Interval): number => {
    let tried = ratio;
    for (let step = 0; step < RATIO_STEPS; step++) {
      const rest = average(members.map(({ scores }) => scores.contrast(-tried, 1)));
      tried += (intervalOf(rest, alpha)?.[side] ?? 0) / before.mean;
    }
    return Math.max(0, tried) - 1;
  };
  return { diff: ratio - 1, low: bound("low"), high: bound("high") };
}

export function within(range: { min: number; max: number }, interval: Interval | null): Interval | null {
  return interval && { low: clampTo(range, interval.low), high: clampTo(range, interval.high) };
}

export function isChanged({ verdict }: Pick<Effect, "verdict">): boolean {
  return verdict === "better" || verdict === "worse";
}

/** Whether the whole interval lies further than `limit` from zero. */
export function exceeds({ low, high }: Change, limit: number): boolean {
  return low !== null && high !== null && (low > limit || high < -limit);
}

/** How far the interval reaches from the change, on its longer side. */
export function marginOf({ diff, low, high }: Change): number {
  return Math.max(diff - (low ?? -Infinity), (high ?? Infinity) - diff);
}
