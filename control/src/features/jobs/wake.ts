import { MAX_EXPIRIES } from "../../../protocol/jobs.ts";
import type { Chore, Named } from "../../store/chores.ts";
import { CHUNK_ROWS, type Database } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { LAST_SEQ, recordChange } from "../../store/ledger.ts";
import { query, type Statement } from "../../store/query.ts";
import { appendTouchedSql } from "./leases.ts";

/** Jobs beyond this many that nobody holds belong to a fleet that has gone. The oldest of them are dropped. */
const MAX_WAITING = 1000;

export const ON_LAST_LEASE = `expiries + 1 >= ${MAX_EXPIRIES}`;

/** Reclaims expired leases and keeps every archive's queue in bounds. */
export const TENDING: Chore = {
  what: "tending the queue",
  archives: (params) => selectUntidy(params),
  work: (invocation, { id }) => tendQueue(invocation, id),
};

export async function tendQueue(invocation: Invocation, archive: number): Promise<void> {
  const { db, now, actor } = invocation;
  const params = { archive, now, actor, kind: "wake", data: "{}" } as const;
  await inChunks(db, reclaim(params), appendWake(params));
  await inChunks(db, trim({ archive }), recordChange(invocation, archive, "trim", { keep: MAX_WAITING }));
}

/** Repeats a change, with its event, for as long as it fills a chunk. */
async function inChunks(db: Database, change: Statement, event: Statement): Promise<void> {
  for (let changed = CHUNK_ROWS; changed === CHUNK_ROWS && db.hasTripsLeft; ) {
    changed = (await db.batch([change, event])).changes(change);
  }
}

export const EXPIRED = "state = 'open' AND lease_until_ms BETWEEN 1 AND @now";
const UNHELD = "(state <> 'open' OR lease_until_ms = 0)";

const selectUntidy = query("now")<Named>(`
  SELECT id, name FROM archives a
  WHERE state = 'live' AND (
    SELECT max(${EXPIRED}) OR sum(${UNHELD}) > ${MAX_WAITING} FROM jobs WHERE archive_id = a.id)`);

export const RECLAIM = `
  worker = NULL, lease_until_ms = 0, touched_seq = ${LAST_SEQ} + 1,
  expiries = expiries + 1, state = iif(${ON_LAST_LEASE}, 'retired', 'open')`;

const reclaim = query("archive now")(`
  UPDATE jobs SET ${RECLAIM}
  WHERE archive_id = @archive
    AND number IN (SELECT number FROM jobs WHERE archive_id = @archive AND ${EXPIRED} LIMIT ${CHUNK_ROWS})`);

export const appendWake = query("archive now actor kind data")(appendTouchedSql("archive_id = @archive"));

/** A result for a dropped job still counts. Only the planner does not learn from it. */
export const trim = query("archive")(`
  DELETE FROM jobs WHERE archive_id = @archive AND number IN (
    SELECT number FROM jobs WHERE archive_id = @archive AND ${UNHELD}
    ORDER BY number DESC LIMIT ${CHUNK_ROWS} OFFSET ${MAX_WAITING})`);
