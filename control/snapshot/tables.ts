/** The tables of a snapshot, in the order of the file. Nothing else can be written to one or imported from one. */

import * as z from "zod";
import { isPlacedByGenome, poolOf } from "../model/cell.ts";
import { Count, Figure, Size } from "../model/math/stored.ts";
import { MOST_METRICS } from "../model/metrics.ts";
import { goalOf } from "../model/objective.ts";
import { AcceptedBuilds, AcceptedPatches } from "../protocol/epochs.ts";
import { EXCLUDABLE } from "../protocol/exclusions.ts";
import { Label, matching, Note, text } from "../protocol/fields.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import { LIMITS } from "../protocol/limits.ts";
import { BuildChange, Players, QuestionKind, QuestionStatus } from "../protocol/questions.ts";
import { JobKind, SeedText } from "../protocol/results.ts";
import { Actor } from "../protocol/snapshots.ts";
import type { Spec } from "../protocol/spec.ts";
import { plannerSchema } from "../search/state.ts";
import { added, type Column, double, GENOME, json, jsonText, plain, SPEC } from "./columns.ts";
import { StoredPrior, StoredWeights, sumsSchema } from "./learned-state.ts";

interface Table {
  columns: Record<string, Column>;
  maxRows: number;
  /** So many of its largest rows fit the 2 MB of one stored chunk. */
  chunkRows: number;
}

const Score = z
  .number()
  .min(-4 * LIMITS.objectiveMagnitude)
  .max(4 * LIMITS.objectiveMagnitude);
const CellName = text(2 * LIMITS.labelLength + 1).min(3);

const count = plain(Count);
const positive = plain(Count.min(1));
const time = plain(z.int().min(0));
const flag = plain(z.literal([0, 1]));
const label = plain(Label.nullable());
const cell = plain(CellName);
const genome_hash = plain(matching(/^[0-9a-f]{16}$/, "must be 16 lower-case hex digits"));
const generation = plain(z.int().min(0));
const name = plain(text(4 * LIMITS.labelLength));
const score = double(Score);
const size = double(Size);
const orNull = (schema: z.ZodType): Column => plain(schema.nullable());

const reading = added(double(Score.nullable()), null);
const measures = (prefix: string) =>
  Object.fromEntries([1, 2, 3, 4].map((place) => [`${prefix}measure_${place}`, reading]));
const verbatim = (schema: z.ZodType): Column => added(jsonText(schema), null);
const storedMetrics = (entry: z.ZodType): Column =>
  verbatim(
    z.union([z.array(Figure.nullable()).max(MOST_METRICS), z.record(text(LIMITS.labelLength + 1), entry)]),
  );
const metric_totals = storedMetrics(z.tuple([Count.min(1), Figure]));

const pair = { epoch: positive, genome_hash, cell };
const aggregate = { ...pair, samples: positive, mean_s: score, m2: size };
const base = { ...aggregate, gold_sum: size, capped_samples: count, ...measures("mean_") };

function many(chunkRows: number, columns: Table["columns"]): Table {
  return { columns, chunkRows, maxRows: LIMITS.snapshotRows };
}

function one(columns: Table["columns"]): Table {
  return { columns, chunkRows: 1, maxRows: 1 };
}

