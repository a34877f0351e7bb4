/**
 * Calibrates every `calibrate_every` outcomes, at no cost to a result. Counting the backlog takes reads, so
 * each isolate remembers the earliest ledger position at which it could be due, and counts only from there.
 */

import type { Act } from "../act.ts";
import type { Head } from "../archive/head.ts";
import { only } from "../db/database.ts";
import { calibrateArchive } from "./calibrate.ts";
import { countBacklog } from "./chunk-sql.ts";

const dueAt = new WeakMap<Head, number>();

/** Called once results up to `seq` are stored. */
export function calibrateWhenDue(act: Act, head: Head, seq: number): void {
  const every = head.spec.rules.calibrate_every;
  if (seq < (dueAt.get(head) ?? every)) return;
  dueAt.set(head, seq + every);
  act.defer("calibration", async (later) => {
    const { outcomes, last_seq } = only(await later.db.all(countBacklog({ archive: head.archive })));
    if (outcomes >= every) await calibrateArchive(later, head.archive);
    else dueAt.set(head, last_seq + every - outcomes);
  });
}
