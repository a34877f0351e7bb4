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

export function varianceOfMean({ samples, m2 }: Aggregate): number {
  return m2 / (samples - 1) / samples;
}

export function standardDeviation({ samples, m2 }: Aggregate): number | null {
  return samples < 2 ? null : Math.sqrt(m2 / (samples - 1));
}

export function standardError(aggregate: Aggregate): number | null {
  return aggregate.samples < 2 ? null : Math.sqrt(varianceOfMean(aggregate));
}
