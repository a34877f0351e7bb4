import { amount, listed, NONE, runText, scoreInUnit } from "../../model/wording.ts";
import type { Spec, SpecAnswer } from "../../protocol/spec.ts";

export { NONE };

export function figure(value: number | null | undefined): string {
  return value === null || value === undefined ? NONE : amount(value).replace("-", "−");
}

const BRIEF = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** For a cell. From `from` up it keeps three digits, as in 342 or 1.41M. */
export function briefFigure(value: number, from: number): string {
  return Math.abs(value) < from ? figure(value) : BRIEF.format(value).replace("-", "−");
}

/** A longer unit is a word, which may go on the next line. */
const SYMBOL_LENGTH = 3;

export function inUnit({ objective }: Spec, value: number | null): string {
  const text = scoreInUnit(objective, value);
  return objective.unit.length > SYMBOL_LENGTH ? text : unbroken(text);
}

/** One run's result. */
export function resultText(spec: Spec, value: number): string {
  return spec.objective.kind === "win" ? runText(spec.objective, value) : inUnit(spec, value);
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1).replace("-", "−")}%`;
}

export function whole(count: number): string {
  return count.toLocaleString("en");
}

/** No line breaks within it. */
export function unbroken(text: string): string {
  return text.replaceAll(" ", "\u00a0");
}

export function shortHash(hash: string): string {
  return hash.slice(0, 8);
}

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const CALENDAR = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
  hourCycle: "h23",
});

export function moment(ms: number | null): string {
  const date = new Date(ms ?? Number.NaN);
  // An imported file may hold a time that no calendar has.
  if (Number.isNaN(date.getTime())) return NONE;
  return (date.toDateString() === new Date().toDateString() ? CLOCK : CALENDAR).format(date);
}

/** It follows other facts on one line, and is blank for an epoch that takes results from any build. */
export function acceptedText({ builds, patch_ids }: Pick<SpecAnswer, "builds" | "patch_ids">): string {
  const only = (noun: string, names: string[]): string =>
    names.length > 0 ? ` · only ${noun} ${listed(names, 4)}` : "";
  const patches = patch_ids.map((name) => name || "none");
  return only("build", builds) + only("patch", patches);
}
