/** Which runs each setting is measured by, and those that have been played. */
import { splitCell } from "../../model/cell.ts";
import { sum } from "../../model/math/vector.ts";
import { goalOf } from "../../model/objective.ts";
import { SEED_RANGE } from "../../protocol/jobs.ts";
import type { Relearning } from "../balance/setup.ts";
import { type Comparison, comparisonOf } from "../comparison.ts";
import type { Bot, Outcome, Trial } from "../question.ts";
import { type Condition, conditionOf, type Setting, type Setup, usualValue } from "./setup.ts";

/** Beyond the seeds of `balance`, and short of those of `tune`. */
const FIRST_SEED = SEED_RANGE + 1_100_000_000;
/** Each bot has seeds of its own, and plays the same ones under every setting. */
const SEEDS_FOR_EACH_BOT = 1_000_000;

type Run = Outcome["result"];

/** The runs of one condition, by turn. Settings that need the same condition share them. */
export interface Series extends Condition {
  firstSeed: number;
  runs: Run[];
}

export interface Compared extends Comparison<Run> {
  before: Series;
  after: Series;
}

/** Each list has one comparison for each bot. Without relearning the three are the same. */
export interface Tried extends Setting {
  /** The bot that adapted to the setting, against the unchanged bot in the unchanged game. */
  main: Compared[];
  /** The unchanged bot, without the setting and with it. */
  unadapted: Compared[];
  /** The bot that adapted, without the setting and with it. */
  adapted: Compared[];
}

export interface Study {
  unchanged: Series[];
  tried: Tried[];
}

export function trialOf({ bot, knobs, firstSeed }: Series, turn: number): Trial {
  return { arm: "worth", bot, build: "evaluator", ...(knobs && { knobs }), seed: firstSeed + turn };
}

export function studyOf({ spec, elites, settings, relearning }: Setup, outcomes: readonly Outcome[]): Study {
  const all = new Map<string, Series[]>();
  const seriesOf = (place: number, { bot, knobs }: Condition): Series => {
    const key = knobs ? bot.genome_hash + JSON.stringify(knobs) : bot.genome_hash;
    const byPlace = all.get(key) ?? [];
    if (byPlace.length === 0) all.set(key, byPlace);
    byPlace[place] ??= { bot, knobs, firstSeed: FIRST_SEED + place * SEEDS_FOR_EACH_BOT, runs: [] };
    return byPlace[place];
  };
  for (const { trial, result } of outcomes) {
    const offset = trial.seed - FIRST_SEED;
    seriesOf(Math.floor(offset / SEEDS_FOR_EACH_BOT), trial).runs[offset % SEEDS_FOR_EACH_BOT] = result;
  }

  const successorOf = (bot: Bot, learned?: Relearning): Bot => {
    const { genome, genome_hash } = learned?.successors.find(({ cell }) => cell === bot.cell) ?? bot;
    return { cell: bot.cell, name: bot.name, genome, genome_hash };
  };
  const bots = elites.map((bot) => successorOf(bot, relearning));
  const tried = settings.map((setting): Tried => {
    const compare = (conditions: (bot: Bot, successor: Bot) => [Condition, Condition]): Compared[] =>
      bots.map((bot, place) => {
        const [first, second] = conditions(bot, successorOf(bot, setting.relearning));
        const [before, after] = [seriesOf(place, first), seriesOf(place, second)];
        return { ...comparisonOf(goalOf(spec.objective, bot.cell), before.runs, after.runs), before, after };
      });
    const under = (bot: Bot, value = setting.value): Condition =>
      conditionOf(spec, bot, { ...setting, value });
    const main = compare((bot, successor) => [{ bot }, under(successor)]);
    if (!setting.relearning) return { ...setting, main, unadapted: main, adapted: main };
    return {
      ...setting,
      main,
      unadapted: compare((bot) => [{ bot }, under(bot)]),
      adapted: compare((bot, successor) => [
        under(successor, usualValue(setting.subject, bot)),
        under(successor),
      ]),
    };
  });
  return { unchanged: bots.map((bot, place) => seriesOf(place, { bot })), tried };
}

/** How many runs with the setting ended just as their twins without it. It is 0 once any has not. */
export function runsAlike({ unadapted, adapted }: Tried): number {
  const changed = [...new Set([...unadapted, ...adapted])].filter(({ before, after }) => before !== after);
  // Metrics are left out, since one such as the time that a run took always differs.
  const textOf = (run: Run): string => ("error" in run ? "" : JSON.stringify({ ...run, metrics: undefined }));
  const isAlike = changed.every(({ ended }) =>
    ended.every(({ before, after }) => textOf(before) === textOf(after)),
  );
  return isAlike ? sum(changed.map(({ scores }) => scores.count)) : 0;
}

/** The bots of each skill, or of each role, that has any. */
export function groupsOf(
  { spec }: Setup,
  part: "skill" | "role",
  all: Compared[],
): { name: string; members: Compared[] }[] {
  return (part === "skill" ? spec.skills : spec.roles)
    .map((name) => ({ name, members: all.filter(({ before }) => splitCell(before.bot.cell)[part] === name) }))
    .filter(({ members }) => members.length > 0);
}