export const TABLES = {
  // First, since the last epoch's spec gives meaning to the rest.
  epochs: {
    chunkRows: 1,
    maxRows: 10_000,
    columns: {
      epoch: positive,
      spec: SPEC,
      note: orNull(Note),
      builds: json(() => AcceptedBuilds),
      patch_ids: json(() => AcceptedPatches),
      started_ms: time,
      max_ticks: added(orNull(z.int().min(0)), null),
      metric_names: verbatim(z.array(Label).max(MOST_METRICS)),
    },
  },
  calibration: one({
    consumed_seq: count,
    calibrated_ms: orNull(Count),
    freedom: count,
    squares: double(Figure),
    scale: double(Figure),
    n1_cv_prior: double(z.number().min(0).lt(1).nullable()),
    champion_id: positive,
    challenger_id: orNull(Count),
    rolled_back: flag,
    priors: json(() => StoredPrior.nullable()),
    relearn_after: added(orNull(Count), null),
  }),
  exclusions: many(100, {
    id: positive,
    epoch: positive,
    field: plain(z.enum(EXCLUDABLE)),
    value: plain(Label),
    reason: plain(Note),
    samples: count,
    created_ms: time,
    created_by: plain(Actor),
    undone_ms: orNull(Count),
  }),
  judges: many(10, {
    id: positive,
    epoch: positive,
    created_ms: time,
    weights: json(() => StoredWeights),
    parent_id: orNull(Count),
    samples: count,
    drift_factor: size,
    shadow_n: count,
    error: size,
    champion_error: size,
    crowned_ms: orNull(Count),
    approved: flag,
  }),
  judge_sums: one({ sums: json(sumsSchema) }),
  planners: one({ version: count, state: json(plannerSchema) }),
  elites: many(400, {
    ...pair,
    name,
    parent_id: label,
    generation,
    promoted_seq: count,
    samples: plain(Count.min(2)),
    mean_s: score,
    score_s: score,
    mean_gold: size,
    capped_samples: count,
    finder: plain(Label),
    build: label,
    updated_ms: time,
  }),
  promotions: many(500, { ...pair, seq: positive, ts: time, name, mean_s: score, samples: positive }),
  seeds: {
    ...many(1000, { ...pair, mean_s: double(Score.nullable()), designed: flag, misses: count }),
    // Each isolate holds an archive's seeds in memory.
    maxRows: 10 * LIMITS.openSeedGenomes,
  },
  pins: one({ cell, genome_hash }),
  jobs: many(200, {
    number: plain(Count.min(1000)),
    job: plain(JobKind),
    purpose: plain(z.string().regex(/^(?!constructor)[a-z][a-z\d:-]{0,63}$/)),
    cell,
    cell_index: count,
    seed: plain(Count.lt(SEED_RANGE)),
    genome_hash,
    label: plain(text(1000)),
    state: plain(z.enum(["open", "done", "retired"])),
    worker: label,
    lease_ms: orNull(Count),
    lease_until_ms: time,
    touched_seq: orNull(Count),
    failures: count,
    expiries: count,
  }),
  genomes: many(100, {
    genome_hash,
    genome: GENOME,
    parent_id: label,
    generation: orNull(z.int().min(0)),
  }),
  stats: many(100, {
    ...base,
    fair_samples: count,
    fair_mean_s: score,
    ranked: flag,
    sign: added(plain(z.literal([1, -1])), 1),
    is_win: added(flag, 0),
    target: reading,
    pool: added(label, null),
    cells_played: verbatim(z.record(z.string(), Count)),
    metric_totals,
  }),
  audits: many(1000, { ...aggregate, m3: added(double(Figure.nullable()), null) }),
  bases: many(1000, base),
  failures: many(1000, { ...pair, jobs: positive }),
  crashes: many(10, {
    ...pair,
    cause: plain(text(2 * LIMITS.noteLength)),
    jobs: positive,
    last_ms: time,
    error: plain(Note),
    build: label,
    job_id: plain(Label),
    seed: plain(Count.lt(SEED_RANGE)),
    cases: json(() => z.record(z.string(), Count)),
  }),
  samples: many(100, {
    ...pair,
    seq: positive,
    ts: time,
    seed: plain(SeedText),
    finder: plain(Label),
    job: plain(JobKind),
    job_id: label,
    target_cell: orNull(CellName),
    survival_s: score,
    gold: double(z.number().min(0).max(LIMITS.gold)),
    capped: flag,
    uploaded: flag,
    worker: label,
    build: label,
    patch_id: label,
    generation,
    earlier_samples: count,
    earlier_mean_s: score,
    key_id: added(label, null),
    excluded: added(flag, 0),
    ...measures(""),
    metrics: storedMetrics(Figure),
  }),
  /** The outcomes that calibration has yet to consume. */
  inherited: many(10_000, { seq: positive }),
  // A new table goes last, since an unfinished backup's cursor names its table by place.
  audit_details: many(100, {
    ...pair,
    samples: positive,
    capped_samples: count,
    ...measures("mean_"),
    metric_totals,
  }),
  // Only a backup has rows in these two, and only those of questions that have ended.
  questions: many(10, {
    id: positive,
    seq: positive,
    kind: plain(QuestionKind),
    status: plain(QuestionStatus.exclude(["running"])),
    note: orNull(Note),
    builds: json(() => z.array(Label)),
    created_ms: time,
    created_by: plain(Actor),
    ended_ms: time,
    runs: count,
    headline: orNull(z.string()),
    change: jsonText(BuildChange),
    players: jsonText(Players),
  }),
  question_texts: many(5, {
    question_id: positive,
    name: plain(z.literal("report")),
    place: count,
    seq: positive,
    text: plain(z.string()),
  }),
} satisfies Record<string, Table>;

export type TableName = keyof typeof TABLES;
export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

export function columnsOf(table: TableName): [name: string, column: Column][] {
  return Object.entries(TABLES[table].columns);
}

/** Lays out a row that has the `given` columns, perhaps those of an earlier format, as this format does. */
export function arranger(table: TableName, given: string[]): (row: unknown[]) => unknown[] {
  const sources = columnsOf(table).map(([name, { absent }]) => ({ place: given.indexOf(name), absent }));
  return (row) => sources.map(({ place, absent }) => (place < 0 ? absent : row[place]));
}

/** A row's values in the order of its table's columns, from the database's form to the file's or back. */
export function converter(
  table: TableName,
  to: "toFile" | "toStored",
  spec: Spec,
): (row: unknown[]) => unknown[] {
  const conversions = columnsOf(table).map(([, column]) => column[to]);
  return (row) =>
    conversions.map((convert, index) => {
      const value = row[index] ?? null;
      return convert && value !== null ? convert(value as never, spec) : value;
    });
}

/** The columns of `stats` that follow from the spec. */
export function goalColumns(spec: Spec, cell: string): Record<string, number | string | null> {
  const { sign, target, is_win } = goalOf(spec.objective, cell);
  return { sign, target, is_win: Number(is_win), pool: isPlacedByGenome(spec) ? poolOf(spec, cell) : null };
}
