import { checkCell } from "../core/cell.ts";
import { ApiError, invalid, quote } from "../core/errors.ts";
import { type AdmittedGenome, admitGenome } from "../core/posted-genome.ts";
import { checkBetween } from "../core/spec.ts";
import type { Result } from "../core/wire/results.ts";
import type { Head } from "./head.ts";

/**
 * Checks a result against the epoch, and gives its genome. It must be complete: `INSERT OR IGNORE`
 * would pass a bad row off as a duplicate.
 */
export function admitResult(head: Head, result: Result): AdmittedGenome {
  const { spec } = head;
  checkEpoch(head, result.epoch, "epoch");
  checkBuild(head, result);
  checkCell(spec, result.cell, "cell");
  if (result.target_cell !== undefined) checkCell(spec, result.target_cell, "target_cell");
  if (!spec.finders.includes(result.finder)) {
    throw invalid("finder", `must be one of ${spec.finders.join(", ")} (got ${quote(result.finder)})`);
  }
  checkBetween(spec.objective, result.survival_s, "survival_s");
  return admitGenome(spec, result.genome);
}

export function checkEpoch({ epoch }: Head, given: number, field: string): void {
  if (given === epoch) return;
  const message = `${field} is ${given}, but the archive is at epoch ${epoch}. Read the archive again.`;
  throw new ApiError("stale_epoch", message, { field, epoch });
}

/** Without this, a device on last week's build would learn the new epoch's number and pollute it. */
export function checkBuild(head: Head, given: { build?: string; patch_id?: string }): void {
  for (const [field, accepted] of [
    ["build", head.builds],
    ["patch_id", head.patchIds],
  ] as const) {
    const value = given[field] ?? "";
    if (accepted.length === 0 || accepted.includes(value)) continue;
    const latest = accepted.slice(-10).map(quote).join(", ");
    const message = `${field} ${quote(value)} is not accepted in epoch ${head.epoch}, which takes ${latest}.`;
    throw new ApiError("stale_build", message, { field, epoch: head.epoch });
  }
}
