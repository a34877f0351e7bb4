/** Feeds a sandbox a recorded ledger, one page in each step of a study. */

import { counterparts, type RecordedTransaction, transactionsOf } from "../../../model/lab/transactions.ts";
import { ApiError, invalid } from "../../../protocol/errors.ts";
import type { LedgerEvent } from "../../../protocol/events.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { Database } from "../../store/database.ts";
import { query } from "../../store/query.ts";
import { eventsOf } from "../ledger/events.ts";
import { reenact } from "./reenact.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Study } from "./store.ts";

/** Holds the largest transaction, a batch in which every result causes two promotions, and keeps a step within an invocation's trips. */
const PAGE_EVENTS = 3 * LIMITS.batchResults + 1;

/** How far a study has come in the source's ledger, and in its sandbox's. */
export interface Cursor {
  after: number;
  produced: number;
}

/** The whole transactions that follow `after`. It gives the same ones if it is asked again. */
export async function nextTransactions(
  db: Database,
  study: Study,
  after: number,
): Promise<RecordedTransaction[]> {
  if (after >= study.to_seq) return [];
  const events = await eventsOf(db, study.source_id, after, Math.min(PAGE_EVENTS, study.to_seq - after));
  await checkSource(db, study);
  const transactions = transactionsOf(events);
  const mayBeCut = events.at(-1)?.seq !== study.to_seq && transactions.length > 1;
  return mayBeCut ? transactions.slice(0, -1) : transactions;
}

export async function checkSource(db: Database, source: Pick<Study, "source_id" | "archive">): Promise<void> {
  if ((await db.all(selectLive(source))).length > 0) return;
  throw new ApiError("conflict", `The archive ${source.archive} has been deleted, and its ledger with it.`);
}

/** A stretch that starts beyond the ledger's end would pass for one in which nothing went wrong. */
export async function checkStart(db: Database, source: number, seq: number, field: string): Promise<void> {
  if ((await eventsOf(db, source, Math.max(seq - 1, 0), 1)).length > 0) return;
  throw invalid(field, `must not be beyond the ledger's last event (got ${seq})`);
}

/**
 * Does the transactions in order, and gives the events that the sandbox has written since `produced`. A step that was
 * interrupted has done some of them already. Their events say which.
 */
export async function feed(
  sandbox: Sandbox,
  transactions: RecordedTransaction[],
  produced: number,
): Promise<LedgerEvent[]> {
  const done = counterparts(transactions.flat(), await eventsSince(sandbox, produced));
  const next = transactions.findLastIndex((transaction) => transaction.some((event) => done.has(event))) + 1;
  for (const transaction of transactions.slice(next)) await reenact(sandbox, transaction);
  return eventsSince(sandbox, produced);
}

async function eventsSince({ db, archive }: Sandbox, after: number): Promise<LedgerEvent[]> {
  const events: LedgerEvent[] = [];
  for (;;) {
    const page = await eventsOf(db, archive, events.at(-1)?.seq ?? after, LIMITS.eventsPerPage);
    if (page.length === 0) return events;
    events.push(...page);
  }
}

const selectLive = query("source_id")<{ id: number }>(
  "SELECT id FROM archives WHERE id = @source_id AND state = 'live'",
);
