/** How every question's report writes scores and changes: wins in percent, and a change as a share where that means something. */
import { amount, gainText, hundredths, listed, NONE, scoreText } from "../model/wording.ts";
import type { Spec } from "../protocol/spec.ts";
import type { SheetColumn } from "./sheet.ts";
import type { Change, Effect } from "./statistics/effect.ts";

type Objective = Pick<Spec["objective"], "kind" | "label" | "unit" | "targets">;

export function scoreName({ kind, label }: Objective): string {
  return kind === "win" ? "win rate" : `mean ${label}`;
}

/** Such as "The mean survival in s". */
export function measuredText(objective: Objective): string {
  return `The ${scoreName(objective)}${objective.kind === "win" || !objective.unit ? "" : ` in ${objective.unit}`}`;
}

/** A size that the user gave, such as a limit. */
export function limitText({ kind, unit }: Objective, limit: number): string {
  return kind === "win" ? `${Number((100 * limit).toPrecision(12))} points` : `${limit} ${unit}`.trim();
}

type Sized = Change & Partial<Pick<Effect, "relative">>;

/** The figures of a change as a sentence gives them, and what follows the first. */
function figuresOf({ kind, unit }: Objective, change: Sized): [Change, (size: number) => string, string] {
  const { low, high } = change.relative ?? change;
  const inHundredths = (share: number): string => hundredths(share, (high ?? 1) - (low ?? 0) < 0.03);
  if (change.relative) return [change.relative, inHundredths, "%"];
  if (kind === "win") return [change, inHundredths, " points"];
  return [change, (size) => amount(Math.abs(size)), unit && ` ${unit}`];
}

/** Such as "+2% (−3 to +7)". */
export function changeText(objective: Objective, change: Sized): string {
  const [{ diff, low, high }, size, unit] = figuresOf(objective, change);
  const signed = (value: number): string => `${value > 0 ? "+" : value < 0 ? "−" : ""}${size(value)}`;
  return `${signed(diff)}${unit}${low === null || high === null ? "" : ` (${signed(low)} to ${signed(high)})`}`;
}

/** Whether the interval that a sentence would give leaves out zero. */
export function hasDirection(change: Sized): boolean {
  const { low, high } = change.relative ?? change;
  return (low ?? 0) * (high ?? 0) > 0;
}

/** Such as "10% (6 to 14)", for a change that has a direction. */
export function sizeText(objective: Objective, change: Sized): string {
  const [{ diff, low, high }, size, unit] = figuresOf(objective, change);
  const ends = (diff > 0 ? [low, high] : [high, low]).map((end) => size(end ?? 0));
  return `${size(diff)}${unit} (${ends.join(" to ")})`;
}

/** Such as "falls by 10% (6 to 14)". */
export function movesText(objective: Objective, change: Sized): string {
  return hasDirection(change)
    ? `${change.diff > 0 ? "rises" : "falls"} by ${sizeText(objective, change)}`
    : `changes by ${changeText(objective, change)}`;
}

/** Such as "from 2 to 20 points". */
export function offTargetText(
  { kind, unit }: Objective,
  { before, after }: Record<"before" | "after", number>,
): string {
  const [from, to] = [before, after].map((size) => (kind === "win" ? hundredths(size) : amount(size)));
  return `from ${from} to ${to} ${kind === "win" ? "points" : unit}`.trim();
}

export function ignoredText(names: string[], field: "knobs" | "genome"): string {
  const them = names.length > 1 ? "them" : "it";
  return `No run changed with ${listed(names)}. The game likely ignores ${them}, or these bots never meet ${them}. Check that the evaluator reads the same name from the job's ${field}.`;
}

export function targetFacts(objective: Objective): string[] {
  const targets = Object.entries(objective.targets ?? {}).map(
    ([skill, target]) => `${scoreText(objective, target)} at ${skill}`,
  );
  return targets.length > 0 ? [`The bots aim for a ${scoreName(objective)} of ${listed(targets)}.`] : [];
}

export function effectColumns(objective: Objective): SheetColumn<Effect>[] {
  const side = (mean: number | null, interval: Effect["before_interval"]): string =>
    `${scoreText(objective, mean)}${interval ? ` (${[interval.low, interval.high].map((end) => scoreText(objective, end)).join(" to ")})` : ""}`;
  return [
    ["Before", ({ before, before_interval }) => side(before, before_interval), "number"],
    ["After", ({ after, after_interval }) => side(after, after_interval), "number"],
    ["Change", (effect) => (effect.pairs > 0 ? gainText(objective, effect) : NONE), "number"],
    ["In percent", (effect) => (effect.relative ? changeText(objective, effect) : ""), "number"],
    // With targets, the verdict does not follow from the side of zero on which the change lies.
    objective.targets
      ? [
          "Off target",
          ({ off_target }) => (off_target ? offTargetText(objective, off_target) : NONE),
          "number",
        ]
      : ["Against zero", ({ diff, low, high, verdict }) => ({ bar: { diff, low, high, verdict } }), "wide"],
    ["Verdict", ({ verdict }) => ({ verdict })],
    ["Seeds", ({ pairs }) => pairs.toLocaleString("en"), "number"],
  ];
}
