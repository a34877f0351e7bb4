/** How often the interval of a verified score covers the true mean. */

import { skewedInterval, winInterval } from "../../model/math/intervals.ts";
import { type Random, seededRandom } from "../../model/math/random.ts";
import { aggregateOf } from "../../model/math/statistics.ts";
import { sum } from "../../model/math/vector.ts";

interface Source {
  isWin?: boolean;
  max?: number;
  /** A bot's true mean, and a way to play it. */
  bot(random: Random): [truth: number, play: () => number];
}

const exponential = (random: Random): number => -Math.log(1 - random.uniform());
const lognormal = (sigma: number): Source => ({
  bot: (random) => [Math.exp(sigma ** 2 / 2), () => Math.exp(sigma * random.gaussian())],
});

export const SOURCES: Record<string, Source> = {
  "wins, at rates from 0.05 to 0.95": {
    isWin: true,
    bot(random) {
      const rate = random.between(0.05, 0.95);
      return [rate, () => Number(random.chance(rate))];
    },
  },
  "wins, with three draws in ten": {
    isWin: true,
    bot(random) {
      const rate = random.between(0.2, 0.8);
      return [0.15 + 0.7 * rate, () => (random.chance(0.3) ? 0.5 : Number(random.chance(rate)))];
    },
  },
  normal: { bot: (random) => [100, () => 100 + 10 * random.gaussian()] },
  exponential: { bot: (random) => [1, () => exponential(random)] },
  "exponential, capped at twice its mean": {
    max: 2,
    bot: (random) => [1 - Math.exp(-2), () => Math.min(2, exponential(random))],
  },
  "lognormal, σ = 0.5": lognormal(0.5),
  "lognormal, σ = 1": lognormal(1),
};

export function coverage({ isWin, max = 1e6, bot }: Source, audits: number, trials: number): number {
  const random = seededRandom("coverage", audits);
  const covered = Array.from({ length: trials }, () => {
    const [truth, play] = bot(random);
    const values = Array.from({ length: audits }, play);
    const all = aggregateOf(values);
    const m3 = sum(values.map((value) => (value - all.mean) ** 3));
    const { low, high } = isWin ? winInterval(all) : skewedInterval({ ...all, m3 }, { min: 0, max });
    return Number(low <= truth && truth <= high);
  });
  return sum(covered) / trials;
}
