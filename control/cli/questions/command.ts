/** The flags that every question's command shares. */

import { type Command, Option } from "commander";
import { Label, text } from "../../protocol/fields.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { type Elites, MOST_RUNS } from "../../questions/question.ts";
import { type GameFlags, withPlayingFlags } from "../evaluator/game.ts";
import type { ElitesFlags } from "../files/elites.ts";
import { badInput } from "../terminal/exit.ts";
import { anId, epochOption, fitting, wholeNumber } from "../terminal/flags.ts";

export interface QuestionFlags extends GameFlags, ElitesFlags {
  runs?: number;
  out?: string;
  note?: string;
  field?: true;
  fleet?: true;
  build?: string;
  resume?: number;
  save?: true;
  knobs?: string;
}

export function fieldOption(): Option {
  return new Option(
    "--field",
    "in a game of two sides, the elites play one another, in place of the epoch's opponents",
  );
}

export function withQuestionFlags(command: Command, usualRuns: string, mostRuns = MOST_RUNS): Command {
  const local = ["evaluator", "before", "after", "from"];
  return withPlayingFlags(command)
    .addOption(epochOption().conflicts("archiveFile"))
    .option("--archive-file <file>", "what `export` or `export --bundle` wrote, in place of the live archive")
    .option("--spec <file>", "the spec, for a file that has none")
    .option("--runs <n>", `the most runs that it plays (default: ${usualRuns})`, wholeNumber(1, mostRuns))
    .option("--note <text>", "a line for the top of the report", fitting(text(LIMITS.noteLength)))
    .option("--out <name>", `writes NAME.json, NAME.md and NAME.html (default: ${command.name()}-TIME)`)
    .addOption(
      new Option("--fleet", "learners play the runs, and the console keeps the report").conflicts(local),
    )
    .option("--build <name>", "with --fleet, the build of the learners that play it", fitting(Label))
    .addOption(
      new Option("--resume <id>", "go on with this question on the fleet").argParser(anId).conflicts(local),
    )
    .option("--save", "keep the report in the console, though it is played here");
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
