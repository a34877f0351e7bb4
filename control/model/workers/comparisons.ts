/**
 * Which runs are compared. Two runs are in one group if honest workers could have swapped them:
 *
 * - Runs of one genome in one cell, for the same kind of job. A genome is replayed because its first runs were lucky, so a
 *   repeat is expected to fall short of them, and is compared only with other repeats.
 * - Leased children in one cell, planned at about the same time. Each is played once, but the server deals them out
 *   blindly, so no worker gets better ones.
 *
 * A run waits in its group and meets runs of other workers, one of each, until it has met `MEETINGS`.
 *
 * A record keeps only a few other workers apart (tally.ts), so in a large fleet a bad worker's effect on the others' records
 * could never be taken out. So a flagged worker is a suspect: it is still measured against the others, but they are not
 * measured against it.
 */

import type { JobKind } from "../../protocol/results.ts";
import { tally } from "../math/vector.ts";
import { findSkews } from "./skew.ts";
import { addComparison, comparisonOf, forgetRival, NO_TALLY, type WorkerRecord } from "./tally.ts";

const MEETINGS = 6;

/** In ledger events. Children get better as the search goes on, so those further apart are not alike. */
const SAME_TIME = 500;

/** In runs, and not at each calibration, so that an archive which catches up in large chunks ends the same. */
const REVIEW_EVERY = 100;

export const WAITING = { inGroup: 128, inAll: 4000 };

export interface ComparedRun {
  worker: string;
  genome_hash: string;
  /** Its cell's place in the spec. */
  cell_index: number;
  job: JobKind;
  survival_s: number;
  /** The seq of the claim that planned it, if the server did. */
  planned_seq?: number;
}

export interface Waiting {
  worker: string;
  value: number;
  /** When a child was planned. It is 0 for the runs of one genome, which are alike at any time. */
  planned: number;
  met: string[];
}

export interface Comparisons {
  records: Map<string, WorkerRecord>;
  /** Oldest first, and so are the groups by their latest run. */
  groups: Map<string, Waiting[]>;
  waiting: number;
  runs: number;
  suspects: Set<string>;
}

export function noComparisons(): Comparisons {
  return { records: new Map(), groups: new Map(), waiting: 0, runs: 0, suspects: new Set() };
}

export function compare(comparisons: Comparisons, posted: ComparedRun): void {
  const { worker, genome_hash, cell_index, job, survival_s, planned_seq } = posted;
  const planned = job === "mutate" ? (planned_seq ?? 0) : 0;
  const key = planned ? `${cell_index}` : `${cell_index} ${job} ${genome_hash}`;
  const run: Waiting = { worker, value: survival_s, planned, met: [] };
  const earlier = comparisons.groups.get(key) ?? [];
  for (const other of [...earlier].reverse()) {
    if (run.met.length === MEETINGS) break;
    if (!mayMeet(run, other)) continue;
    credit(comparisons, run, other);
    credit(comparisons, other, run);
  }
  const left = [...earlier, run].filter(({ met }) => met.length < MEETINGS);
  if (left.length > WAITING.inGroup) left.splice(leastNeeded(left), 1);
  setGroup(comparisons, key, left);
  for (const stalest of comparisons.groups.keys()) {
    if (comparisons.waiting <= WAITING.inAll) break;
    setGroup(comparisons, stalest, []);
  }
  if (++comparisons.runs % REVIEW_EVERY === 0) review(comparisons);
}

function review(comparisons: Comparisons): void {
  const findings = [...findSkews(comparisons.records)];
  comparisons.suspects = new Set(findings.flatMap(([worker, { flagged }]) => (flagged ? worker : [])));
}

function mayMeet(a: Waiting, b: Waiting): boolean {
  return (
    a.worker !== b.worker &&
    Math.abs(a.planned - b.planned) <= SAME_TIME &&
    !a.met.includes(b.worker) &&
    !b.met.includes(a.worker)
  );
}

function credit({ records, suspects }: Comparisons, own: Waiting, other: Waiting): void {
  own.met.push(other.worker);
  if (suspects.has(other.worker)) return;
  const record = records.get(own.worker) ?? { rivals: new Map(), rest: NO_TALLY };
  records.set(own.worker, record);
  addComparison(record, other.worker, comparisonOf(own.value, other.value, own.met.length), suspects);
}

/** The oldest run of the worker that has the most waiting, so that a busy worker does not crowd out the rest. */
function leastNeeded(group: Waiting[]): number {
  const counts = tally(group.map(({ worker }) => worker));
  const most = Math.max(...counts.values());
  return group.findIndex(({ worker }) => counts.get(worker) === most);
}

function setGroup(comparisons: Comparisons, key: string, group: Waiting[]): void {
  comparisons.waiting += group.length - (comparisons.groups.get(key)?.length ?? 0);
  comparisons.groups.delete(key);
  if (group.length > 0) comparisons.groups.set(key, group);
}

/** What others made of these workers stays in their totals. */
export function forgetWorkers(comparisons: Comparisons, gone: Set<string>): void {
  const { records, suspects } = comparisons;
  for (const record of records.values()) {
    for (const rival of record.rivals.keys()) if (gone.has(rival)) forgetRival(record, rival, suspects);
  }
  for (const worker of gone) {
    records.delete(worker);
    suspects.delete(worker);
  }
  const isUntouched = ({ worker, met }: Waiting): boolean => ![worker, ...met].some((name) => gone.has(name));
  for (const [key, group] of [...comparisons.groups]) setGroup(comparisons, key, group.filter(isUntouched));
}
