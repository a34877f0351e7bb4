import type { Attendance, PostedRun } from "../../../model/workers/roster.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { LAST_SEQ } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";

/** Samples are only read here, so a chunk is larger than one that changes rows. */
export const SAMPLES_IN_CHUNK = 5000;

/** Of the archive `a`: its epoch, and the exclusions in force. */
const BASIS = `a.epoch || ':' || (
  SELECT json_group_array(id) FROM (
    SELECT id FROM exclusions WHERE archive_id = a.id AND epoch = a.epoch AND undone_ms IS NULL ORDER BY id))`;

/** Each archive, with its roster unless that is void. */
const ROSTERS = `archives a LEFT JOIN rosters r ON r.archive_id = a.id AND r.basis = ${BASIS}`;
const CURSOR = "coalesce(r.counted_seq, 0)";

/** The samples that the roster lacks. */
const UNCOUNTED = `
  FROM samples WHERE archive_id = @archive AND epoch = (SELECT epoch FROM archives WHERE id = @archive)
    AND seq > (SELECT ${CURSOR} FROM ${ROSTERS} WHERE a.id = @archive)`;

export interface RosterRow {
  workers: string | null;
  comparisons: string | null;
  basis: string;
  counted_seq: number;
  samples: number;
  last_seq: number;
  spec: string;
}

/** A roster that is void or missing has no texts, and a cursor at 0. */
export const selectRoster = query("archive")<RosterRow>(`
  SELECT ${BASIS} AS basis, ${CURSOR} AS counted_seq, coalesce(r.samples, 0) AS samples, ${LAST_SEQ} AS last_seq,
    workers, comparisons, (SELECT spec FROM epochs WHERE archive_id = a.id AND epoch = a.epoch) AS spec
  FROM ${ROSTERS} LEFT JOIN comparisons c ON c.archive_id = r.archive_id
  WHERE a.id = @archive AND state <> 'deleting'`);

export interface RunRow extends Pick<PostedRun, "ts" | "genome_hash" | "job" | "survival_s" | "build"> {
  seq: number;
  worker: string | null;
  cell: string;
  job_id: string | null;
  uploaded: number;
  excluded: number;
}

export const selectRuns = query("archive")<RunRow>(`
  SELECT seq, ts, worker, genome_hash, cell, job, job_id, survival_s, build, uploaded, excluded
  ${UNCOUNTED} ORDER BY seq LIMIT ${SAMPLES_IN_CHUNK}`);

export const storeWorkers = query("archive basis to_seq samples workers after_seq")(`
  INSERT OR REPLACE INTO rosters (archive_id, basis, counted_seq, samples, workers)
  SELECT @archive, @basis, @to_seq, @samples, @workers FROM ${ROSTERS}
  WHERE a.id = @archive AND state <> 'deleting' AND ${BASIS} = @basis AND ${CURSOR} = @after_seq`);

/** Follows `storeWorkers` directly. */
export const storeComparisons = query("archive comparisons")(`
  INSERT OR REPLACE INTO comparisons (archive_id, comparisons) SELECT @archive, @comparisons WHERE changes() > 0`);

export const selectBehind = query()<{ id: number; name: string }>(`
  SELECT a.id, a.name FROM ${ROSTERS}
  WHERE state = 'live' AND EXISTS (SELECT 1 FROM samples WHERE archive_id = a.id AND epoch = a.epoch AND seq > ${CURSOR})
  ORDER BY a.id`);

interface ArrivalRow extends Omit<Attendance, "worker" | "builds"> {
  worker: string | null;
  /** That of its latest sample, as SQLite takes a bare column from the row that gave the max(). */
  build: string | null;
  all_samples: number;
}

/** The uncounted samples by worker: of all who are on the roster, and of more than enough others to fill the list. */
export const selectArrivals = query("archive")<ArrivalRow>(`
  SELECT worker, count(*) AS samples, sum(excluded) AS excluded_samples, max(seq), build, ts AS last_run_ms,
    sum(count(*)) OVER () AS all_samples
  ${UNCOUNTED} GROUP BY worker
  ORDER BY worker IN (SELECT value ->> 'worker' FROM ${ROSTERS}, json_each(r.workers) WHERE a.id = @archive) DESC,
    samples DESC
  LIMIT ${2 * LIMITS.workers}`);
