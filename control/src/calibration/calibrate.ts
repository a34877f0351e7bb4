/**
 * How each outcome is consumed exactly once.
 *
 * An archive has a cursor into its ledger. A run reads one chunk of outcomes past the cursor, and learns from
 * it in memory. One batch then stores what was learned, marks the outcomes, appends an event and moves the
 * cursor, and all of it is guarded by the cursor and the epoch being as they were read. Of two overlapping
 * runs one wins each chunk; the other finds the cursor moved and goes on from there. A run that dies has
 * either committed a chunk or not touched it.
 */
import { loadHead } from "../archive/head.ts";
import { addSpread, estimateCv, type Spread, type SpreadSample } from "../core/cv-prior.ts";
import type { CalibrateAnswer } from "../core/wire/calibration.ts";
import { CHUNK_ROWS, type Database, only } from "../db/database.ts";
import { query, type Statement } from "../db/query.ts";
import { type Act, eventId, eventsAfter, LAST_SEQ, recordChange } from "../ledger/append.ts";
import { logFailure } from "../log.ts";

/** Consumes the outcomes that were waiting when it began, or as many as one invocation can. */
export async function calibrate(act: Act, name: string): Promise<CalibrateAnswer> {
  return calibrateArchive(act, (await loadHead(act, name)).archive);
}

/** Longest-waiting first. One archive's failure does not hold up the rest. */
export async function calibrateAll(act: Act): Promise<void> {
  const failures: unknown[] = [];
  for (const { id, name } of await act.db.all(selectWaiting({}))) {
    if (!act.db.hasTripsLeft) break;
    await calibrateArchive(act, id).catch((error: unknown) => {
      logFailure("calibration", error, { archive: name });
      failures.push(error);
    });
  }
  if (failures.length > 0) throw new AggregateError(failures, "calibration failed for some archives");
}

async function calibrateArchive(act: Act, archive: number): Promise<CalibrateAnswer> {
  const { db } = act;
  let { chunk } = await step(db, [], { archive });
  const until = chunk?.last_seq;
  let consumed = 0;
  while (chunk && chunk.outcomes > 0 && db.hasTripsLeft) {
    const next = await step(db, commit(act, archive, chunk), { archive, until });
    if (next.committed) consumed += chunk.outcomes;
    chunk = next.chunk;
  }
  const remaining = chunk?.outcomes ? only(await db.all(countBacklog({ archive, until }))).outcomes : 0;
  return { ok: true, consumed, promoted: false, remaining };
}

interface Chunk extends ChunkRow {
  samples: SpreadSample[];
}

/** Commits one chunk and reads the next in the same trip. There is no chunk once the archive is deleted. */
async function step(
  db: Database,
  writes: Statement[],
  range: Range,
): Promise<{ committed: boolean; chunk?: Chunk }> {
  const state = selectChunk(range);
  const samples = selectSamples(range);
  const rows = await db.batch([...writes, state, samples]);
  const [row] = rows(state);
  return {
    committed: writes.some((write) => rows(write).length > 0),
    chunk: row && { ...row, samples: rows(samples) },
  };
}

function commit(act: Act, archive: number, chunk: Chunk): Statement[] {
  const { epoch, consumed_seq: after_seq, to_seq, outcomes } = chunk;
  const { freedom, squares, scale } = chunk.samples.reduce<Spread>(addSpread, chunk);
  const n1_cv_prior = estimateCv({ freedom, squares, scale });
  const params = { archive, epoch, after_seq, to_seq, now: act.now, freedom, squares, scale, n1_cv_prior };
  const digest = { degrees_of_freedom: freedom, n1_cv_prior };
  return [
    storeLearning(params),
    recordChange(act, archive, "calibration", { epoch, from_seq: after_seq + 1, to_seq, outcomes, digest }),
    markConsumed(params),
  ];
}

interface Range {
  archive: number;
  /** Outcomes after this seq are left for a later run, so that a busy archive cannot keep this one going. */
  until?: number;
}

interface ChunkRow extends Spread {
  epoch: number;
  consumed_seq: number;
  to_seq: number;
  outcomes: number;
  last_seq: number;
}

const CURSOR = "(SELECT consumed_seq FROM calibration WHERE archive_id = @archive)";
const BACKLOG = `
  SELECT seq FROM events WHERE ${eventsAfter(CURSOR)} AND kind = 'result' AND seq <= coalesce(@until, seq)`;
const CHUNK = `(${BACKLOG} ORDER BY id LIMIT ${CHUNK_ROWS})`;

export const countBacklog = query<Range, { outcomes: number }>(
  `SELECT count(*) AS outcomes FROM (${BACKLOG})`,
);

const selectChunk = query<Range, ChunkRow>(`
  SELECT epoch, consumed_seq, freedom, squares, scale, to_seq, outcomes, ${LAST_SEQ} AS last_seq
  FROM archives JOIN calibration ON archive_id = id,
    (SELECT coalesce(max(seq), 0) AS to_seq, count(*) AS outcomes FROM ${CHUNK})
  WHERE id = @archive AND state <> 'deleting'`);

/** Outcomes of earlier epochs are consumed unused. So are audits, and uploads, which were chosen for being good. */
const selectSamples = query<Range, SpreadSample>(`
  SELECT survival_s, earlier_samples, earlier_mean_s FROM samples
  WHERE archive_id = @archive AND epoch = (SELECT epoch FROM archives WHERE id = @archive)
    AND seq > ${CURSOR} AND seq <= (SELECT max(seq) FROM ${CHUNK})
    AND job <> 'audit' AND NOT uploaded
  ORDER BY seq`);

interface Learning extends Spread {
  archive: number;
  epoch: number;
  after_seq: number;
  to_seq: number;
  now: number;
  n1_cv_prior: number | null;
}

const storeLearning = query<Learning, { consumed_seq: number }>(`
  UPDATE calibration SET consumed_seq = @to_seq, calibrated_ms = @now,
    freedom = @freedom, squares = @squares, scale = @scale, n1_cv_prior = @n1_cv_prior
  WHERE archive_id = @archive AND consumed_seq = @after_seq
    AND EXISTS (SELECT 1 FROM archives WHERE id = @archive AND epoch = @epoch AND state <> 'deleting')
  RETURNING consumed_seq`);

/** Follows the calibration's event directly. */
const markConsumed = query<Learning>(`
  UPDATE events SET consumed_at = @now
  WHERE changes() > 0 AND id > ${eventId("@after_seq")} AND id <= ${eventId("@to_seq")} AND kind = 'result'`);

const selectWaiting = query<object, { id: number; name: string }>(`
  SELECT a.id, a.name FROM archives a JOIN calibration c ON c.archive_id = a.id
  WHERE a.state = 'live'
    AND EXISTS (SELECT 1 FROM events WHERE ${eventsAfter("c.consumed_seq", "a.id")} AND kind = 'result')
  ORDER BY c.calibrated_ms, a.id`);
