/** A roster as two JSON texts, each of which fits a row of D1 at every limit. The second names workers by their place in the first. */
import { sum } from "../math/vector.ts";
import type { Comparisons, Waiting } from "./comparisons.ts";
import { type Attendance, emptyRoster, type Roster } from "./roster.ts";
import type { Rivalry, Tally, WorkerRecord } from "./tally.ts";

export interface StoredRoster {
  workers: string;
  comparisons: string;
}

type PackedTally = ReturnType<typeof packTally>;
type PackedRecord = [
  worker: number,
  rest: PackedTally,
  rivals: [rival: number, weight: number, PackedTally][],
];
type PackedRun = [worker: number, value: number, planned: number, ...met: number[]];

interface Packed {
  records: PackedRecord[];
  groups: [key: string, PackedRun[]][];
  runs: number;
  suspects: number[];
}

export function storeRoster({ workers, comparisons }: Roster): StoredRoster {
  const places = new Map([...workers.keys()].map((worker, place) => [worker, place]));
  const placeOf = (worker: string): number => known(places.get(worker));
  const packed: Packed = {
    records: [...comparisons.records].map(([worker, { rest, rivals }]) => [
      placeOf(worker),
      packTally(rest),
      [...rivals].map(([rival, { weight, tally }]) => [placeOf(rival), weight, packTally(tally)]),
    ]),
    groups: [...comparisons.groups].map(([key, group]) => [
      key,
      group.map(({ worker, value, planned, met }) => [placeOf(worker), value, planned, ...met.map(placeOf)]),
    ]),
    runs: comparisons.runs,
    suspects: [...comparisons.suspects].map(placeOf),
  };
  return { workers: JSON.stringify([...workers.values()]), comparisons: JSON.stringify(packed) };
}

export function parseRoster(stored: Record<keyof StoredRoster, string | null>): Roster {
  if (stored.workers === null || stored.comparisons === null) return emptyRoster();
  const workers: Attendance[] = JSON.parse(stored.workers);
  const packed: Packed = JSON.parse(stored.comparisons);
  const nameAt = (place: number): string => known(workers[place]).worker;
  const recordOf = ([worker, rest, rivals]: PackedRecord): [string, WorkerRecord] => {
    const rivalries = rivals.map(([rival, weight, tally]): [string, Rivalry] => [
      nameAt(rival),
      { weight, tally: unpackTally(tally) },
    ]);
    return [nameAt(worker), { rest: unpackTally(rest), rivals: new Map(rivalries) }];
  };
  const runOf = ([worker, value, planned, ...met]: PackedRun): Waiting => ({
    worker: nameAt(worker),
    value,
    planned,
    met: met.map(nameAt),
  });
  const comparisons: Comparisons = {
    records: new Map(packed.records.map(recordOf)),
    groups: new Map(packed.groups.map(([key, group]) => [key, group.map(runOf)])),
    waiting: sum(packed.groups.map(([, group]) => group.length)),
    runs: packed.runs,
    suspects: new Set(packed.suspects.map(nameAt)),
  };
  return { workers: new Map(workers.map((entry) => [entry.worker, entry])), comparisons };
}

function packTally({ comparisons, lead, size, leadVariance, gap, gapVariance }: Tally) {
  const brief = (value: number): number => Number(value.toPrecision(8));
  return [
    comparisons,
    brief(lead),
    brief(size),
    brief(leadVariance),
    brief(gap),
    brief(gapVariance),
  ] as const;
}

function unpackTally([comparisons, lead, size, leadVariance, gap, gapVariance]: PackedTally): Tally {
  return { comparisons, lead, size, leadVariance, gap, gapVariance };
}

function known<T>(found: T | undefined): T {
  if (found === undefined) throw new Error("a comparison names a worker that is not on the roster");
  return found;
}
