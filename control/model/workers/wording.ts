import type { WorkerReport, WorkersAnswer } from "../../protocol/fleet.ts";
import { amount, counted } from "../wording.ts";

/** How a worker's results stand against the others': a ratio where there is one, and else a difference. */
export function skewText({ ratio, difference }: WorkerReport): string | undefined {
  if (ratio) return `${ratio.times.toFixed(2)}× (${ratio.low.toFixed(2)} to ${ratio.high.toFixed(2)})`;
  if (!difference) return undefined;
  const { diff, low, high } = difference;
  return `${diff > 0 ? "+" : ""}${amount(diff)} (${amount(low)} to ${amount(high)})`;
}

/** What the list leaves out, in sentences. */
export function omissionsOf({ uncompared_samples, unlisted_samples }: WorkersAnswer): string[] {
  const counts = {
    "The next calibration will compare": uncompared_samples,
    "No listed worker is named in": unlisted_samples,
  };
  return Object.entries(counts).flatMap(([text, count]) =>
    count > 0 ? `${text} ${counted(count, "sample")}.` : [],
  );
}
