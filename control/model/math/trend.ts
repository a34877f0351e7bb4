/** A mean and variance that forget, for figures that drift as the search moves. */
export interface Trend {
  /** How many values it is worth. */
  weight: number;
  mean: number;
  variance: number;
}

export function newTrend(): Trend {
  return { weight: 0, mean: 0, variance: 0 };
}

/** An exact average until it holds `memory` values, and a fading one from then on. */
export function follow(trend: Trend, value: number, memory: number): void {
  trend.weight = Math.min(memory, trend.weight + 1);
  const gap = value - trend.mean;
  const share = 1 / trend.weight;
  trend.mean += share * gap;
  trend.variance = (1 - share) * (trend.variance + share * gap * gap);
}
