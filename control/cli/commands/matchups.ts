import type { Command } from "commander";
import { commandLine } from "../../model/command-line.ts";
import { checkVersus } from "../../model/versus.ts";
import { matchups, refusalOf, USUAL_RUNS_FOR_EACH_PAIR } from "../../questions/matchups/matchups.ts";
import type { MatchupsReport } from "../../questions/matchups/report.ts";
import { matchupsSheet } from "../../questions/matchups/sheet.ts";
import { gameOf, withEvaluatorFlag } from "../evaluator/game.ts";
import { elitesFor } from "../files/elites.ts";
import { stampedName } from "../files/report-files.ts";
import { answer, prepareAnswer, type QuestionFlags, withQuestionFlags } from "../questions/command.ts";
import { placeOf } from "../terminal/command.ts";
import { badInput, EvaluatorFailed, ReportCutShort } from "../terminal/exit.ts";

export function addMatchups(program: Command): void {
  const command = withEvaluatorFlag(program.command("matchups")).description(
    "play the bots of a game of two sides against one another, and say who beats whom",
  );
  withQuestionFlags(command, `${USUAL_RUNS_FOR_EACH_PAIR} for each pair`).action(run);
}

async function run(flags: QuestionFlags): Promise<void> {
  const { evaluator, runs: mostRuns, out = stampedName("matchups") } = flags;
  const deliver = prepareAnswer(out, flags);
  const game = gameOf(flags);
  const found = await elitesFor(flags);
  checkVersus(found.archive, found.spec);
  const refusal = refusalOf(found, mostRuns);
  if (refusal) throw badInput(refusal);
  const report = await answer(flags, found, [["evaluator", game]], (occasion) =>
    matchups({ ...found, occasion, evaluator: evaluator ?? null, mostRuns }),
  );
  const next = {
    about: "To play the first failure again, with the same opponent and seat:",
    command: `npx ${commandLine(placeOf(flags), "rerun", { from: `${out}.json`, evaluator })}`,
  };
  const sheet = { ...matchupsSheet(report), ...(report.failures.length > 0 && { next }) };
  deliver(report, sheet, failureOf(report));
}

function failureOf({ interrupted, pairs }: MatchupsReport): Error | undefined {
  if (interrupted) return new ReportCutShort();
  return pairs.every(({ mean }) => mean === null)
    ? new EvaluatorFailed("Too many runs failed to measure any pair.")
    : undefined;
}
