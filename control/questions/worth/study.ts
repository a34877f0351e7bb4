/** Which runs each setting is measured by, and those that have been played. */

import { sum } from "../../model/math/vector.ts";
import { goalOf } from "../../model/objective.ts";
import type { GeneValue } from "../../protocol/genome.ts";
import type { Relearning } from "../balance/setup.ts";
import { areAlike, type Comparison, comparisonOf } from "../comparison.ts";
import { against, rivalsOf } from "../field.ts";
import { type Bot, FIRST_SEED, type Outcome, successorIn, type Trial } from "../question.ts";
import { type Condition, conditionOf, isGene, type Setting, type Setup, usualValue } from "./setup.ts";

/** Each bot has seeds of its own, and plays the same ones under every setting. */
const SEEDS_FOR_EACH_BOT = 1_000_000;

type Run = Outcome["result"];

/** The runs of one condition, by turn. Settings that need the same condition share them. */
export interface Series extends Condition {
  /** In a field, each set of adapted bots has an arm of its own, since one bot's runs against two such sets are not the same. */
  arm: string;
  rivals?: Bot[];
  firstSeed: number;
  runs: Run[];
}

export interface Compared extends Comparison<Run> {
  cell: string;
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

export function trialOf({ arm, bot, knobs, rivals, firstSeed }: Series, turn: number): Trial {
  return against(rivals, { arm, bot, build: "evaluator", ...(knobs && { knobs }), seed: firstSeed + turn });
}

const ARM = "worth";

export function studyOf(setup: Setup, outcomes: readonly Outcome[]): Study {
  const { spec, elites, settings, relearning, field } = setup;
  const successorOf = (bot: Bot, learned?: Relearning): Bot => {
    const { genome, genome_hash } = successorIn(learned?.successors, bot);
    return { cell: bot.cell, name: bot.name, genome, genome_hash };
  };
  const bots = elites.map((bot) => successorOf(bot, relearning));
  const fields = new Map(field ? [[ARM, bots]] : []);
  // A gene is taken from one bot at a time, so its field stays as it is. A knob changes the game for all.
  const arms = settings.map(({ subject, relearning }, index) => {
    if (!field || !relearning || isGene(subject)) return ARM;
    const arm = ARM + String(index).replace(/\d/g, (digit) => "abcdefghij".charAt(Number(digit)));
    fields.set(
      arm,
      bots.map((bot) => successorOf(bot, relearning)),
    );
    return arm;
  });

  const all = new Map<string, Series[]>();
  const seriesOf = (place: number, { bot, knobs, arm = ARM }: Condition): Series => {
    const key = arm + bot.genome_hash + (knobs ? JSON.stringify(knobs) : "");
    const [byPlace, players] = [all.get(key) ?? [], fields.get(arm)];
    if (byPlace.length === 0) all.set(key, byPlace);
    const firstSeed = FIRST_SEED.worth + place * SEEDS_FOR_EACH_BOT;
    byPlace[place] ??= { arm, bot, knobs, rivals: players && rivalsOf(players, bot), firstSeed, runs: [] };
    return byPlace[place];
  };
  for (const { trial, result } of outcomes) {
    const offset = trial.seed - FIRST_SEED.worth;
    seriesOf(Math.floor(offset / SEEDS_FOR_EACH_BOT), trial).runs[offset % SEEDS_FOR_EACH_BOT] = result;
  }

  const tried = settings.map((setting, index): Tried => {
    const compare = (conditions: (bot: Bot, successor: Bot) => [Condition, Condition]): Compared[] =>
      bots.map((bot, place) => {
        const [first, second] = conditions(bot, successorOf(bot, setting.relearning));
        const [before, after] = [seriesOf(place, first), seriesOf(place, second)];
        const { cell } = bot;
        return {
          ...comparisonOf(goalOf(spec.objective, cell), before.runs, after.runs),
          cell,
          before,
          after,
        };
      });
    const under = (bot: Bot, value = setting.value): Condition =>
      conditionOf(spec, bot, { ...setting, value });
    const adapted = (bot: Bot, value?: GeneValue): Condition => ({ ...under(bot, value), arm: arms[index] });
    const main = compare((bot, successor) => [{ bot }, adapted(successor)]);
    if (!setting.relearning) return { ...setting, main, unadapted: main, adapted: main };
    return {
      ...setting,
      main,
      unadapted: compare((bot) => [{ bot }, under(bot)]),
      adapted: compare((bot, successor) => [
        adapted(successor, usualValue(setting.subject, bot)),
        adapted(successor),
      ]),
    };
  });
  return { unchanged: bots.map((bot, place) => seriesOf(place, { bot })), tried };
}

/** How many runs with the setting ended just as those on the same seeds without it. It is 0 once any has not. */
export function runsAlike({ unadapted, adapted }: Tried): number {
  const changed = [...new Set([...unadapted, ...adapted])].filter(({ before, after }) => before !== after);
  const isAlike = changed.every(({ ended }) => ended.every(({ before, after }) => areAlike(before, after)));
  return isAlike ? sum(changed.map(({ scores }) => scores.count)) : 0;
}
