import type { WorkerReport, WorkersAnswer } from "../../protocol/fleet.ts";
import type { Scale } from "../../protocol/spec.ts";
import { counted, gainText } from "../wording.ts";

/** How a worker's results stand against the others': a ratio where there is one, and else a difference. */
export function skewText(scale: Scale, { ratio, difference }: WorkerReport): string | undefined {
  if (ratio) return `${ratio.times.toFixed(2)}× (${ratio.low.toFixed(2)} to ${ratio.high.toFixed(2)})`;
  return difference ? gainText(scale, difference) : undefined;
}

export function isAllExcluded({ samples, excluded_samples }: WorkerReport): boolean {
  return samples > 0 && excluded_samples === samples;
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
