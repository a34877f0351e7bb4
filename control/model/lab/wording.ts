/** What the command and the console both say of the lab. */
import type { CellComparison, Comparison } from "../../protocol/compare.ts";
import { counted, listed, MOST_NAMED } from "../wording.ts";

export function comparisonHeadline({ a, b, identical, cells, statistics, spec, judge }: Comparison): string {
  if (identical) return `${a} and ${b} are identical in elites, statistics, spec and judge.`;
  const unlike = cells.flatMap(({ same, cell }) => (same ? [] : cell));
  const differing = [
    unlike.length > 0 && `${counted(unlike.length, "cell")} (${listed(unlike, MOST_NAMED)})`,
    statistics.differing > 0 && counted(statistics.differing, "run record"),
    !spec.same && "the spec",
    !judge.same && "the judge",
  ].filter((part) => part !== false);
  return `${a} and ${b} differ in ${listed(differing)}.`;
}

export function runRecordsText({ statistics }: Comparison): string {
  return `A run record sums up one genome's runs, or its audits, in one cell. Records that differ, or that only one archive has: ${statistics.differing.toLocaleString("en")}.`;
}

/** Of a cell that is not the same in both. */
export function differenceText({ a, b }: CellComparison): string {
  return a?.genome_hash === b?.genome_hash ? "its bot's runs" : "who holds it";
}

/** It is empty if no experiment starts from the snapshot. */
export function dependantsText(
  snapshot: number,
  experiments: { id: number; name?: string | null; snapshot_id: number }[],
): string {
  const names = experiments.flatMap(({ id, name, snapshot_id }) =>
    snapshot_id === snapshot ? `“${name ?? `Experiment ${id}`}”` : [],
  );
  return names.length > 0 ? `Without it, ${listed(names)} can no longer be run. Results so far stay.` : "";
}
