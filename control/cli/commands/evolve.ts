import type { Command } from "commander";
import { userFolder } from "../../client/file-store.ts";
import { withGameFlags } from "../evaluator/game.ts";
import {
  type LearnerFlags,
  learnerOf,
  REQUEST_MS,
  withLearnerFlags,
  withPostingFlags,
} from "../learner/from-flags.ts";
import { connect, type GlobalFlags, placeOf } from "../terminal/command.ts";
import { Ending } from "../terminal/ending.ts";
import { badInput } from "../terminal/exit.ts";
import { wholeNumber } from "../terminal/flags.ts";
import { printOutcome } from "../terminal/output.ts";

interface EvolveFlags extends LearnerFlags, GlobalFlags {
  spool?: string;
}

export function addEvolve(program: Command): void {
  withSpoolFlag(withLearnerFlags(program.command("evolve")))
    .description(
      "play runs and post them, until the first limit or Ctrl-C; with --build, those of questions come first",
    )
    .option("--only-questions", "play only the runs of questions about --build, and wait for more")
    .action((flags: EvolveFlags & { onlyQuestions?: true }) => {
      if (flags.onlyQuestions && !flags.build)
        throw badInput(
          "--only-questions needs --build, since a question's runs go only to the build that it names.",
        );
      return evolve(flags.build ? { ...flags, questions: flags.onlyQuestions ? "only" : "first" } : flags);
    });

  const verify = program
    .command("verify")
    .description("play audits alone, the least certain elites first, and post them")
    .requiredOption("--runs <n>", "how many", wholeNumber(1, 1e12));
  withSpoolFlag(withPostingFlags(withGameFlags(verify))).action((flags: EvolveFlags) =>
    evolve({ ...flags, auditsOnly: true }),
  );
}

function withSpoolFlag(command: Command): Command {
  return command.option("--spool <dir>", "where results wait (default: in your data folder)");
}

async function evolve(flags: EvolveFlags): Promise<void> {
  const learn = learnerOf(flags);
  const spool = flags.spool || userFolder("learner");
  const { report, text, error } = await learn(
    connect(flags, REQUEST_MS),
    spool,
    new Ending(),
    placeOf(flags),
  );
  printOutcome(flags, report, text, error);
}
