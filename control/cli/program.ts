import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { messageOf } from "../protocol/errors.ts";
import { addArchives } from "./commands/archives.ts";
import { addArena } from "./commands/arena.ts";
import { addBackup } from "./commands/backup.ts";
import { addBalance } from "./commands/balance.ts";
import { addBenchmark } from "./commands/benchmark.ts";
import { addCalibration } from "./commands/calibration.ts";
import { addCompare } from "./commands/compare.ts";
import { addDoctor } from "./commands/doctor.ts";
import { addEpoch } from "./commands/epoch.ts";
import { addEvents } from "./commands/events.ts";
import { addEvolve } from "./commands/evolve.ts";
import { addExclusions } from "./commands/exclusions.ts";
import { addExperiment } from "./commands/experiment.ts";
import { addExport } from "./commands/export.ts";
import { addFindings } from "./commands/findings.ts";
import { addInit } from "./commands/init.ts";
import { addInitWorker } from "./commands/init-worker.ts";
import { addKeys } from "./commands/keys.ts";
import { addLeague } from "./commands/league.ts";
import { addMatchups } from "./commands/matchups.ts";
import { addOffline } from "./commands/offline.ts";
import { addPin } from "./commands/pin.ts";
import { addQuestions } from "./commands/questions.ts";
import { addReplay } from "./commands/replay.ts";
import { addReport } from "./commands/report.ts";
import { addRerun } from "./commands/rerun.ts";
import { addSeed } from "./commands/seed.ts";
import { addServe } from "./commands/serve.ts";
import { addSnapshot } from "./commands/snapshot.ts";
import { addSpec } from "./commands/spec.ts";
import { addStatus } from "./commands/status.ts";
import { addTune } from "./commands/tune.ts";
import { addUpload } from "./commands/upload.ts";
import { addWorkers } from "./commands/workers.ts";
import { addWorth } from "./commands/worth.ts";
import { withGlobalFlags } from "./terminal/command.ts";
import { badInput, describeFailure, EXIT_HELP, ReportedFailure } from "./terminal/exit.ts";
import { OutputFailed, print, warn, writeOut } from "./terminal/output.ts";

const COMMANDS = [
  addInit,
  addInitWorker,
  addServe,
  addEvolve,
  addLeague,
  addOffline,
  addUpload,
  addStatus,
  addReport,
  addFindings,
  addRerun,
  addBalance,
  addTune,
  addBenchmark,
  addWorth,
  addMatchups,
  addQuestions,
  addExport,
  addSpec,
  addSeed,
  addEpoch,
  addPin,
  addArchives,
  addKeys,
  addEvents,
  addCalibration,
  addWorkers,
  addExclusions,
  addDoctor,
  addBackup,
  addSnapshot,
  addCompare,
  addReplay,
  addExperiment,
  addArena,
];

/** Runs one command line. A failure is printed, and sets the process's exit code. */
export async function run(args: string[]): Promise<void> {
  const program = withGlobalFlags(new Command("personactl"))
    .description("Finds strong and varied ways for bots to play a game.")
    .version(version)
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", EXIT_HELP)
    .configureOutput({ writeOut })
    .exitOverride();
  for (const add of COMMANDS) add(program);
  await program.parseAsync(args, { from: "user" }).catch((thrown) => fail(thrown, args.includes("--json")));
}

function fail(thrown: unknown, json: boolean): void {
  const isUsage = thrown instanceof CommanderError;
  if (isUsage && thrown.exitCode === 0) return;
  const { cause, report = {} } = thrown instanceof ReportedFailure ? thrown : { cause: thrown };
  const { exitCode, ...failure } = describeFailure(
    isUsage ? badInput(thrown.message.replace(/^error: /, "")) : cause,
  );
  process.exitCode ||= exitCode;
  // Commander has printed its own.
  if (!isUsage) warn(`error: ${failure.error}`);
  if (!json || thrown instanceof OutputFailed) return;
  try {
    print({ json }, { ok: false, ...failure, ...report }, "");
  } catch (error) {
    warn(`error: ${messageOf(error)}`);
  }
}
