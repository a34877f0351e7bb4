/**
 * Whether a build may ship. It passes only what has been shown: that every bot is `same`, and that the patch brought no failures.
 * Needing every bot to pass is an intersection–union test, so the number of bots takes no correction.
 */
import { sum } from "../../model/math/vector.ts";
import { counted } from "../../model/wording.ts";
import { changeText, limitText } from "../effect-wording.ts";
import { MOST_RUNS } from "../question.ts";
import { exceeds, marginOf, PAIRS_FOR_SAME, rarestSeen } from "../statistics/effect.ts";
import { nextLook } from "../statistics/looks.ts";
import { type Failure, type FailureRise, riseSentence } from "./failures.ts";
import type { Judged, Judgement } from "./judging.ts";
import { armsOf, type Budget, playingBots } from "./plan.ts";
import type { Setup } from "./setup.ts";

/** The runs that settle a bot if its change stays as it looks settle it only half the time. This many times as many mostly do. */
const SAFETY = 3;

/** How many more seeds should put a bot's interval on one side of the limit. Nothing, if it is there, or the bot has no verdict. */
function seedsToSettle({ effect, ended, scores, failsOften }: Judged, limit: number): number | undefined {
  if (effect.verdict === "same" || exceeds(effect, limit) || failsOften) return undefined;
  // A bot is often unsure only because luck has put it near the limit, so its true change is taken to lie a standard error further off.
  const room = Math.min(limit, Math.abs(limit - Math.abs(effect.diff)) + marginOf(effect) / 2);
  const pairs = effect.low === null ? 0 : scores.count * (marginOf(effect) / room) ** 2;
  const seedsForEachPair = ended.length / scores.count || 1;
  const wanted = Math.min(MOST_RUNS, seedsForEachPair * Math.max(PAIRS_FOR_SAME, SAFETY * pairs || 0));
  let seeds = nextLook(ended.length);
  while (seeds < wanted) seeds = nextLook(seeds);
  return seeds - ended.length;
}

export function runsToSettle(bot: Judged, limit: number): number | null {
  const seeds = seedsToSettle(bot, limit);
  return seeds === undefined ? null : armsOf(bot).length * seeds;
}

interface Evidence {
  judgement: Judgement;
  budget: Budget;
  failures: Failure[];
  rises: FailureRise[];
  isInterrupted: boolean;
  knobsChangedNothing: boolean;
}

export type Gate = ReturnType<typeof gateOf>;

export function gateOf(
  setup: Setup,
  limit: number,
  { judgement, budget, failures, rises, isInterrupted, knobsChangedNothing }: Evidence,
) {
  const { objective } = setup.spec;
  const { bots } = judgement;
  const nameOf = ({ kind, bot }: Judged): string =>
    kind === "elite" ? `${bot.name} (${bot.cell})` : bot.name;
  const found = ({ effect: { diff, low, high } }: Judged): string =>
    changeText(objective, { diff, low, high });
  const unsure = (bot: Judged): string[] => {
    const runs = runsToSettle(bot, limit);
    if (runs === null) return [];
    const sofar =
      marginOf(bot.effect) + Math.abs(bot.effect.diff) <= limit || bot.effect.low === null
        ? `it has finished ${bot.scores.count} of the ${PAIRS_FOR_SAME} seeds that a pass takes`
        : `it changed by ${found(bot)}, and the limit is ${limitText(objective, limit)}`;
    return [
      `${nameOf(bot)} is not shown to be within the limit: ${sofar}. About ${counted(runs, "more run")} of it should settle that.`,
    ];
  };
  const shown = [
    ...(isInterrupted ? ["It was interrupted."] : []),
    ...(knobsChangedNothing ? ["The knobs changed no run, so the patch may not have been played."] : []),
    ...failures
      .filter(({ is_new }) => is_new)
      .map(
        ({ count, message }) =>
          `A new kind of failure ended ${counted(count, "run")} of the patched build: ${message}`,
      ),
    ...rises.map(riseSentence),
    ...bots
      .filter(({ effect }) => exceeds(effect, limit))
      .map(
        (bot) =>
          `${nameOf(bot)} changed by ${found(bot)}, which is more than ${limitText(objective, limit)}.`,
      ),
    ...bots
      .filter(({ failsOften }) => failsOften)
      .map((bot) => `${nameOf(bot)} has no verdict, since more than a fifth of its seeds failed.`),
  ];
  const reasons = [...shown, ...bots.flatMap(unsure)];

  // Other bots may play along with the unsure ones.
  const most = Math.max(0, ...bots.map((bot) => seedsToSettle(bot, limit) ?? 0));
  const spent = sum(bots.map((bot) => armsOf(bot).length * bot.ended.length));
  const more = most * sum(playingBots(setup, judgement).map((bot) => armsOf(bot).length));
  const needed = Math.ceil(((spent + more) * budget.all) / budget.main);
  const passed = reasons.length === 0;
  return {
    passed,
    reasons,
    /** A pass rules out a change beyond the limit that touches one run in this many, or more often. */
    rarest_one_in: passed ? rarestSeen(Math.min(...bots.map(({ scores }) => scores.count))) : null,
    /** Where unsure bots are all that keeps it from passing, a cap on the runs that should settle them. */
    runs_needed: most > 0 && shown.length === 0 ? Math.min(MOST_RUNS, needed) : null,
  };
}
