/** What did a patch do, and may it ship? */
import type { Question } from "../question.ts";
import { entrantsOf } from "./entrants.ts";
import { judge } from "./judging.ts";
import { budgetOf, contestRound, nextRound } from "./plan.ts";
import { type PatchReport, patchReportOf } from "./report.ts";
import { replaysOf, takeHeldRuns } from "./reuse.ts";
import type { Setup } from "./setup.ts";

export function balance(setup: Setup): Question<PatchReport> {
  const budget = budgetOf(setup, entrantsOf(setup, []));

  return {
    mostRuns: budget.all,
    plannedRuns: budget.all,
    /** Replays of the held runs come first, then the looks at both builds, and last the contests of the relearned bots. */
    ask(outcomes) {
      const entrants = entrantsOf(setup, outcomes);
      const replays = replaysOf(entrants, budget.evenSeeds);
      if (replays.length > 0) return replays;
      takeHeldRuns(entrants, budget.evenSeeds);
      const round = nextRound(setup, judge(setup, entrants, true), budget);
      const trials = round.length > 0 ? round : contestRound(entrants, budget);
      const { knobs } = setup;
      return knobs ? trials.map((trial) => (trial.build === "after" ? { ...trial, knobs } : trial)) : trials;
    },
    report(outcomes, isInterrupted) {
      const entrants = entrantsOf(setup, outcomes);
      const reuse = takeHeldRuns(entrants, budget.evenSeeds);
      const judgement = judge(setup, entrants);
      return patchReportOf(setup, { judgement, reuse, budget, runs: outcomes.length, isInterrupted });
    },
  };
}
