/**
 * Which workers are skewed. Between honest workers the leads have mean zero, so a worker's total is set against its own
 * spread. Four things keep an honest worker from a flag:
 *
 * - The test is repeated at every calibration, so it is one that may be looked at for ever (`evidenceOf`).
 * - The more workers are tested, the more evidence a flag takes (Holm's steps).
 * - A bad worker makes its rivals look skewed the other way. So the worst is dropped from everyone's totals, and the rest
 *   are tested again.
 * - Two workers that disagree cannot tell who is wrong. A skew must show without the rival that accounts for most of it.
 */
import { type Difference, intervalAround } from "../math/intervals.ts";
import { addTally, type Rivalry, type Tally, type WorkerRecord } from "./tally.ts";

/** The chance that an honest fleet ever has a flag, were there no tolerance. */
const FALSE_ALARM = 0.05;

/**
 * With enough runs any difference is significant, even a rounding error or what is left of selection luck. So a lead
 * counts only beyond this share of the typical one, plus this log ratio.
 */
const TOLERANCE = { ofNoise: 0.1, least: 0.01 };

/** The test is at its keenest from about ten times this many comparisons. */
const TUNED_FOR = 30;

/** In standard errors: how clear a skew must stay when the comparisons with any one other worker are left out. */
const CORROBORATION = 2;

/** With fewer, a worker is not tested, and does not raise the bar for the others. */
export const LEAST_COMPARISONS = 20;

interface Finding {
  flagged: boolean;
  /** Against the workers that were not flagged before it. */
  tally: Tally;
}

interface Standing {
  worker: string;
  rest: Tally;
  /** Those that have not been dropped. */
  rivals: Map<string, Rivalry>;
  tally: Tally;
  /** Zero unless it is corroborated. */
  evidence: number;
}

export function findSkews(records: Map<string, WorkerRecord>): Map<string, Finding> {
  const findings = new Map<string, Finding>();
  let standings = [...records].map(([worker, record]) => standingOf(worker, record));
  for (let worst = worstOf(standings); worst; worst = worstOf(standings)) {
    findings.set(worst.worker, { flagged: true, tally: worst.tally });
    standings = without(standings, worst.worker);
  }
  for (const { worker, tally } of standings) findings.set(worker, { flagged: false, tally });
  return findings;
}

function standingOf(worker: string, { rest, rivals }: WorkerRecord): Standing {
  const parts = [...rivals.values()].map(({ tally }) => tally);
  const tally = parts.reduce((total, part) => addTally(total, part), rest);
  const holdsWithout = (part: Tally): boolean =>
    part.comparisons < tally.comparisons &&
    clearanceOf(addTally(tally, part, -1), Math.sign(tally.lead)) > CORROBORATION;
  return { worker, rest, rivals, tally, evidence: parts.every(holdsWithout) ? evidenceOf(tally) : 0 };
}

function worstOf(standings: Standing[]): Standing | undefined {
  const tested = standings.filter(({ tally }) => tally.comparisons >= LEAST_COMPARISONS);
  const most = Math.max(...tested.map(({ evidence }) => evidence));
  return most > Math.log(tested.length / FALSE_ALARM)
    ? tested.find(({ evidence }) => evidence === most)
    : undefined;
}

function without(standings: Standing[], dropped: string): Standing[] {
  return standings
    .filter(({ worker }) => worker !== dropped)
    .map((standing) => {
      if (!standing.rivals.has(dropped)) return standing;
      const rivals = new Map(standing.rivals);
      rivals.delete(dropped);
      return standingOf(standing.worker, { rest: standing.rest, rivals });
    });
}

/** By how many standard errors the lead in that direction exceeds the tolerance. */
function clearanceOf({ comparisons, lead, size, leadVariance }: Tally, direction: number): number {
  const beyond = direction * lead - TOLERANCE.ofNoise * size - TOLERANCE.least * comparisons;
  return beyond > 0 && leadVariance > 0 ? beyond / Math.sqrt(leadVariance) : 0;
}

/**
 * The log of Robbins's normal mixture: how much likelier the leads are with some skew than with none. For an honest
 * worker the chance that this ratio ever reaches 1/α is at most α, however often it is looked at (Ville's inequality).
 * That is exact for normal leads of known variance, and close for these bounded ones.
 */
function evidenceOf(tally: Tally): number {
  const information = tally.comparisons / TUNED_FOR;
  const clearance = clearanceOf(tally, Math.sign(tally.lead));
  return ((clearance ** 2 * information) / (1 + information) - Math.log(1 + information)) / 2;
}

/** A worker's results over the others', as a geometric mean, with a 95% interval. */
export function ratioOf({
  lead,
  leadVariance,
  comparisons,
}: Tally): Record<"times" | "low" | "high", number> {
  const { diff, low, high } = meanOf(lead, leadVariance, comparisons);
  return { times: Math.exp(diff), low: Math.exp(low), high: Math.exp(high) };
}

/** A worker's results less the others', with a 95% interval. */
export function differenceOf({ gap, gapVariance, comparisons }: Tally): Difference {
  return meanOf(gap, gapVariance, comparisons);
}

/** The variance is taken about zero, as in the test, so a large skew's interval is wider than it need be. */
function meanOf(total: number, variance: number, count: number): Difference {
  return intervalAround(total / count, Math.sqrt(variance) / count, count - 1);
}
