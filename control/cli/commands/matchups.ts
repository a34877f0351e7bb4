import type { Command } from "commander";
import { commandLine } from "../../model/command-line.ts";
import { checkVersus } from "../../model/versus.ts";
import { matchups, refusalOf, USUAL_RUNS_FOR_EACH_PAIR } from "../../questions/matchups/matchups.ts";
import type { MatchupsReport } from "../../questions/matchups/report.ts";
import { matchupsSheet } from "../../questions/matchups/sheet.ts";
import { withEvaluatorFlag } from "../evaluator/game.ts";
import { type Asker, asking } from "../questions/asker.ts";
import { type QuestionFlags, withQuestionFlags } from "../questions/command.ts";
import { placeOf } from "../terminal/command.ts";
import { badInput, EvaluatorFailed, ReportCutShort } from "../terminal/exit.ts";

export function addMatchups(program: Command): void {
  const command = withEvaluatorFlag(program.command("matchups")).description(
    "play the bots of a game of two sides against one another, and say who beats whom",
  );
  withQuestionFlags(command, `${USUAL_RUNS_FOR_EACH_PAIR} for each pair`).action(asking(run));
}

async function run(asker: Asker<QuestionFlags>): Promise<void> {
  const { flags } = asker;
  const { evaluator, runs: mostRuns } = flags;
  asker.prepareFiles();
  const game = asker.game();
  const found = await asker.bots();
  checkVersus(found.archive, found.spec);
  const refusal = refusalOf(found, mostRuns);
  if (refusal) throw badInput(refusal);
  const report = await asker.answer(found, [["evaluator", game]], (occasion) =>
    matchups({ ...found, occasion, evaluator: asker.evaluator, mostRuns }),
  );
  const next = {
    about: "To play the first failure again, with the same opponent and seat:",
    command: `npx ${commandLine(placeOf(flags), "rerun", { from: `${asker.out}.json`, evaluator: flags.fleet ? "YOUR GAME" : evaluator })}`,
  };
  const sheet = { ...matchupsSheet(report), ...(report.failures.length > 0 && { next }) };
  await asker.deliver({ report, sheet, error: failureOf(report) });
}

function failureOf({ interrupted, pairs }: MatchupsReport): Error | undefined {
  if (interrupted) return new ReportCutShort();
  return pairs.every(({ mean }) => mean === null)
    ? new EvaluatorFailed("Too many runs failed to measure any pair.")
    : undefined;
}
