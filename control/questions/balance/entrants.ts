/** The bots of a patch report, each with its seeds and the runs that it has played on them. */

import { cellsOf, splitCell } from "../../model/cell.ts";
import { type Goal, goalOf } from "../../model/objective.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { comparisonOf, type Comparison as Paired } from "../comparison.ts";
import { against, fieldAt, rivalsOf } from "../field.ts";
import { type Bot, defaultBots, FIRST_SEED, type Outcome, successorIn, type Trial } from "../question.ts";
import { heldKey, type Run, runOf, type Setup } from "./setup.ts";

/** Each bot has seeds of its own, so that its luck is unrelated to the others', and together they see more of the game. */
const SEEDS_FOR_EACH_BOT = 2_000_000;
/** The contest's seeds are not the report's, or a successor would be reported on the luck for which it was chosen. */
const CONTEST_OFFSET = SEEDS_FOR_EACH_BOT / 2;

/**
 * `before` and `after` are the bot in each build, and `relearned` is its successor in the patched build, all on the same seeds.
 * `holder` and `challenger` are the bot and its successor in their contest in the patched build.
 */
export type Arm = "before" | "after" | "relearned" | "holder" | "challenger";

export interface Entrant {
  kind: "elite" | "default";
  bot: Bot;
  goal: Goal;
  firstSeed: number;
  /** Another genome that relearning found for its cell. In a field it may be the same one, which has new rivals to meet. */
  successor?: Bot;
  /** In a field, whom it meets, and whom its successor does. */
  rivals?: Record<"before" | "relearned", Bot[]>;
  /** By turn, with gaps where a round was cut short. */
  runs: Record<Arm, Run[]>;
  /** An earlier report's runs, which can stand in for `before`. */
  held: Run[];
}

export function entrantsOf(setup: Setup, outcomes: readonly Outcome[]): Entrant[] {
  const { spec, elites, relearning, held, field } = setup;
  const successorOf = (bot: Bot): Bot => successorIn(relearning?.successors, bot);
  const adapted = elites.map(successorOf);
  const byPlace = new Map<number, Entrant>();
  const enter = (kind: Entrant["kind"], bot: Bot, place: number, successor?: Bot): unknown =>
    byPlace.set(place, {
      kind,
      bot,
      goal: goalOf(spec.objective, bot.cell),
      firstSeed: FIRST_SEED.balance + place * SEEDS_FOR_EACH_BOT,
      successor: !field && successor?.genome_hash === bot.genome_hash ? undefined : successor,
      rivals: field
        ? {
            // The default genome is no part of the field, and meets all of it.
            before: kind === "elite" ? rivalsOf(elites, bot) : fieldAt(elites, bot.cell),
            relearned: rivalsOf(adapted, bot),
          }
        : undefined,
      runs: { before: [], after: [], relearned: [], holder: [], challenger: [] },
      held: held?.get(heldKey(kind, bot.cell)) ?? [],
    });
  const cells = cellsOf(spec);
  for (const bot of elites) enter("elite", bot, cells.indexOf(bot.cell), relearning && successorOf(bot));
  for (const bot of defaultBots(setup))
    enter("default", bot, LIMITS.cells + spec.skills.indexOf(splitCell(bot.cell).skill));

  for (const outcome of outcomes) {
    const { arm, seed } = outcome.trial;
    const runs: Record<string, Run[]> =
      byPlace.get(Math.floor((seed - FIRST_SEED.balance) / SEEDS_FOR_EACH_BOT))?.runs ?? {};
    const inArm = runs[arm];
    if (inArm) inArm[(seed - FIRST_SEED.balance) % CONTEST_OFFSET] = runOf(outcome);
  }
  return [...byPlace.values()];
}

export function trialOf({ bot, successor = bot, firstSeed, rivals }: Entrant, arm: Arm, turn: number): Trial {
  return against(rivals?.[arm === "relearned" ? arm : "before"], {
    arm,
    bot: arm === "relearned" || arm === "challenger" ? successor : bot,
    build: arm === "before" ? "before" : "after",
    seed: firstSeed + turn + (arm === "holder" || arm === "challenger" ? CONTEST_OFFSET : 0),
  });
}

/** Two arms of one bot, side by side. */
export type Comparison = Paired<Run>;

export function compare({ goal, runs }: Entrant, first: Arm = "before", second: Arm = "after"): Comparison {
  return comparisonOf(goal, runs[first], runs[second]);
}
