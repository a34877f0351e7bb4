/** What a worker's comparisons add up to, in all and against each of the workers that it meets most. */
import { clampTo } from "../math/vector.ts";

export interface Tally {
  comparisons: number;
  /** The sum of the leads, of their sizes, and a bound on the first sum's variance. */
  lead: number;
  size: number;
  leadVariance: number;
  /** The same for plain differences, which are reported and not tested. */
  gap: number;
  gapVariance: number;
}

export const NO_TALLY: Tally = { comparisons: 0, lead: 0, size: 0, leadVariance: 0, gap: 0, gapVariance: 0 };

/** One wild result counts as no more than twenty times the other. */
const LONGEST_LEAD = Math.log(20);

/**
 * The log of the ratio of two results' sizes, positive if the first is the better. It needs no scale, so weak and strong
 * cells weigh alike. Across zero it is the longest. Swapping the results changes only its sign, so between honest workers
 * its mean is zero whatever the noise: skewed, heavy-tailed or capped.
 */
export function leadOf(own: number, other: number): number {
  if (own === other) return 0;
  const lead = 2 * Math.atanh((own - other) / (Math.abs(own) + Math.abs(other)));
  return clampTo({ min: -LONGEST_LEAD, max: LONGEST_LEAD }, lead);
}

/**
 * The `nth` comparison of one run. Comparisons that share a run share its luck, with a correlation of at most 1/2
 * (Hoeffding's bound for pairs), so m of them vary by at most 1 + 2 + … + m times as much as one. Hence the nth counts n times.
 */
export function comparisonOf(own: number, other: number, nth: number): Tally {
  const [lead, gap] = [leadOf(own, other), own - other];
  return {
    comparisons: 1,
    lead,
    size: Math.abs(lead),
    leadVariance: nth * lead * lead,
    gap,
    gapVariance: nth * gap * gap,
  };
}

/** a + sign × b. */
export function addTally(a: Tally, b: Tally, sign: 1 | -1 = 1): Tally {
  return {
    comparisons: a.comparisons + sign * b.comparisons,
    lead: a.lead + sign * b.lead,
    size: a.size + sign * b.size,
    leadVariance: a.leadVariance + sign * b.leadVariance,
    gap: a.gap + sign * b.gap,
    gapVariance: a.gapVariance + sign * b.gapVariance,
  };
}

/** A worker's record keeps so many others apart. */
const RIVALS = 12;

export interface Rivalry {
  /** Its comparisons, plus the weight of the rivalry that it replaced. */
  weight: number;
  tally: Tally;
}

export interface WorkerRecord {
  rivals: Map<string, Rivalry>;
  /** Against everyone who is not among them. */
  rest: Tally;
}

/**
 * A new rival takes the place of the lightest and inherits its weight (the Space-Saving rule), so anyone who is behind
 * more than one in `RIVALS` of the comparisons has a place, however late they came.
 */
export function addComparison(
  record: WorkerRecord,
  rival: string,
  comparison: Tally,
  suspects: Set<string>,
): void {
  const rivalry = record.rivals.get(rival) ?? { weight: makeRoom(record, suspects), tally: NO_TALLY };
  rivalry.weight++;
  rivalry.tally = addTally(rivalry.tally, comparison);
  record.rivals.set(rival, rivalry);
}

function makeRoom(record: WorkerRecord, suspects: Set<string>): number {
  if (record.rivals.size < RIVALS) return 0;
  const [lightest, { weight }] = [...record.rivals].reduce((a, b) => (b[1].weight < a[1].weight ? b : a));
  forgetRival(record, lightest, suspects);
  return weight;
}

/** Its comparisons join the rest, unless it is a suspect: they could never be taken out again. */
export function forgetRival(record: WorkerRecord, rival: string, suspects: Set<string>): void {
  const rivalry = record.rivals.get(rival);
  if (rivalry && !suspects.has(rival)) record.rest = addTally(record.rest, rivalry.tally);
  record.rivals.delete(rival);
}
