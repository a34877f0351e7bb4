/**
 * Calibrates every `calibrate_every` outcomes, at no cost to a result. Counting the backlog takes reads, so
 * each isolate remembers the earliest ledger position at which it could be due, and counts only from there.
 */

import type { ArchiveContext } from "../../store/archive-context.ts";
import { only } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { compareWorkers } from "../workers/compare-workers.ts";
import { consumeOutcomes } from "./calibrate.ts";
import { countBacklog } from "./chunk-sql.ts";

/** After an exclusion the workers' roster is rebuilt. Each calibration does only this much of that, so that it stays short. */
const ROSTER_CHUNKS = 4;

/** In ledger events. A roster is read and written whole, which costs as much as the rest of a calibration. */
const COMPARE_EVERY = 500;

/** Cloudflare ends work this long after the answer, perhaps without a word. */
const BACKGROUND_MS = 30_000;

/** How many calibrations follow one result, while more keep coming due. */
const MOST_IN_A_ROW = 5;

interface Pace {
  dueSeq: number;
  comparisonDueSeq: number;
  latestSeq: number;
  /** Of overlapping calibrations only one commits, so an isolate runs one at a time. */
  busyUntilMs: number;
}

const paces = new WeakMap<ArchiveContext, Pace>();

/** Called once results up to `seq` are stored. */
export function calibrateWhenDue(invocation: Invocation, context: ArchiveContext, seq: number): void {
  const every = context.spec.rules.calibrate_every;
  const pace = paces.get(context) ?? { dueSeq: every, comparisonDueSeq: 0, latestSeq: 0, busyUntilMs: 0 };
  paces.set(context, pace);
  pace.latestSeq = Math.max(pace.latestSeq, seq);
  if (seq < pace.dueSeq || invocation.now < pace.busyUntilMs) return;
  pace.busyUntilMs = invocation.now + BACKGROUND_MS;
  invocation.defer("calibration", async (later) => {
    try {
      for (let turn = 0; turn < MOST_IN_A_ROW && pace.latestSeq >= pace.dueSeq; turn++) {
        await calibrateIfDue(later, context.archive, every, pace);
      }
    } finally {
      pace.busyUntilMs = 0;
    }
  });
}

async function calibrateIfDue(
  invocation: Invocation,
  archive: number,
  every: number,
  pace: Pace,
): Promise<void> {
  pace.dueSeq = pace.latestSeq + every;
  const { outcomes, last_seq } = only(await invocation.db.all(countBacklog({ archive })));
  if (outcomes < every) {
    pace.dueSeq = last_seq + every - outcomes;
    return;
  }
  await consumeOutcomes(invocation, archive);
  if (last_seq < pace.comparisonDueSeq) return;
  pace.comparisonDueSeq = last_seq + COMPARE_EVERY;
  await compareWorkers(invocation.db, archive, ROSTER_CHUNKS);
}
