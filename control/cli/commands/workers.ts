import type { Command } from "commander";
import { counted } from "../../model/wording.ts";
import { isAllExcluded, omissionsOf, skewText } from "../../model/workers/wording.ts";
import { type WorkerReport, WorkersAnswer } from "../../protocol/fleet.ts";
import { type Scale, SpecAnswer } from "../../protocol/spec.ts";
import { connect, type GlobalFlags } from "../terminal/command.ts";
import { lines, print, type Row, tableOf, timeOf } from "../terminal/output.ts";

export function addWorkers(program: Command): void {
  program
    .command("workers")
    .description("list the epoch's workers, and flag those whose results are skewed")
    .option("--flagged", "list only the flagged")
    .action(async (flags: GlobalFlags & { flagged?: boolean }) => {
      const api = connect(flags);
      const answer = await api.get("/personas/workers", WorkersAnswer);
      const { spec } = await api.get("/personas/spec", SpecAnswer);
      const flagged = answer.workers.filter((worker) => worker.flagged);
      const workers = flags.flagged ? flagged : answer.workers;
      const count = `Epoch ${answer.epoch} has ${counted(answer.workers.length, "worker")}, ${flagged.length} flagged.`;
      print(
        flags,
        { ...answer, workers },
        lines(
          tableOf(workers, (worker) => rowOf(spec.objective, worker)),
          count,
          omissionsOf(answer),
        ),
      );
    });
}

function rowOf(scale: Scale, report: WorkerReport): Row {
  return {
    worker: report.worker,
    flag: report.skew ?? "",
    "against others (95%)": skewText(scale, report) ?? (isAllExcluded(report) ? "all excluded" : "too few"),
    comparisons: report.comparisons,
    samples: report.samples,
    excluded: report.excluded_samples,
    builds: report.builds.join(", "),
    "last run": timeOf(report.last_run_ms),
  };
}
