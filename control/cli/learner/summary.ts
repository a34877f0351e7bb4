import { counted } from "../../model/wording.ts";
import { ApiError } from "../../protocol/errors.ts";
import { lines } from "../terminal/output.ts";
import type { Progress, Summary } from "./learner.ts";

export function progressLine({
  runs,
  question_runs,
  cells,
  cells_filled,
  failed,
  waiting,
}: Progress): string {
  const troubles = `${failed > 0 ? `, ${failed} failed` : ""}${waiting > 200 ? `, ${waiting} waiting` : ""}`;
  const asked = question_runs > 0 ? ` (${question_runs.toLocaleString("en")} for questions)` : "";
  return `${counted(runs, "run")}${asked}, ${cells_filled}/${cells} cells${troubles}`;
}

/** Says what becomes of the results that could not be posted, if there are any. */
export function unpostedError({ waiting, lost, spool }: Summary): ApiError | undefined {
  if (waiting === 0) return undefined;
  const fate =
    lost > 0
      ? `${lost} could not be written to ${spool} either, and ${lost === 1 ? "is" : "are"} lost.`
      : `The next learner posts them from ${spool}.`;
  return new ApiError("unavailable", `${counted(waiting, "result")} could not be posted. ${fate}`);
}

export function summaryText(summary: Summary, isDryRun: boolean): string {
  const { runs, seconds, utilisation, utilisation_overall } = summary;
  const listed = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .map(([what, count]) => (count > 0 ? `, ${count.toLocaleString("en")} ${what}` : ""))
      .join("");
  const percent = (share: number | null): string => `${(100 * (share ?? 0)).toFixed(1)}%`;
  const others = listed({
    "known to the Worker already": summary.duplicates,
    "overtaken by a new epoch": summary.stale,
    rejected: summary.rejected,
    "still on disk": summary.waiting - summary.lost,
    lost: summary.lost,
  });
  return lines(
    `Flew ${counted(runs, "run")} in ${seconds.toFixed(1)} s${listed({ "for questions": summary.question_runs, capped: summary.capped, "more failed": summary.failed })}.`,
    isDryRun
      ? "A dry run: nothing was claimed or posted."
      : `Posted ${summary.posted.toLocaleString("en")}${others}. ${counted(summary.promotions, "promotion")}; ${summary.cells_filled} of ${summary.cells} cells filled in epoch ${summary.epoch}.`,
    utilisation !== null &&
      `Slot utilisation: ${percent(utilisation)} (${percent(utilisation_overall)} with the wait for the last run).`,
  );
}
