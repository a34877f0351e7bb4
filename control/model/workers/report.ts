import type { WorkerReport } from "../../protocol/fleet.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Spec } from "../../protocol/spec.ts";
import { isLogScaled } from "../objective.ts";
import type { Roster } from "./roster.ts";
import { differenceOf, findSkews, LEAST_COMPARISONS, ratioOf } from "./skew.ts";
import { NO_TALLY } from "./tally.ts";

export function reportWorkers(spec: Spec, { workers, comparisons }: Roster): WorkerReport[] {
  const findings = findSkews(comparisons.records);
  const reports = [...workers.values()].map((attendance): WorkerReport => {
    const { flagged = false, tally = NO_TALLY } = findings.get(attendance.worker) ?? {};
    const isTested = tally.comparisons >= LEAST_COMPARISONS;
    return {
      ...attendance,
      flagged,
      skew: flagged ? (tally.lead > 0 ? "high" : "low") : null,
      comparisons: tally.comparisons,
      ratio: isTested && isLogScaled(spec) ? ratioOf(tally) : null,
      difference: isTested ? differenceOf(tally) : null,
    };
  });
  return reports
    .sort(
      (a, b) =>
        Number(b.flagged) - Number(a.flagged) || b.samples - a.samples || (a.worker < b.worker ? -1 : 1),
    )
    .slice(0, LIMITS.workers);
}
