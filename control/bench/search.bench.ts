// Compares the searches on one budget, prints the tables of docs/benchmarks.md and draws its curves.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Option, program } from "commander";
import pLimit from "p-limit";
import { runTrial, type Trial, type TrialResult } from "./search/trial.ts";
import { listTrials } from "./search/trials.ts";

const RESULTS_DIR = "dist/search";
const CHART = "docs/search-curves.svg";

const options = program
  .name("npm run bench:search --")
  .option(
    "--only <pattern>",
    "run only the trials whose task and method match, such as '(smooth|lander) guided'",
  )
  .option("--seeds <name>", "which set of seeds to use", "report")
  .option("--resume", `keep the results that are in ${RESULTS_DIR} already`)
  .addOption(new Option("--trial <json>").hideHelp())
  .parse()
  .opts<{ only?: string; seeds: string; resume?: boolean; trial?: string }>();

function fileOf({ task, method, settings, seed }: Trial): string {
  return join(RESULTS_DIR, `${[task, method, ...settings, seed].join("_").replace(/[^\w.]/g, "-")}.json`);
}

/** Each trial is a process of its own, so that all cores work. */
async function resultOf(trial: Trial): Promise<TrialResult> {
  if (!(options.resume && existsSync(fileOf(trial)))) {
    await promisify(execFile)(process.execPath, [
      fileURLToPath(import.meta.url),
      "--trial",
      JSON.stringify(trial),
    ]);
    console.error(`${trial.task}, ${[trial.method, ...trial.settings].join(" ")}, ${trial.seed}`);
  }
  return JSON.parse(await readFile(fileOf(trial), "utf8"));
}

if (options.trial) {
  const trial: Trial = JSON.parse(options.trial);
  await writeFile(fileOf(trial), JSON.stringify(await runTrial(trial)));
} else {
  await mkdir(RESULTS_DIR, { recursive: true });
  const trials = listTrials(options.seeds).filter(({ task, method }) =>
    new RegExp(options.only ?? "").test(`${task} ${method}`),
  );
  const results = await pLimit(availableParallelism()).map(trials, resultOf);
  // Loaded here, so that the trials' processes start without the chart library.
  const [{ printReport }, { drawCurves }] = await Promise.all([
    import("./search/report.ts"),
    import("./search/chart.ts"),
  ]);
  printReport(results);
  if (!options.only) await writeFile(CHART, drawCurves(results));
}
