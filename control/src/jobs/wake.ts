import type { Act } from "../act.ts";
import { CHUNK_ROWS } from "../db/database.ts";
import { query } from "../db/query.ts";
import { LAST_SEQ, recordChange } from "../ledger/append.ts";
import { appendTouchedSql } from "./leases.ts";

/** Jobs beyond this many that nobody holds belong to a fleet that has gone. The oldest of them are dropped. */
const MAX_WAITING = 1000;

/** A job that has outlived this many leases probably kills whoever flies it. */
export const MAX_EXPIRIES = 5;

/** Reclaims expired leases and keeps every archive's queue in bounds. */
export async function tendQueues(act: Act): Promise<void> {
  const { db, now, actor } = act;
  for (const { id: archive } of await db.all(selectUntidy({ now }))) {
    for (let changed = CHUNK_ROWS; changed === CHUNK_ROWS && db.hasTripsLeft; ) {
      const params = { archive, now, actor, kind: "wake", data: "{}" } as const;
      const tidying = reclaim(params);
      changed = (await db.batch([tidying, appendWake(params)])).changes(tidying);
    }
    for (let changed = CHUNK_ROWS; changed === CHUNK_ROWS && db.hasTripsLeft; ) {
      const trimming = trim({ archive });
      const event = recordChange(act, archive, "trim", { keep: MAX_WAITING });
      changed = (await db.batch([trimming, event])).changes(trimming);
    }
  }
}

const EXPIRED = "state = 'open' AND lease_until_ms BETWEEN 1 AND @now";
const UNHELD = "(state <> 'open' OR lease_until_ms = 0)";

const selectUntidy = query<{ now: number }, { id: number }>(`
  SELECT id FROM archives a
  WHERE state = 'live' AND (
    SELECT max(${EXPIRED}) OR sum(${UNHELD}) > ${MAX_WAITING} FROM jobs WHERE archive_id = a.id)`);

const reclaim = query<{ archive: number; now: number }>(`
  UPDATE jobs SET worker = NULL, lease_until_ms = 0, touched_seq = ${LAST_SEQ} + 1,
    expiries = expiries + 1, state = iif(expiries + 1 >= ${MAX_EXPIRIES}, 'retired', 'open')
  WHERE archive_id = @archive
    AND number IN (SELECT number FROM jobs WHERE archive_id = @archive AND ${EXPIRED} LIMIT ${CHUNK_ROWS})`);

const appendWake = query<{ archive: number; now: number; actor: string; kind: "wake"; data: string }>(
  appendTouchedSql("archive_id = @archive"),
);

/** A result for a dropped job still counts. Only the planner does not learn from it. */
const trim = query<{ archive: number }>(`
  DELETE FROM jobs WHERE archive_id = @archive AND number IN (
    SELECT number FROM jobs WHERE archive_id = @archive AND ${UNHELD}
    ORDER BY number DESC LIMIT ${CHUNK_ROWS} OFFSET ${MAX_WAITING})`);
