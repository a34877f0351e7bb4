/** What is each knob or gene worth? This is restricted play (Jaffe et al., 2012): change one thing, and measure who suffers. */
import type { Question } from "../question.ts";
import { budgetOf, nextRound } from "./plan.ts";
import { type WorthReport, worthReportOf } from "./report.ts";
import type { Setup } from "./setup.ts";
import { studyOf } from "./study.ts";

export function worth(setup: Setup): Question<WorthReport> {
  const budget = budgetOf(setup, setup.relearning !== undefined);
  return {
    mostRuns: budget.all,
    plannedRuns: budget.all,
    ask: (outcomes) => nextRound(setup, studyOf(setup, outcomes), budget, outcomes.length),
    report: (outcomes, interrupted) =>
      worthReportOf(setup, studyOf(setup, outcomes), budget, { runs: outcomes.length, interrupted }),
  };
}
