/**
 * Which runs `worth` plays next. With ample runs every setting gets as many. Otherwise half of the runs are spread evenly, and
 * the rest go, a few settings at a time, to those that look most like a change and are not yet plainly one.
 */
import { sum } from "../../model/math/vector.ts";
import { groupsOf, isHopeless } from "../comparison.ts";
import { MOST_RUNS, type Trial } from "../question.ts";
import { gainOf, PAIRS_FOR_SAME } from "../statistics/effect.ts";
import { average, LEAST_SAMPLES } from "../statistics/estimate.ts";
import { nextLook } from "../statistics/looks.ts";
import { type Setup, settingsOf } from "./setup.ts";
import { type Compared, runsAlike, type Series, type Study, type Tried, trialOf } from "./study.ts";

export const USUAL_RUNS_FOR_EACH_SETTING = 1000;
/** Where the seed controls nothing, so many pairs show a change of a fifth of one run's standard deviation. */
const AMPLE_PAIRS = 700;
const EVEN_SHARE = 0.5;
const FOCUS = { settings: 4, growth: 1.7 };
/** A change of so many standard errors is a verdict whatever its luck. */
const PLAIN = 6;
/** The most values between a number's ends. Its curve gets fewer where the runs would be spread too thinly. */
const INNER_VALUES = 3;

type Asked = Pick<Setup, "elites" | "settings" | "mostRuns">;

export type Budget = ReturnType<typeof budgetOf>;

export function budgetOf({ elites, settings, mostRuns }: Asked, relearns: boolean) {
  const runsInTurn = elites.length * (1 + settings.length * (relearns ? 3 : 1));
  const leastTurns = Math.max(2, Math.ceil(LEAST_SAMPLES / elites.length));
  const usualTurns = Math.ceil(USUAL_RUNS_FOR_EACH_SETTING / elites.length);
  const all = mostRuns ?? Math.min(MOST_RUNS, usualTurns * runsInTurn);
  const isTight = (all / runsInTurn) * elites.length < AMPLE_PAIRS;
  const mostTurns = mostRuns ?? usualTurns;
  const evenTurns = isTight ? Math.max(leastTurns, Math.floor((EVEN_SHARE * all) / runsInTurn)) : mostTurns;
  return {
    /** Enough for an interval on each setting. */
    least: leastTurns * runsInTurn,
    all,
    isTight,
    /** The seeds that each bot plays under every setting, and the most that it plays under any. */
    evenTurns,
    mostTurns,
  };
}

/** Relearning pays for each value anew, so it gets none between the ends. */
export function affordableSettings(
  subjects: Parameters<typeof settingsOf>[0],
  { elites, mostRuns }: Omit<Asked, "settings">,
  relearns: boolean,
): Setup["settings"] {
  for (let inner = relearns ? 0 : INNER_VALUES; ; inner--) {
    const settings = settingsOf(subjects, elites, inner);
    if (inner === 0 || !budgetOf({ elites, settings, mostRuns }, relearns).isTight) return settings;
  }
}

/** Whether a bot fails too often under a setting to play on. One that has finished no run need not fail a dozen times itself. */
export function isGivenUp(compared: Compared, all: Compared[]): boolean {
  const failed = sum(all.map(({ ended, scores }) => ended.length - scores.count));
  return (
    isHopeless(compared) || (compared.failsOften && compared.scores.count === 0 && failed >= LEAST_SAMPLES)
  );
}

/** How many standard errors the change lies from zero. A skill or a style counts for one less, since there are many. */
function promiseOf({ spec }: Setup, { main }: Tried): number {
  const errors = (members: Compared[]): number => {
    const { mean, variance, step } = average(members.filter(({ scores }) => scores.count > 1).map(gainOf));
    return Math.abs(mean) / Math.sqrt(variance + step ** 2) || 0;
  };
  const groups = [...groupsOf(spec, "skill", main), ...groupsOf(spec, "role", main)];
  return Math.max(errors(main), ...groups.map(({ members }) => errors(members) - 1));
}

export function nextRound(setup: Setup, { unchanged, tried }: Study, budget: Budget, spent: number): Trial[] {
  // The unchanged game plays first and alone, so that a value which crashes it is not taken for a broken evaluator.
  if (spent === 0) return unchanged.map((series) => trialOf(series, 0));
  const bots = unchanged.length;
  const open = tried.flatMap((each) => {
    const playing = [...new Set([each.main, each.unadapted, each.adapted])].flatMap((all) =>
      all.filter((compared) => !isGivenUp(compared, all)),
    );
    const turns = Math.min(...playing.map(({ ended }) => ended.length));
    if (turns >= budget.mostTurns || runsAlike(each) >= PAIRS_FOR_SAME) return [];
    return { each, turns, series: playing.flatMap(({ before, after }) => [before, after]) };
  });

  const goals = new Map<Series, number>();
  const aim = (series: Series[], turns: number): void => {
    for (const one of series) goals.set(one, Math.max(turns, goals.get(one) ?? 0));
  };
  const behind = open.filter(({ turns }) => turns < budget.evenTurns);
  for (const { series, turns } of behind)
    aim(series, Math.min(budget.evenTurns, Math.max(2, Math.ceil(nextLook(turns * bots, 2) / bots))));
  if (behind.length === 0) {
    const ranked = open.map((setting) => {
      const promise = promiseOf(setup, setting.each);
      const isSettled = promise > PLAIN || setting.turns * bots >= AMPLE_PAIRS;
      return { ...setting, rank: isSettled ? -setting.turns : promise };
    });
    // With very many settings, a round takes more of them, so that the rounds stay few.
    const count = Math.max(FOCUS.settings, Math.ceil(open.length / 10));
    for (const { series, turns } of ranked.sort((a, b) => b.rank - a.rank).slice(0, count))
      aim(series, Math.min(budget.mostTurns, Math.ceil(turns * FOCUS.growth)));
  }
  return trialsToward(goals, budget.all - spent);
}

/**
 * They are chosen seed by seed, so that a round which the cap cuts short treats the settings alike. They are played value by value,
 * since the game is restarted between one and the next.
 */
function trialsToward(goals: Map<Series, number>, left: number): Trial[] {
  const byKnobs = new Map<string, Trial[]>();
  let waiting = [...goals].filter(([{ runs }, goal]) => runs.length < goal);
  for (let turn = Math.min(...waiting.map(([{ runs }]) => runs.length)); waiting.length > 0; turn++) {
    const due = waiting.filter(([{ runs }]) => runs.length <= turn);
    left -= due.length;
    if (left < 0) break;
    for (const [series] of due) {
      const key = JSON.stringify(series.knobs ?? {});
      const alike = byKnobs.get(key) ?? [];
      alike.push(trialOf(series, turn));
      byKnobs.set(key, alike);
    }
    waiting = waiting.filter(([, goal]) => turn + 1 < goal);
  }
  return [...byKnobs.values()].flat();
}
