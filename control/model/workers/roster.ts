/** The workers of an epoch. Anyone with a key can invent names, so there is room for only so many. */

import { BUILDS_SHOWN } from "../../protocol/fleet.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { countsToward } from "../counting.ts";
import { type ComparedRun, type Comparisons, compare, forgetWorkers, noComparisons } from "./comparisons.ts";

/** A name's first runs are not compared, so that names used once or twice cannot distort the comparisons. */
const WARM_UP = 3;

/** How many workers a full roster lets go. */
const LEAVERS = LIMITS.workers / 10;

export interface Attendance {
  worker: string;
  samples: number;
  excluded_samples: number;
  /** The latest first. */
  builds: string[];
  last_run_ms: number;
}

export interface Roster {
  /** The longest silent first. */
  workers: Map<string, Attendance>;
  comparisons: Comparisons;
}

export interface PostedRun extends ComparedRun {
  ts: number;
  build: string | null;
  uploaded: boolean;
  excluded: boolean;
}

export function emptyRoster(): Roster {
  return { workers: new Map(), comparisons: noComparisons() };
}

/** Takes in the next sample, in place. */
export function addRun(roster: Roster, posted: PostedRun): void {
  const { worker, ts, build, excluded } = posted;
  if (!roster.workers.has(worker) && roster.workers.size >= LIMITS.workers) makeRoom(roster);
  const { samples } = attend(roster.workers, {
    worker,
    samples: 1,
    excluded_samples: Number(excluded),
    builds: build === null ? [] : [build],
    last_run_ms: ts,
  });
  if (samples > WARM_UP && countsToward("observation", posted)) compare(roster.comparisons, posted);
}

/** Adds later samples to their worker's, and gives the total. */
export function attend(workers: Roster["workers"], later: Attendance): Attendance {
  const earlier = workers.get(later.worker);
  const total = {
    ...later,
    samples: later.samples + (earlier?.samples ?? 0),
    excluded_samples: later.excluded_samples + (earlier?.excluded_samples ?? 0),
    builds: [...new Set([...later.builds, ...(earlier?.builds ?? [])])].slice(0, BUILDS_SHOWN),
  };
  workers.delete(later.worker);
  workers.set(later.worker, total);
  return total;
}

/** Of the half that has been silent longest, those with the fewest samples go. So a newcomer has time to prove itself. */
function makeRoom({ workers, comparisons }: Roster): void {
  const silent = [...workers.values()].slice(0, LIMITS.workers / 2).sort((a, b) => a.samples - b.samples);
  const gone = new Set(silent.slice(0, LEAVERS).map(({ worker }) => worker));
  for (const worker of gone) workers.delete(worker);
  forgetWorkers(comparisons, gone);
}
