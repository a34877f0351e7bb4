import type { Command } from "commander";
import { counted } from "../../model/wording.ts";
import { omissionsOf, skewText } from "../../model/workers/wording.ts";
import { type WorkerReport, WorkersAnswer } from "../../protocol/fleet.ts";
import { action, connect } from "../terminal/command.ts";
import { print, table, timeOf } from "../terminal/output.ts";

const HEAD = [
  "worker",
  "flag",
  "against others (95%)",
  "comparisons",
  "samples",
  "excluded",
  "builds",
  "last run",
];

export function addWorkers(program: Command): void {
  program
    .command("workers")
    .description("list the epoch's workers, and flag those whose results are skewed")
    .option("--flagged", "list only the flagged")
    .action(
      action<{ flagged?: boolean }>(async (flags) => {
        const answer = await connect(flags).get("/personas/workers", WorkersAnswer);
        const flagged = answer.workers.filter((worker) => worker.flagged);
        const workers = flags.flagged ? flagged : answer.workers;
        const lines = [
          ...(workers.length > 0 ? [table(HEAD, workers.map(rowOf))] : []),
          `Epoch ${answer.epoch} has ${counted(answer.workers.length, "worker")}, ${flagged.length} flagged.`,
          ...omissionsOf(answer),
        ];
        print(flags, { ...answer, workers }, lines.join("\n"));
      }),
    );
}

function rowOf(report: WorkerReport): (string | number)[] {
  const { worker, skew, comparisons, samples, excluded_samples, builds, last_run_ms } = report;
  const against = skewText(report) ?? "too few";
  return [
    worker,
    skew ?? "",
    against,
    comparisons,
    samples,
    excluded_samples,
    builds.join(", "),
    timeOf(last_run_ms),
  ];
}
