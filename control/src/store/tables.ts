import { CHUNK_ROWS } from "./database.ts";

/** Every table that holds an archive's state, with the rest of its key after `archive_id`. */
export const STATE_TABLES = {
  samples: ["epoch", "seq"],
  stats: ["epoch", "genome_hash", "cell"],
  audits: ["epoch", "genome_hash", "cell"],
  audit_details: ["epoch", "genome_hash", "cell"],
  bases: ["epoch", "genome_hash", "cell"],
  failures: ["epoch", "genome_hash", "cell"],
  crashes: ["epoch", "cause"],
  elites: ["epoch", "cell"],
  promotions: ["epoch", "seq"],
  seeds: ["epoch", "cell", "genome_hash"],
  genomes: ["genome_hash"],
  epochs: ["epoch"],
  exclusions: ["id"],
  pins: [],
  jobs: ["number"],
  planners: [],
  judges: ["id"],
  judge_sums: [],
  calibration: [],
  inherited: ["seq"],
  ancestry: ["to_seq"],
  questions: ["id"],
  question_texts: ["question_id", "name", "place"],
} satisfies Record<string, string[]>;

/** What has been worked out from the current epoch's samples, and can be again. */
export const DERIVED_TABLES = { rosters: [], comparisons: [], trails: [], tails: [] };

/** All of an archive's tables. No snapshot holds the extra ones. Triggers fill `names` and `wanderers`. */
export const ARCHIVE_TABLES = {
  ...STATE_TABLES,
  ...DERIVED_TABLES,
  names: ["epoch", "name", "genome_hash"],
  wanderers: ["epoch", "genome_hash"],
  segments: ["last_seq"],
  trials: ["job_id"],
  outcomes: ["question_id", "place"],
  blocks: ["question_id", "seed"],
  learners: ["worker", "build"],
};

const LARGE_ROWS = 50;

/** Deletes one chunk of the archive's rows that meet `condition`. */
export function deleteChunkSql(table: string, key: string[], condition: string): string {
  const columns = ["archive_id", ...key].join(", ");
  return `
    DELETE FROM ${table} WHERE (${columns}) IN (
      SELECT ${columns} FROM ${table} WHERE archive_id = @archive AND ${condition} LIMIT ${["segments", "question_texts"].includes(table) ? LARGE_ROWS : CHUNK_ROWS})`;
}
