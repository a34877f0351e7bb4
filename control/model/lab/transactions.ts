/** A ledger read as the transactions that wrote it, and matched with what those transactions write when they are done again. */

import type { LedgerEvent } from "../../protocol/events.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { StepVerdict } from "../../protocol/studies.ts";
import { differences } from "../differences.ts";

/** The events of one transaction. The first says what was asked for, and the rest may be what came of it. */
export type RecordedTransaction = [LedgerEvent, ...LedgerEvent[]];

export function transactionsOf(events: LedgerEvent[]): RecordedTransaction[] {
  const transactions: RecordedTransaction[] = [];
  for (const event of events) {
    const transaction = transactions.at(-1);
    if (transaction && belongsTo(transaction, event)) transaction.push(event);
    else transactions.push([event]);
  }
  return transactions;
}

/** Results with one time and actor are replayed as one batch, which ends the same as posting them singly. */
function belongsTo(transaction: RecordedTransaction, { kind, ts, actor }: LedgerEvent): boolean {
  const [first] = transaction;
  if (first.ts !== ts || first.actor !== actor) return false;
  if (first.kind === "calibration") return kind === "judge_promotion" && transaction.length === 1;
  if (first.kind === "exclusion" || first.kind === "repair") return kind === "promotion";
  if (first.kind !== "result") return false;
  return kind === "promotion" || (kind === "result" && resultsIn(transaction).length < LIMITS.batchResults);
}

export function resultsIn(events: LedgerEvent[]): LedgerEvent[] {
  return events.filter(({ kind }) => kind === "result");
}

/** What identifies an event in both ledgers. Its seq would not, since one promotion more or less shifts all that follow. */
function identityOf({ kind, ts, data }: LedgerEvent): string {
  const { epoch, genome_hash, cell, seed, finder } = data;
  return JSON.stringify([
    kind,
    ts,
    ...(kind === "result" ? [epoch, genome_hash, cell, seed, finder] : [cell]),
  ]);
}

/** For each recorded event, the produced one that stands for it. */
export function counterparts(
  recorded: LedgerEvent[],
  produced: LedgerEvent[],
): Map<LedgerEvent, LedgerEvent> {
  const waiting = new Map<string, LedgerEvent[]>();
  for (const event of produced) {
    const identity = identityOf(event);
    waiting.set(identity, [...(waiting.get(identity) ?? []), event]);
  }
  return new Map(
    recorded.flatMap((event) => {
      const counterpart = waiting.get(identityOf(event))?.shift();
      return counterpart ? [[event, counterpart]] : [];
    }),
  );
}

type Digest = Record<string, unknown>;

/** What a transaction decided, without its place in the ledger. */
export function digestOf({ kind, data: { revision, ...data } }: LedgerEvent): Digest {
  const sorted = (ids: unknown): unknown => (Array.isArray(ids) ? [...ids].sort() : ids);
  const { result_seq, ...decided } = data;
  if (kind === "result") return { cell: data.cell, genome_hash: data.genome_hash, ...Object(data.digest) };
  if (kind === "calibration") return { outcomes: data.outcomes, ...Object(data.digest) };
  if (kind === "claim") return { worker: data.worker, job_ids: sorted(data.job_ids) };
  return "job_ids" in data
    ? { ...data, job_ids: sorted(data.job_ids), retired: sorted(data.retired) }
    : decided;
}

/** Further apart than this, numbers no longer differ by rounding or by another release's arithmetic. */
const TOLERANCE = 1e-3;

export function verdictOn(recorded: Digest, replayed: Digest | null): StepVerdict {
  const found = differences(recorded, replayed);
  if (found.length === 0) return "exact";
  return found.every(({ a, b }) => isNear(a, b)) ? "approximate" : "diverged";
}

/** Whole numbers are counts and ids, which are decisions. */
function isNear(a: unknown, b: unknown): boolean {
  if (typeof a !== "number" || typeof b !== "number" || (Number.isInteger(a) && Number.isInteger(b)))
    return false;
  return Math.abs(a - b) <= TOLERANCE * Math.max(Math.abs(a), Math.abs(b), 1e-6);
}
