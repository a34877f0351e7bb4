import type { Command } from "commander";
import { userFolder } from "../../client/file-store.ts";
import { type LearnerFlags, learnerOf, REQUEST_MS, withLearnerFlags } from "../learner/from-flags.ts";
import { action, connect } from "../terminal/command.ts";
import { Ending } from "../terminal/ending.ts";
import { printOutcome } from "../terminal/output.ts";

export function addEvolve(program: Command): void {
  withLearnerFlags(program.command("evolve"))
    .description("play runs and post them, until the first limit or Ctrl-C")
    .option("--spool <dir>", "where results wait (default: in your data folder)")
    .action(
      action<LearnerFlags & { spool?: string }>(async (flags) => {
        const learn = learnerOf(flags);
        const spool = flags.spool || userFolder("learner");
        const { report, text, error } = await learn(connect(flags, REQUEST_MS), spool, new Ending());
        printOutcome(flags, report, text, error);
      }),
    );
}
