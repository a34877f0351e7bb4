import type { Command } from "commander";
import { counted } from "../../model/wording.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { successorIn } from "../../questions/question.ts";
import { goalsOf, type Wishes } from "../../questions/tune/goals.ts";
import type { TuneReport } from "../../questions/tune/report.ts";
import { tuneSheet } from "../../questions/tune/sheet.ts";
import {
  botsFor,
  type Earlier,
  leastRuns,
  type Setup,
  TUNE_LIMITS,
  tune,
  USUAL_RUNS_FOR_EACH_BOT,
} from "../../questions/tune/tune.ts";
import { type Game, withEvaluatorFlag } from "../evaluator/game.ts";
import { onlyOf, onlyOption } from "../files/knobs-file.ts";
import { type Asker, asking } from "../questions/asker.ts";
import { checkWinSize, fieldOption, type QuestionFlags, withQuestionFlags } from "../questions/command.ts";
import { playQuestion, type Table } from "../questions/play.ts";
import { relearn, relearnOption } from "../questions/relearn.ts";
import { balanceCommand } from "../questions/set-knobs.ts";
import { badInput, EvaluatorFailed, ReportCutShort } from "../terminal/exit.ts";
import { collect, positiveNumber } from "../terminal/flags.ts";

interface Flags extends QuestionFlags, Wishes {
  only?: string;
  relearn?: number;
}

/** With --relearn: how many patches the bots adapt to before the last is sought, and the share of the runs that finds each. */
const DRAFTS = { count: 2, share: 0.2 };

export function addTune(program: Command): void {
  const command = withEvaluatorFlag(program.command("tune"))
    .description("find the smallest change to the game's knobs that meets your goals")
    .option("--knobs <file>", "the knobs that it may change, with their ranges")
    .addOption(onlyOption("knobs"))
    .option("--even", "the styles of each skill should score alike")
    .option(
      "--target <what=value>",
      "the mean that all, a skill, a role, a cell or metric.NAME should have, or a range LOW..HIGH; may be given again",
      collect,
    )
    .option(
      "--tolerance <x>",
      "how far a mean may lie from its target, and the best style from the worst (default: a tenth; for wins 0.05 and 0.1)",
      positiveNumber(LIMITS.objectiveMagnitude),
    )
    .addOption(relearnOption("the patches on the way"));
  withQuestionFlags(
    command.addOption(fieldOption()),
    `${USUAL_RUNS_FOR_EACH_BOT.plain} for each bot, or ${USUAL_RUNS_FOR_EACH_BOT.field} with --field`,
  ).action(asking(run));
}

async function run(asker: Asker<Flags>): Promise<void> {
  const { flags } = asker;
  const knobs = onlyOf("knob", await asker.knobs(), flags.only);
  if (knobs.length > TUNE_LIMITS.knobs)
    throw badInput(
      `tune changes at most ${TUNE_LIMITS.knobs} knobs at once (got ${knobs.length}). Choose with --only; \`worth\` shows which matter.`,
    );
  asker.prepareFiles();
  const game = asker.game();
  const found = await asker.bots();
  const goals = goalsOf(found, flags);
  if (goals.some(({ figures }) => figures[0]?.isWin)) checkWinSize(found, "--tolerance", flags.tolerance);
  const bots = botsFor(goals, found.elites).length;
  const least = Math.ceil(
    leastRuns({ ...found, knobs, goals }) / (flags.relearn ? 1 - DRAFTS.count * DRAFTS.share : 1),
  );
  const mostRuns =
    flags.runs ??
    Math.max(least, USUAL_RUNS_FOR_EACH_BOT[flags.field ? "field" : "plain"] * Math.max(2, bots));
  if (mostRuns < least)
    throw badInput(
      `--runs ${mostRuns} is too few to try ${counted(knobs.length, "knob")} on ${counted(bots, "bot")}. That needs at least ${least}, and a noisy game takes a thousand or more for each bot.`,
    );

  const report = await asker.answer(found, [["evaluator", game]], async (occasion, table) => {
    const skipsLeakCheck = flags.restart === false || table.restart;
    const setup = { ...found, occasion, knobs, goals, mostRuns, skipsLeakCheck };
    const earlier = flags.relearn ? await adapt(setup, game, flags.relearn, table) : undefined;
    return tune({ ...setup, earlier, mostRuns: mostRuns - (earlier?.report?.runs ?? 0) });
  });
  const about = "To see what the patch does to each bot:";
  const restart = flags.restart || report.leaked_seeds !== undefined;
  const command = balanceCommand({ ...flags, restart }, report.patch);
  const next = report.changed.length > 0 ? { about, command } : undefined;
  const sheet = { ...tuneSheet(report), next };
  await asker.deliver({ report, sheet, error: failureOf(report) });
}

/** Proposes a patch and lets the bots adapt to it, in turns. */
async function adapt(setup: Setup, game: Game, runs: number, table: Table): Promise<Earlier> {
  let earlier: Earlier = { passes: 0, relearned: 0, bots: setup.elites };
  const [mostRuns, each] = [Math.floor(DRAFTS.share * setup.mostRuns), Math.ceil(runs / DRAFTS.count)];
  const goesOn = (): boolean => !table.ending.windingDown.aborted;
  while (earlier.passes < DRAFTS.count && goesOn()) {
    const draft = tune({ ...setup, earlier, mostRuns, isDraft: true });
    const { outcomes, isCutShort } = await playQuestion(draft, table);
    const report = draft.report(outcomes, isCutShort);
    earlier = { ...earlier, passes: earlier.passes + 1, report };
    if (!goesOn()) break;
    const learned = await relearn({ ...setup, elites: earlier.bots }, game, each, table, report.patch);
    const bots = earlier.bots.map((bot) => successorIn(learned.successors, bot));
    earlier = { ...earlier, bots, relearned: earlier.relearned + learned.runs };
  }
  return earlier;
}

function failureOf({ interrupted, failed }: TuneReport): Error | undefined {
  if (interrupted) return new ReportCutShort();
  return failed.often.length > 0
    ? new EvaluatorFailed("Too many runs failed for a verdict on the patch.")
    : undefined;
}
