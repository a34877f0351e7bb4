/** How the command and the console both write figures. A win rate is in percent, and an interval is one of 95%. */
import type { Elite } from "../protocol/personas.ts";
import type { Scale } from "../protocol/spec.ts";

type Ends = Record<"low" | "high", number | null>;

/** A sentence names no more cells or skills than this. */
export const MOST_NAMED = 5;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** One decimal, or three digits for a game whose scores are small. */
export function amount(value: number): string {
  return Math.abs(value) >= 10 || value === 0 ? value.toFixed(1) : value.toPrecision(3);
}

/** As "a, b and c", or with more than `most` as "a, b and 5 more". */
export function listed(items: string[], most = Infinity): string {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

export function sizeOf(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export function durationText(ms: number): string {
  const minutes = Math.ceil(ms / 60_000);
  if (minutes <= 1) return "a minute";
  return minutes < 120 ? `${minutes} minutes` : `${(minutes / 60).toFixed(1)} hours`;
}

export const NONE = "–";

/** Whole numbers, but for the small ones, which would all read as 0 or 1, and those of a narrow interval. It drops the sign. */
export function hundredths(share: number, isNarrow = false): string {
  const size = Math.abs(100 * share);
  return String(Number(size.toFixed(size < 0.05 ? 2 : size < 0.95 || isNarrow ? 1 : 0)));
}

export function percentText(share: number): string {
  return `${share < 0 ? "−" : ""}${hundredths(share)}%`;
}

export function scoreText({ kind }: Pick<Scale, "kind">, score: number | null): string {
  return score === null ? NONE : kind === "win" ? percentText(score) : amount(score).replace("-", "−");
}

export function scoreInUnit(scale: Scale, score: number | null): string {
  return `${scoreText(scale, score)} ${score === null || scale.kind === "win" ? "" : scale.unit}`.trim();
}

/** One run's result, which in a game of wins is a word. */
export function runText(scale: Scale, value: number): string {
  return (scale.kind === "win" && ["loss", "draw", "win"][2 * value]) || scoreInUnit(scale, value);
}

/** Such as "301.0 to 336.0". It is empty without an interval. */
export function rangeText(scale: Scale, { low, high }: Ends): string {
  return low === null || high === null ? "" : `${scoreText(scale, low)} to ${scoreText(scale, high)}`;
}

/** Such as "318.0 s (301.0 to 336.0)". */
export function estimateText(scale: Scale, score: number | null, ends: Ends): string {
  const range = rangeText(scale, ends);
  return `${scoreInUnit(scale, score)}${range && ` (${range})`}`;
}

export function verifiedText(scale: Scale, elite?: Elite): string {
  if (!elite) return "empty";
  const { verified_s, verified_low: low, verified_high: high } = elite;
  return verified_s === null ? "no audit yet" : estimateText(scale, verified_s, { low, high });
}

/** A difference between scores, such as "+12.0 s" or "+12 points". */
export function gainSize(scale: Scale, diff: number): string {
  return `${signedScore(scale, diff)} ${scale.kind === "win" ? "points" : scale.unit}`.trim();
}

export function gainRange(scale: Scale, { low, high }: Ends): string {
  return low === null || high === null ? "" : `${signedScore(scale, low)} to ${signedScore(scale, high)}`;
}

/** Such as "+12 points (+3 to +21)". */
export function gainText(scale: Scale, gain: Ends & { diff: number }): string {
  const range = gainRange(scale, gain);
  return `${gainSize(scale, gain.diff)}${range && ` (${range})`}`;
}

/** Between the elites that two archives have in one cell. */
export function gapText(scale: Scale, { score_s: diff, noise }: Record<"score_s" | "noise", number>): string {
  return gainText(scale, { diff, low: diff - noise, high: diff + noise });
}

export function lapsedPinText({ cell }: { cell: string }): string {
  return `The pin for ${cell} ended with its epoch. Pin the bot again if a device should still play it.`;
}

export const GAP_NOTE =
  "Intervals are of 95%, and a verdict also allows for how many cells are compared. Each elite won its cell partly by luck.";

function signedScore(scale: Scale, diff: number): string {
  return `${diff > 0 ? "+" : ""}${scoreText(scale, diff).replace("%", "")}`;
}
