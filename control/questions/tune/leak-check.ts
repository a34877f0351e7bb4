/**
 * `tune`'s search draws new knobs all the time, so its runs share processes. That misleads it if the game keeps a knob from an earlier
 * run, or reads its knobs only once. So when the processes have had some use, a few runs are played in them, and twice more in fresh
 * ones. If the used ones give other results, the search begins again with a fresh process for each run.
 */
import { seededRandom } from "../../model/math/random.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { areAlike } from "../comparison.ts";
import type { Outcome, Question, Trial } from "../question.ts";
import { type Dial, knobsAt } from "./dials.ts";
import { someExtremes } from "./screening.ts";

export const CHECKED_SEEDS = 24;
const ARMS = ["used", "fresh", "again"];
const CHECK_RUNS = ARMS.length * CHECKED_SEEDS;
/** A search that would spend more of its runs on the check than this shares no process. */
const MOST_SHARE = 0.1;

export interface Search<Report> {
  dials: Dial[];
  metrics: string[];
  mostRuns: number;
  /** Set if an earlier pass has found a leak. */
  leakedSeeds?: number;
  /** One run, on a seed that the search does not use. */
  trialsOf(turn: number, knobs: Knobs): Trial[];
  /** The search, less the runs that are spent here. */
  without(spent: number): Question<Report>;
}

/**
 * On how many seeds the used process alone gave another result, or nothing if chance may explain that. A game that is not quite
 * repeatable has its fresh runs disagree twice as often as that.
 */
export function leakedSeedsIn(outcomes: readonly Outcome[], metrics: string[] = []): number | undefined {
  const [used, fresh, again] = ARMS.map(
    (arm) =>
      new Map(outcomes.flatMap(({ trial, result }) => (trial.arm === arm ? [[trial.seed, result]] : []))),
  );
  let [leaked, unsteady] = [0, 0];
  for (const [seed, result] of used ?? []) {
    const [first, second] = [fresh?.get(seed), again?.get(seed)];
    if (!first || !second) return undefined;
    if (!areAlike(first, second, metrics)) unsteady++;
    else if (!areAlike(first, result, metrics)) leaked++;
  }
  return leaked >= 3 + 2 * unsteady ? leaked : undefined;
}

export function checkedForLeaks<Report extends { runs: number; leaked_seeds?: number }>(
  search: Search<Report>,
): Question<Report> {
  const { dials, metrics, mostRuns, trialsOf, without } = search;
  const canCheck = CHECK_RUNS <= MOST_SHARE * mostRuns;
  const checks = (arm: string): Trial[] =>
    Array.from({ length: CHECKED_SEEDS }, (_, turn) => {
      const random = seededRandom("leak check", turn);
      const setting = someExtremes(dials, random, random.pick(dials));
      return trialsOf(turn, knobsAt(dials, setting));
    })
      .flat()
      .map((trial) => ({
        ...trial,
        arm,
        ...(arm === "used" ? { shares_process: true } : { restart: true }),
      }));

  const stateOf = (outcomes: readonly Outcome[]) => {
    const leaked = search.leakedSeeds ?? leakedSeedsIn(outcomes, metrics);
    const own = outcomes.filter(({ trial }) => !ARMS.includes(trial.arm) && (!leaked || trial.restart));
    const spent = outcomes.length - own.length;
    return { leaked, own, spent, question: without(leaked || !canCheck ? spent : CHECK_RUNS) };
  };

  return {
    ...without(0),
    ask(outcomes) {
      const { leaked, own, spent, question } = stateOf(outcomes);
      if (leaked) return question.ask(own).map((trial) => ({ ...trial, restart: true }));
      if (!canCheck) return question.ask(own).map(({ shares_process, ...trial }) => trial);
      // A round of their own, since a fresh process takes the place of a slot's used one.
      if (spent === CHECKED_SEEDS) return [...checks("fresh"), ...checks("again")];
      if (spent === 0 && own.some(({ trial }) => trial.arm === "centre")) return checks("used");
      const round = question.ask(own);
      // Where every knob looked ignored, no search follows the probes.
      return spent === 0 && round.some((trial) => !trial.shares_process) ? checks("used") : round;
    },
    report(outcomes, isInterrupted) {
      const { leaked, own, spent, question } = stateOf(outcomes);
      const report = question.report(own, isInterrupted);
      return { ...report, runs: report.runs + spent, leaked_seeds: leaked };
    },
  };
}
