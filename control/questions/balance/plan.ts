/** Which runs a patch report plays next. */
import { splitCell } from "../../model/cell.ts";
import { clampTo, sum } from "../../model/math/vector.ts";
import { isHopeless } from "../comparison.ts";
import { defaultBots, MOST_RUNS, type Trial } from "../question.ts";
import { exceeds, marginOf, PAIRS_FOR_SAME } from "../statistics/effect.ts";
import { nextLook } from "../statistics/looks.ts";
import { type Arm, type Entrant, trialOf } from "./entrants.ts";
import type { Judged, Judgement } from "./judging.ts";
import { BUILDS, type Setup } from "./setup.ts";

export const USUAL_RUNS_FOR_EACH_BOT = 2000;

/** The contests between bots and their successors take this share of the runs, and at most so many seeds each. */
const CONTESTS = { share: 0.25, mostSeeds: 400 };

export type Budget = ReturnType<typeof budgetOf>;

export function budgetOf(setup: Setup, entrants: Entrant[]) {
  const contests = entrants.filter(({ successor }) => successor).length;
  const bots = setup.elites.length + defaultBots(setup).length + contests;
  const all = setup.mostRuns ?? Math.min(MOST_RUNS, USUAL_RUNS_FOR_EACH_BOT * bots);
  // A field adapts as a whole, so none of its bots can be kept back.
  const contestSeeds = setup.field
    ? 0
    : Math.min(CONTESTS.mostSeeds, Math.floor((CONTESTS.share * all) / (2 * contests)));
  const main = all - 2 * contests * contestSeeds;
  return {
    /** A held run counts as if it were played, so that the same cap gives the same report sooner. */
    all,
    /** How many seeds each contest plays. */
    contestSeeds,
    /** What is left for the rest, and how many seeds of that every bot can have. */
    main,
    evenSeeds: Math.floor(main / sum(entrants.map((each) => armsOf(each).length))),
  };
}

export function armsOf({ successor }: Entrant): Arm[] {
  return successor ? [...BUILDS, "relearned"] : [...BUILDS];
}

/**
 * A bot that fails the gate plays on until its change is known to within this share of itself. Stopping as soon as it crossed the
 * limit would stop on the runs that overstate it.
 */
const FAILING_MARGIN = 0.2;

/** The bots of which the question still wants to know more. With neither a gate nor a precision, those are all. */
export function openBots({ maxChange, precision }: Setup, { bots, skills }: Judgement): Judged[] {
  const mayDominate = ({ kind, cell }: Judged): boolean =>
    kind === "elite" &&
    skills.some(({ skill, before, after }) => skill === splitCell(cell).skill && (before.open || after.open));
  const isGateOpen = ({ effect }: Judged, limit: number): boolean =>
    exceeds(effect, limit)
      ? marginOf(effect) > Math.max(FAILING_MARGIN * Math.abs(effect.diff), limit / 2)
      : effect.verdict !== "same";
  return bots.filter(
    (bot) =>
      !isHopeless(bot) &&
      ((maxChange === undefined && precision === undefined) ||
        bot.scores.count < PAIRS_FOR_SAME ||
        marginOf(bot.effect) > (precision ?? Infinity) ||
        mayDominate(bot) ||
        (maxChange !== undefined && isGateOpen(bot, maxChange))),
  );
}

/** Up to so many open bots play on alone. */
const MOST_ALONE = 2;
/** A bot whose margin is under this share of every open bot's needs no more runs whatever its luck. */
const CLEARLY_NARROWER = 0.7;

/**
 * If each bot stopped as soon as it was `same`, each would stop on a small difference, and the mean over many would fall short
 * of the truth. So while several are open, those that are about as noisy play on with them.
 */
export function playingBots(setup: Setup, judgement: Judgement): Judged[] {
  const open = openBots(setup, judgement);
  if (setup.maxChange === undefined || open.length <= MOST_ALONE) return open;
  const narrowest = Math.min(...open.map(({ effect }) => marginOf(effect)));
  return judgement.bots.filter(
    (bot) => open.includes(bot) || (!isHopeless(bot) && marginOf(bot.effect) > CLEARLY_NARROWER * narrowest),
  );
}

/** A step toward a precision aims at it, within these bounds. */
const GROWTH_TO_PRECISION = { min: 1.1, max: 2 };

/** Seed by seed, so that a round which the cap or the user cuts short has treated the bots alike. */
export function nextRound(setup: Setup, judgement: Judgement, { main }: Budget): Trial[] {
  const { maxChange, precision } = setup;
  const goals = playingBots(setup, judgement).map((bot) => {
    const short = (marginOf(bot.effect) / (precision ?? 0)) ** 2;
    const growth =
      maxChange === undefined ? clampTo(GROWTH_TO_PRECISION, short > 1 ? short : Infinity) : undefined;
    const from = bot.runs.after.length;
    return { bot, from, to: nextLook(from, growth) };
  });
  // A bot that has stopped may have replays beyond its last pair.
  const spentOn = (bot: Judged): number =>
    armsOf(bot).length * bot.runs.after.length +
    (goals.some((goal) => goal.bot === bot) ? 0 : bot.runs.before.slice(bot.runs.after.length).flat().length);
  let left = main - sum(judgement.bots.map(spentOn));
  const trials: Trial[] = [];
  for (let step = 0; goals.some(({ from, to }) => from + step < to); step++) {
    for (const { bot, from, to } of goals) {
      const [turn, arms] = [from + step, armsOf(bot)];
      if (turn >= to) continue;
      if (left < arms.length) return trials;
      left -= arms.length;
      for (const arm of arms)
        if (arm !== "before" || !(bot.runs.before[turn] ?? bot.held[turn]))
          trials.push(trialOf(bot, arm, turn));
    }
  }
  return trials;
}

export function contestRound(entrants: Entrant[], { contestSeeds }: Budget): Trial[] {
  const waiting = entrants.filter(
    ({ successor, runs }) => successor && runs.challenger.length < contestSeeds,
  );
  return Array.from({ length: contestSeeds }, (_, turn) =>
    waiting.flatMap((entrant) => [trialOf(entrant, "holder", turn), trialOf(entrant, "challenger", turn)]),
  ).flat();
}
