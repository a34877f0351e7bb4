/** What every question's command shares: its flags, its progress and Ctrl-C, and its three files. */

import { type Command, Option } from "commander";
import { text } from "../../protocol/fields.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { asField } from "../../questions/field.ts";
import { type Elites, MOST_RUNS, type Occasion, type Question } from "../../questions/question.ts";
import type { Sheet } from "../../questions/sheet.ts";
import { type GameFlags, withPlayingFlags } from "../evaluator/game.ts";
import { type ElitesFlags, elitesFor } from "../files/elites.ts";
import { markdownOf } from "../files/markdown.ts";
import { pageOf } from "../files/page.ts";
import { prepareReport } from "../files/report-files.ts";
import { Ending } from "../terminal/ending.ts";
import { badInput } from "../terminal/exit.ts";
import { epochOption, fitting, wholeNumber } from "../terminal/flags.ts";
import { printOutcome } from "../terminal/output.ts";
import { showProgress } from "../terminal/progress.ts";
import { type Builds, playQuestion, type Table } from "./play.ts";

export interface QuestionFlags extends GameFlags, ElitesFlags {
  runs?: number;
  out?: string;
  note?: string;
  field?: true;
}

export function fieldOption(): Option {
  return new Option(
    "--field",
    "in a game of two sides, the elites play one another, in place of the epoch's opponents",
  );
}

/** The bots of a question that takes `--field`. */
export async function playersFor(flags: QuestionFlags): Promise<Elites> {
  const found = await elitesFor(flags);
  return flags.field ? asField(found) : found;
}

export function withQuestionFlags(command: Command, usualRuns: string, mostRuns = MOST_RUNS): Command {
  return withPlayingFlags(command)
    .addOption(epochOption().conflicts("archiveFile"))
    .option("--archive-file <file>", "what `export` or `export --bundle` wrote, in place of the live archive")
    .option("--spec <file>", "the spec, for a file that has none")
    .option("--runs <n>", `the most runs that it plays (default: ${usualRuns})`, wholeNumber(1, mostRuns))
    .option("--note <text>", "a line for the top of the report", fitting(text(LIMITS.noteLength)))
    .option("--out <name>", `writes NAME.json, NAME.md and NAME.html (default: ${command.name()}-TIME)`);
}

/**
 * Checks now that the three files can be written, if there is an `out`. It gives the function that writes them, prints the
 * answer and fails with `error`. `shown` is what --json prints.
 */
export function prepareAnswer(
  out: string | undefined,
  flags: QuestionFlags & { knobs?: string },
): (report: object, sheet: Sheet, error?: Error, shown?: object) => void {
  const inputs = [flags.archiveFile, flags.spec, flags.knobs];
  const write = out === undefined ? undefined : prepareReport(out, ["json", "md", "html"], inputs);
  return (report, sheet, error, shown = report) => {
    const md = markdownOf(sheet);
    write?.({
      // A list of figures stays on one line.
      json: JSON.stringify(report, null, 2).replace(/\n +(?=[-\d]|null)/g, ""),
      md,
      html: pageOf({ kind: "question", sheet }),
    });
    printOutcome(flags, shown, md, error);
  };
}

/** A question posts nothing, so it may be given another limit than the one that its bots learned under. */
export function tickLimitOf({ maxTicks }: QuestionFlags, { spec }: Elites): number | undefined {
  return maxTicks ?? spec.rules.max_ticks;
}

/** A report shows win rates in percent, so a limit of 5 is easily meant as 5 points. Anything would lie within it. */
export function checkWinSize({ spec }: Elites, flag: string, size = 0): void {
  if (spec.objective.kind === "win" && size >= 1)
    throw badInput(
      `${flag} ${size} covers any change in a win rate, which runs from 0 to 1. For ${size} points, give ${size / 100}.`,
    );
}

/** Plays a question, and gives its report. `pose` may play runs of its own first, as relearning does. */
export async function answer<Report>(
  flags: QuestionFlags,
  found: Elites,
  builds: Builds,
  pose: (occasion: Occasion, table: Table) => Question<Report> | Promise<Question<Report>>,
): Promise<Report> {
  const { spec } = found;
  for (const [, game] of builds) game.checkSpec(spec);
  const view = showProgress();
  const max_ticks = tickLimitOf(flags, found);
  const table = { spec, max_ticks, builds, view, ending: new Ending().onSignals(view.notice) };
  try {
    const occasion = {
      date: new Date().toISOString(),
      note: flags.note || null,
      max_ticks: max_ticks ?? null,
    };
    const question = await pose(occasion, table);
    const { outcomes, isCutShort } = await playQuestion(question, table);
    if (table.ending.error) throw table.ending.error;
    // An empty report must not replace an earlier one.
    if (isCutShort && outcomes.length + (question.earlierRuns ?? 0) <= builds.length)
      throw new Error("It was interrupted before there was anything to report.");
    return question.report(outcomes, isCutShort || table.ending.signal !== undefined);
  } finally {
    view.stop();
  }
}
