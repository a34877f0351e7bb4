/** One number for each bot, fitted so that the difference of two predicts their lead. */
import { inverse, Matrix } from "ml-matrix";
import { dot, zeros } from "../../model/math/vector.ts";
import { type Estimate, weightedSum } from "./estimate.ts";

export interface Match {
  a: number;
  b: number;
  /** Of `a` over `b`. For wins it is the win rate less a half. */
  lead: Estimate;
}

/** On Elo's scale, 400 points are odds of ten to one. */
const ELO = 400 / Math.LN10;
const MOST_STEPS = 30;

/**
 * For wins this is the model of Bradley and Terry (1952), and for scores it is least squares (Massey, 1997). The ratings average 0,
 * and the matches must connect all bots. Every pair weighs the same, or else in a circle the ratings would depend on where the runs
 * went. Their errors follow from those of the leads by the delta method, so they hold where the model does not fit.
 */
export function ratingsOf(count: number, matches: Match[], isWin: boolean): Estimate[] {
  let ratings = zeros(count);
  let response: number[][] = [];
  // Newton's method.
  for (let step = 0, moved = Infinity; step < MOST_STEPS && moved > 1e-6; step++) {
    const misses = zeros(count);
    // The ones hold the mean rating at 0.
    const slopes = Matrix.ones(count, count);
    for (const { a, b, lead } of matches) {
      const gap = (ratings[a] ?? 0) - (ratings[b] ?? 0);
      const expected = isWin ? Math.tanh(gap / 2) / 2 : gap;
      const slope = isWin ? 0.25 - expected ** 2 : 1;
      // A bot that never lost has no finite rating, so a clean record counts as a little less.
      const most = isWin ? 0.5 - 1 / (8 * lead.samples) : Infinity;
      const miss = Math.max(-most, Math.min(most, lead.mean)) - expected;
      for (const [own, other, side] of [
        [a, b, 1],
        [b, a, -1],
      ] as const) {
        misses[own] = (misses[own] ?? 0) + side * miss;
        slopes.set(own, own, slopes.get(own, own) + slope).set(own, other, 1 - slope);
      }
    }
    response = inverse(slopes).to2DArray();
    const moves = response.map((row) => dot(row, misses));
    ratings = ratings.map((rating, bot) => rating + (moves[bot] ?? 0));
    moved = Math.max(...moves.map(Math.abs));
  }
  const scale = isWin ? ELO : 1;
  return response.map((row, bot) => ({
    ...weightedSum(matches.map(({ a, b, lead }) => [scale * ((row[a] ?? 0) - (row[b] ?? 0)), lead])),
    mean: scale * (ratings[bot] ?? 0),
  }));
}
