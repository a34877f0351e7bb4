import tQuantile from "@stdlib/stats-base-dists-t-quantile";

/** Welford's running form: `m2` is the sum of squared distances from the mean. */
export interface Aggregate {
  samples: number;
  mean: number;
  m2: number;
}

export const NO_SAMPLES: Aggregate = { samples: 0, mean: 0, m2: 0 };

/** The aggregate of both groups' samples together (Chan's formula). */
export function merge(a: Aggregate, b: Aggregate): Aggregate {
  const samples = a.samples + b.samples;
  if (samples === 0) return NO_SAMPLES;
  const gap = b.mean - a.mean;
  return {
    samples,
    mean: a.mean + gap * (b.samples / samples),
    m2: a.m2 + b.m2 + (gap * gap * a.samples * b.samples) / samples,
  };
}

export function aggregateOf(values: readonly number[]): Aggregate {
  return values.reduce((sum, mean) => merge(sum, { samples: 1, mean, m2: 0 }), NO_SAMPLES);
}

function varianceOfMean({ samples, m2 }: Aggregate): number {
  return m2 / (samples - 1) / samples;
}

export function standardDeviation({ samples, m2 }: Aggregate): number | null {
  return samples < 2 ? null : Math.sqrt(m2 / (samples - 1));
}

export function standardError(aggregate: Aggregate): number | null {
  return aggregate.samples < 2 ? null : Math.sqrt(varianceOfMean(aggregate));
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
