/**
 * How each outcome is consumed exactly once.
 *
 * An archive has a cursor into its ledger. A run reads one chunk of outcomes past the cursor, and learns from
 * it in memory. One batch then stores what was learned, marks the outcomes, appends an event and moves the
 * cursor, and all of it is guarded by the cursor, the epoch and the judges being as they were read. Of two
 * overlapping runs one wins each chunk; the other finds the cursor moved and goes on from there. A run that
 * dies has either committed a chunk or not touched it.
 */

import type { Act } from "../act.ts";
import { loadHead } from "../archive/head.ts";
import type { CalibrateAnswer } from "../core/wire/calibration.ts";
import { only } from "../db/database.ts";
import { logFailure } from "../log.ts";
import { planCommit, planRead } from "./chunk.ts";
import { countBacklog, selectWaiting } from "./chunk-sql.ts";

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

export async function calibrateArchive(act: Act, archive: number): Promise<CalibrateAnswer> {
  const { db } = act;
  const first = planRead({ archive });
  let chunk = first.finish(await db.batch(first.statements));
  const until = chunk?.last_seq;
  const answer: CalibrateAnswer = { ok: true, consumed: 0, promoted: false, remaining: 0 };
  while (chunk && chunk.outcomes > 0 && db.hasTripsLeft) {
    // One trip commits a chunk and reads the next.
    const [commit, read] = [planCommit(act, archive, chunk), planRead({ archive, until })];
    const rows = await db.batch([...commit.statements, ...read.statements]);
    for (const { crowned } of rows(commit.last)) {
      answer.consumed += chunk.outcomes;
      answer.promoted ||= crowned === 1;
    }
    chunk = read.finish(rows);
  }
  if (chunk?.outcomes) answer.remaining = only(await db.all(countBacklog({ archive, until }))).outcomes;
  return answer;
}

/** Consumes the next `limit` outcomes as one chunk, in an archive that nothing else acts on. */
export async function calibrateChunk(act: Act, archive: number, limit: number): Promise<void> {
  const read = planRead({ archive, limit });
  const chunk = read.finish(await act.db.batch(read.statements));
  if (chunk?.outcomes) await act.db.batch(planCommit(act, archive, chunk).statements);
}
