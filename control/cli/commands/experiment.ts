import type { Command } from "commander";
import type { Api } from "../../client/api.ts";
import { csvText } from "../../client/csv.ts";
import { commandLine } from "../../model/command-line.ts";
import {
  expectationText,
  experimentTable,
  metricText,
  NOTHING_FED,
} from "../../model/lab/experiment-table.ts";
import { scoreText } from "../../model/wording.ts";
import { ApiError } from "../../protocol/errors.ts";
import {
  Definition,
  definitionIn,
  type Experiment,
  ExperimentAnswer,
  type ExperimentResults,
  ExperimentsAnswer,
  type Holder,
} from "../../protocol/experiments.ts";
import { validate } from "../../protocol/validate.ts";
import { type ExportFlags, wantsCsv, withExportFlags, writeExport } from "../files/export-flags.ts";
import { readJsonFile } from "../files/json-file.ts";
import { addStored } from "../lab/stored.ts";
import { addShow } from "../lab/study.ts";
import { connect, type GlobalFlags, placeOf } from "../terminal/command.ts";
import { anId } from "../terminal/flags.ts";
import { jsonText, lines, print, tableOf, timeOf, warn } from "../terminal/output.ts";

export function addExperiment(program: Command): void {
  const about = "ask what would have happened under other rules";
  const experiment = addStored(program, "experiment", about, ExperimentsAnswer, ({ experiments }) =>
    experiments.map(({ id, name, archive, snapshot_id, status, passed, created_ms }) => ({
      id,
      name: name ?? "",
      archive,
      snapshot: snapshot_id,
      status,
      expectations: passed === null ? "" : metOrNot(passed),
      defined: timeOf(created_ms),
    })),
  );
  const show = addShow(experiment, "Experiment", read, describe);

  experiment
    .command("define")
    .description("store an experiment's definition")
    .argument("<file>", "its JSON, or an experiment's export")
    .action(async (file: string, flags: GlobalFlags) => {
      const definition = readJsonFile(file, (file) => {
        const value = definitionIn(file);
        validate(Definition, value, "the file");
        // With its defaults filled in, a file within the size limit could be beyond it.
        return value as object;
      });
      const defined = await connect(flags).post("/experiments", definition, ExperimentAnswer);
      const { id } = defined.experiment;
      for (const warning of defined.warnings ?? []) warn(warning);
      const run = commandLine(placeOf(flags), "experiment run", {}, id);
      print(flags, defined, `Defined experiment ${id}. Run it with \`${run}\`.`);
    });

  experiment
    .command("run")
    .description("run an experiment, afresh if it has ended")
    .argument("<id>", "the experiment", anId)
    .option("--no-wait", "start it, and return")
    .action(async (id: number, flags: GlobalFlags & { wait: boolean }) => {
      await show(
        flags,
        (await connect(flags).post(`/experiments/${id}/run`, {}, ExperimentAnswer)).experiment,
      );
    });

  withExportFlags(experiment.command("export"))
    .description("write its definition and results as JSON, or its results as CSV")
    .argument("<id>", "the experiment", anId)
    .action(async (id: number, flags: GlobalFlags & ExportFlags) => {
      const isCsv = wantsCsv(flags);
      const found = await read(connect(flags), id);
      if (!found.results)
        throw new ApiError("conflict", `Experiment ${id} has no results: it is ${found.status}.`);
      const text = isCsv
        ? csvText(experimentTable(found.results), { bom: flags.out !== undefined })
        : jsonText(found);
      writeExport(flags, text, `experiment ${id}`);
    });
}

async function read(api: Api, id: number): Promise<Experiment> {
  return (await api.get(`/experiments/${id}`, ExperimentAnswer)).experiment;
}

function describe({ hypothesis, results }: Experiment): { text: string } {
  const nothing = results?.metrics.runs === 0 && NOTHING_FED;
  return { text: lines(hypothesis && `Hypothesis: ${hypothesis}`, results && resultsText(results), nothing) };
}

function resultsText(results: ExperimentResults): string {
  const { cells, metrics, verdicts } = results;
  const shown = (holder: Holder | null): string =>
    holder
      ? `${holder.name}: ${scoreText(results.objective ?? {}, holder.score_s)} (${holder.samples})`
      : "empty";
  return lines(
    tableOf(cells, ({ cell, before, after, recorded }) => ({
      cell,
      "in the snapshot: score (samples)": shown(before),
      afterwards: `${shown(after)}${before?.genome_hash === after?.genome_hash ? "" : ", changed hands"}`,
      "on record":
        recorded && recorded.genome_hash === after?.genome_hash ? "the same" : (recorded?.name ?? ""),
    })),
    Object.entries(metrics)
      .map(([name, value]) => `${name} ${metricText(results, name, value)}`)
      .join(", "),
    tableOf(verdicts, (verdict) => ({
      expectation: expectationText(results, verdict),
      actual: metricText(results, verdict.metric, verdict.actual),
      verdict: metOrNot(verdict.passed),
    })),
  );
}

function metOrNot(passed: boolean): string {
  return passed ? "met" : "not met";
}
