/**
 * How each outcome is consumed exactly once.
 *
 * An archive has a cursor into its ledger. A run reads one chunk of outcomes past the cursor, and learns from
 * it in memory. One batch then stores what was learned, marks the outcomes, appends an event and moves the
 * cursor, and all of it is guarded by the cursor, the epoch and the judges being as they were read. Of two
 * overlapping runs one wins each chunk; the other finds the cursor moved and goes on from there. A run that
 * dies has either committed a chunk or not touched it.
 */

import type { CalibrateAnswer } from "../../../protocol/calibration.ts";
import { loadContext } from "../../store/archive-context.ts";
import { only } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { logFailure } from "../../store/log.ts";
import { compareWorkers } from "../workers/compare-workers.ts";
import { selectBehind } from "../workers/roster-sql.ts";
import { planCommit, planRead } from "./chunk.ts";
import { countBacklog, selectWaiting } from "./chunk-sql.ts";

/** Consumes the outcomes that were waiting when it began, or as many as one invocation can, and compares the workers. */
export async function calibrate(invocation: Invocation, name: string): Promise<CalibrateAnswer> {
  const { archive } = await loadContext(invocation, name);
  const answer = await consumeOutcomes(invocation, archive);
  await compareWorkers(invocation.db, archive);
  return answer;
}

/**
 * Longest-waiting first. One archive's failure does not hold up the rest. Workers are compared last, since
 * rebuilding a roster can take long, and no judge should wait for that.
 */
export async function calibrateAll(invocation: Invocation): Promise<void> {
  const { db } = invocation;
  const [waiting, behind] = [selectWaiting({}), selectBehind({})];
  const rows = await db.batch([waiting, behind]);
  const steps = [
    ...rows(waiting).map(({ id, name }) => ({ name, run: () => consumeOutcomes(invocation, id) })),
    ...rows(behind).map(({ id, name }) => ({ name, run: () => compareWorkers(db, id) })),
  ];
  const failures: unknown[] = [];
  for (const { name, run } of steps) {
    if (!db.hasTripsLeft) break;
    await run().catch((error: unknown) => {
      logFailure("calibration", error, { archive: name });
      failures.push(error);
    });
  }
  if (failures.length > 0) throw new AggregateError(failures, "calibration failed for some archives");
}

/** Up to `lastSeq`, or else the end of the ledger as it is now. */
export async function consumeOutcomes(
  invocation: Invocation,
  archive: number,
  lastSeq?: number,
): Promise<CalibrateAnswer> {
  const { db } = invocation;
  const first = planRead({ archive, until: lastSeq });
  let chunk = first.finish(await db.batch(first.statements));
  const until = lastSeq ?? chunk?.last_seq;
  const answer: CalibrateAnswer = { ok: true, consumed: 0, promoted: false, remaining: 0 };
  while (chunk && chunk.outcomes > 0 && db.hasTripsLeft) {
    // One trip commits a chunk and reads the next.
    const [commit, read] = [planCommit(invocation, archive, chunk), planRead({ archive, until })];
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
export async function calibrateChunk(invocation: Invocation, archive: number, limit: number): Promise<void> {
  const read = planRead({ archive, limit });
  const chunk = read.finish(await invocation.db.batch(read.statements));
  if (chunk?.outcomes) await invocation.db.batch(planCommit(invocation, archive, chunk).statements);
}
