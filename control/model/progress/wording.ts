/** How the command and the console speak of the learning curve. */

import type { ProgressAnswer } from "../../protocol/progress.ts";
import type { Spec } from "../../protocol/spec.ts";
import { signOf } from "../objective.ts";
import { counted } from "../wording.ts";

export function describeCurve({ label, unit, goal = "max" }: Spec["objective"]): string {
  const measured = `${label}${unit && ` (${unit})`}`;
  const what =
    goal === "target" ? `distance of the verified ${measured} from its target` : `verified ${measured}`;
  return `The elites' mean ${what}, with a 95% interval. ${goal === "max" ? "Higher" : "Lower"} is better.`;
}

/** It sets the latest point of the curve against the one at half as many runs. Means over different cells do not compare. */
export function describeTrend(objective: Spec["objective"], { plateau, points }: ProgressAnswer): string {
  if (plateau) return "The search has levelled off: its second half gained next to nothing.";
  const now = points.at(-1);
  const then = points.findLast(({ runs }) => runs <= (now?.runs ?? 0) / 2);
  const [lower, higher] = signOf(objective) > 0 ? [then, now] : [now, then];
  return now && then?.filled === now.filled && (higher?.low ?? -Infinity) > (lower?.high ?? Infinity)
    ? `The bots are better than they were ${counted(now.runs - then.runs, "run")} ago, so more runs may pay.`
    : "The bots may still be improving, so more runs may pay.";
}

const LEAST_SHOWN = 0.03;

/** Nothing, until a job has been claimed. */
export function describeEmitters({ emitters }: ProgressAnswer): string | undefined {
  const shares = emitters
    .filter(({ share }) => share >= LEAST_SHOWN)
    .map(({ name, label, share }) => `${name} (${label}) ${Math.round(100 * share)}%`);
  return shares.length > 0 ? `New bots come from these emitters: ${shares.join(", ")}.` : undefined;
}
