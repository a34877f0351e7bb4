import type { Sample } from "../../protocol/personas.ts";

/** The columns that hold a result's field of the same name, apart from its two doubles. */
export const AS_POSTED = [
  "genome_hash",
  "cell",
  "seed",
  "finder",
  "job",
  "job_id",
  "target_cell",
  "capped",
  "uploaded",
  "worker",
  "build",
  "patch_id",
];

export const SAMPLE_COLUMNS = `
  seq, ts, epoch, cell, target_cell, job, seed, survival_s, gold, capped, uploaded, finder, worker, build,
  patch_id, job_id, genome_hash, generation, excluded`;

type Flag = "capped" | "uploaded" | "excluded";
export type SampleRow = Omit<Sample, Flag> & Record<Flag, number>;

export function parseSample(row: SampleRow): Sample {
  return { ...row, capped: row.capped === 1, uploaded: row.uploaded === 1, excluded: row.excluded === 1 };
}
