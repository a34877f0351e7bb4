import { NO_WEIGHTS, toCoefficients, toWeights } from "../model/judge/judge.ts";
import { measuresOf } from "../model/measures.ts";
import { aggregateBehind, goalOf } from "../model/objective.ts";
import type { JudgesAnswer } from "../protocol/calibration.ts";
import type { Elite, Personas } from "../protocol/personas.ts";
import { FORMAT, FORMAT_VERSION } from "../protocol/snapshots.ts";
import type { SpecAnswer } from "../protocol/spec.ts";
import { fileText } from "./file.ts";
import { columnsOf, goalColumns, TABLE_NAMES, type TableName } from "./tables.ts";

type StartingElite = Pick<
  Elite,
  | "cell"
  | "genome"
  | "genome_hash"
  | "measures"
  | "sample_measures"
  | "mean_s"
  | "score_s"
  | "mean_gold"
  | "samples"
>;

interface Live {
  terms: Pick<SpecAnswer, "epoch" | "spec" | "builds" | "patch_ids" | "max_ticks">;
  personas: { elites: StartingElite[]; candidates: Personas["candidates"] };
  judges: Pick<JudgesAnswer, "judges">;
}

/**
 * The snapshot file that offline learning starts from: the live epoch, champion and elites. The elites keep their
 * aggregates, so a local winner has had to beat them, but no samples.
 */
export function startingFile({ terms, personas, judges }: Live, now: number): string {
  const { epoch, spec, builds, patch_ids, max_ticks } = terms;
  const champion = judges.judges.find(({ status }) => status === "champion");
  const weights = toWeights(spec, toCoefficients(spec, champion?.weights ?? NO_WEIGHTS));
  const elites = personas.elites.map((elite) => ({
    ...elite,
    ...goalColumns(spec, elite.cell),
    ...Object.fromEntries(
      measuresOf(spec).map(({ name }, index) => [
        `mean_measure_${index + 1}`,
        (elite.sample_measures ?? elite.measures)[name],
      ]),
    ),
    m2: aggregateBehind(goalOf(spec.objective, elite.cell), elite).m2,
    gold_sum: elite.mean_gold * elite.samples,
    ranked: Number(elite.samples < spec.rules.candidate_max_samples),
  }));
  const seeds = personas.candidates.filter(({ seed }) => seed).map((seed) => ({ ...seed, epoch }));

  const rows: Partial<Record<TableName, Record<string, unknown>[]>> = {
    epochs: [{ epoch, spec, note: null, builds, patch_ids, started_ms: now, max_ticks }],
    calibration: [
      { champion_id: 1, challenger_id: null, calibrated_ms: null, n1_cv_prior: null, priors: null },
    ],
    judges: [{ id: 1, epoch, weights, parent_id: null, drift_factor: 1, created_ms: now, crowned_ms: now }],
    elites,
    seeds,
    genomes: [...new Map([...elites, ...seeds].map((row) => [row.genome_hash, row])).values()],
    stats: elites,
    bases: elites,
  };
  const tables = TABLE_NAMES.map((name) => ({
    name,
    columns: columnsOf(name).map(([column]) => column),
    rows: (rows[name] ?? []).map((row) =>
      columnsOf(name).map(([column, { travels, toFile, absent = 0 }]) => {
        // What a row leaves out is a count or a sum that starts at nothing.
        const value = row[column] === undefined ? absent : row[column];
        return travels === "json" && toFile ? toFile(value as never, spec) : value;
      }),
    ),
  }));
  const about = {
    archive: "live",
    name: "offline start",
    note: null,
    created_ms: now,
    created_by: "offline",
  };
  return fileText({ format: FORMAT, format_version: FORMAT_VERSION, ...about, event_seq: 0 }, tables);
}
