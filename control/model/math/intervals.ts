/** 95% intervals for a mean. They need a large library, so the console and the clients do not import them. */

import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { type Aggregate, merge, varianceOfMean } from "./statistics.ts";
import { clampTo } from "./vector.ts";

export interface Interval {
  low: number;
  high: number;
}

const Z = 1.959964;

/** Wilson's interval for a win rate. A draw varies less than a win or a loss, so each narrows it. */
export function winInterval({ samples, mean, m2 }: Aggregate): Interval {
  const withoutDraws = samples * mean * (1 - mean);
  // One imagined win and one loss keep the share above zero when all are draws.
  const spread = (Z * Z * Math.min(1, (m2 + 0.5) / (withoutDraws + 0.5))) / samples;
  const centre = (mean + spread / 2) / (1 + spread);
  const margin = Math.sqrt(spread * mean * (1 - mean) + (spread * spread) / 4) / (1 + spread);
  return { low: mean === 0 ? 0 : centre - margin, high: mean === 1 ? 1 : centre + margin };
}

/** An aggregate with the sum of cubed distances from its mean. */
export interface SkewedAggregate extends Aggregate {
  m3: number;
}

/** Pébay's extension of `merge`. */
export function mergeSkewed(a: SkewedAggregate, b: SkewedAggregate): SkewedAggregate {
  const [gap, samples] = [b.mean - a.mean, a.samples + b.samples || 1];
  const between = (gap ** 3 * a.samples * b.samples * (a.samples - b.samples)) / samples ** 2;
  return {
    ...merge(a, b),
    m3: a.m3 + b.m3 + between + (3 * gap * (a.samples * b.m2 - b.samples * a.m2)) / samples,
  };
}

/** Both were chosen by simulation, over the distributions of bench/goals/coverage.ts. */
const SKEW_FROM_RANGE = 1.5;
const SHORTEST_SIDE = 0.85 * Z;

/**
 * Student's interval, bent toward the long tail. With skewed results, a sample that misses the tail has both a low mean and
 * a small spread, so the plain interval falls short on that side. Here the standard error grows exponentially toward the tail,
 * which for gamma-like results is close to an interval on the log scale.
 *
 * A few samples seldom show their skew. So it is also guessed from how near the mean lies to an end of the range, and the
 * larger guess is taken. It needs two samples that differ.
 */
export function skewedInterval(
  { samples, mean, m2, m3 }: SkewedAggregate,
  range: { min: number; max: number },
): Interval {
  const deviation = Math.sqrt(m2 / (samples - 1));
  const observed = samples > 2 ? (samples * m3) / ((samples - 1) * (samples - 2) * deviation ** 3) : 0;
  const guessed = SKEW_FROM_RANGE * deviation * (1 / (mean - range.min) - 1 / (range.max - mean));
  const bend = (Math.abs(observed) > Math.abs(guessed) ? observed : guessed) / Math.sqrt(samples);
  const reach = (direction: number): number => {
    const t = tQuantile(0.975, samples - 1);
    const bent = Math.abs(bend) > 1e-9 ? Math.expm1(direction * bend * t) / (direction * bend) : t;
    return clampTo(
      range,
      mean + (direction * Math.max(bent, SHORTEST_SIDE) * deviation) / Math.sqrt(samples),
    );
  };
  return { low: reach(-1), high: reach(1) };
}

export interface Difference {
  diff: number;
  low: number;
  high: number;
}

/**
 * How far `a`'s mean lies above `b`'s, with a 95% interval. It needs two samples of each. The degrees of freedom
 * are the smaller group's: with a handful of skewed results, Welch's own covered the truth only nine times in ten.
 */
export function difference(a: Aggregate, b: Aggregate): Difference | null {
  if (a.samples < 2 || b.samples < 2) return null;
  const se = Math.sqrt(varianceOfMean(a) + varianceOfMean(b));
  return intervalAround(a.mean - b.mean, se, Math.min(a.samples, b.samples) - 1);
}

/** Student's 95% interval. */
export function intervalAround(diff: number, se: number, freedom: number): Difference {
  const margin = tQuantile(0.975, freedom) * se;
  return { diff, low: diff - margin, high: diff + margin };
}
