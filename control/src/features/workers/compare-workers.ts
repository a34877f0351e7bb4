/**
 * How each sample reaches the roster exactly once.
 *
 * The roster has a cursor of its own. A run reads it with a chunk of samples past that cursor, adds them in memory, and
 * stores it only if the cursor, the epoch and the exclusions are as they were read. A run that loses reads again. An
 * archive with no roster, or with one made under other exclusions, starts from its epoch's first sample.
 */
import { cellsOf } from "../../../model/cell.ts";
import { plannedSeqOf } from "../../../model/job-id.ts";
import { addRun } from "../../../model/workers/roster.ts";
import { parseRoster, type StoredRoster, storeRoster } from "../../../model/workers/stored-roster.ts";
import type { Spec } from "../../../protocol/spec.ts";
import type { Database } from "../../store/database.ts";
import * as sql from "./roster-sql.ts";

/** Takes in the samples that were there when it began, or as many as `maxChunks` and one invocation allow. */
export async function compareWorkers(db: Database, archive: number, maxChunks = Infinity): Promise<void> {
  let until: number | undefined;
  for (let chunks = 0; chunks < maxChunks && db.hasTripsLeft; chunks++) {
    const [state, samples] = [sql.selectRoster({ archive }), sql.selectRuns({ archive })];
    const read = await db.batch([state, samples]);
    const [[row], runs] = [read(state), read(samples)];
    const to_seq = runs.at(-1)?.seq;
    until ??= row?.last_seq ?? 0;
    if (!row || to_seq === undefined || row.counted_seq >= until) return;

    const chunk = {
      ...withRuns(row, runs),
      archive,
      basis: row.basis,
      after_seq: row.counted_seq,
      to_seq,
      samples: row.samples + runs.length,
    };
    const store = sql.storeWorkers(chunk);
    const stored = await db.batch([store, sql.storeComparisons(chunk)]);
    if (stored.changes(store) > 0 && runs.length < sql.SAMPLES_IN_CHUNK) return;
  }
}

function withRuns(row: sql.RosterRow, runs: sql.RunRow[]): StoredRoster {
  const roster = parseRoster(row);
  const spec: Spec = JSON.parse(row.spec);
  const cells = cellsOf(spec);
  for (const { worker, cell, job_id, uploaded, excluded, ...posted } of runs) {
    if (worker === null) continue;
    addRun(roster, {
      ...posted,
      worker,
      cell_index: cells.indexOf(cell),
      planned_seq: plannedSeqOf(job_id ?? ""),
      uploaded: uploaded === 1,
      excluded: excluded === 1,
    });
  }
  return storeRoster(roster);
}
