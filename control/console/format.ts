import type { Spec } from "../src/core/wire/spec.ts";
import { amount } from "../src/core/wording.ts";

export const NONE = "–";

export function figure(value: number | null | undefined): string {
  return value === null || value === undefined ? NONE : amount(value).replace("-", "−");
}

export function inUnit({ objective }: Spec, value: number | null | undefined): string {
  return typeof value === "number" ? `${figure(value)}\u00a0${objective.unit}`.trim() : NONE;
}

export function signed(value: number): string {
  return value > 0 ? `+${figure(value)}` : figure(value);
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1).replace("-", "−")}%`;
}

export function whole(count: number): string {
  return count.toLocaleString("en");
}

/** A gene's value, with all its digits. */
export function geneValue(value: number): string {
  return String(value).replace("-", "−");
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
const HALF_A_DAY = 12 * 3600_000;

export function moment(ms: number): string {
  const date = new Date(ms);
  // An imported file may hold a time that no calendar has.
  if (Number.isNaN(date.getTime())) return NONE;
  return (Math.abs(Date.now() - ms) < HALF_A_DAY ? CLOCK : CALENDAR).format(date);
}
