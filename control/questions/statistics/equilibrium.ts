/** How often to play each bot so that no other gains by it: the Nash equilibrium of a symmetric game of zero sum. */
import { solve } from "yalps";
import type { Random } from "../../model/math/random.ts";
import { aggregateOf } from "../../model/math/statistics.ts";
import { dot, quantile, sum } from "../../model/math/vector.ts";

/** By how much one bot is ahead of another, and the standard error of that. */
export interface Lead {
  mean: number;
  error: number;
}

/** From the scores of `a` in seats 0 and 1, and then those of `b`. It is half the difference of their means, and above 0 where `a` does better. */
export function leadIn([a0 = NaN, a1 = NaN, b0 = NaN, b1 = NaN]: number[], sign: number): number {
  return (sign * (a0 + a1 - b0 - b1)) / 4;
}

export interface Share {
  share: number;
  /** Its share lies from `low` to `high` in 95% of the tables that the runs allow. */
  low: number;
  high: number;
  /** Over the equilibrium. It is 0 for a bot that has a part in it, and below 0 for any other. */
  lead: Lead;
}

/** `leads[a][b]` is a's lead over b. It gives the mix against which no bot has a lead above 0. */
export function equilibriumOf(leads: number[][]): number[] {
  const size = Math.max(...leads.map((row) => Math.max(...row))) || 1;
  // With all payoffs made positive, the game's program has a solution at zero, where the simplex method starts (Dantzig, 1951).
  const { variables } = solve<number, number>({
    direction: "maximize",
    objective: -1,
    constraints: leads.map((_, a) => [a, { max: 1 }]),
    variables: leads.map((_, b) => [
      b,
      [[-1, 1], ...leads.map((row, a): [number, number] => [a, 2 + (row[b] ?? 0) / size])],
    ]),
  });
  const weights = new Map(variables);
  const total = sum([...weights.values()]);
  return leads.map((_, bot) => (weights.get(bot) ?? 0) / total);
}

/**
 * The equilibrium of a noisy table is unstable: of two equal bots, it takes all of the luckier one. So this is the mean of the
 * equilibria of many tables, each drawn within the errors, which gives equal bots equal shares. `leadOf` is asked only with a > b.
 */
export function likelyShares(
  count: number,
  leadOf: (a: number, b: number) => Lead,
  random: Random,
  draws = 400,
): Share[] {
  const bots = [...Array(count).keys()];
  const known = bots.map((a) => bots.slice(0, a).map((b) => leadOf(a, b)));
  // A game without luck has ties that no error would break.
  const least =
    1e-4 * (Math.max(0, ...known.map((row) => Math.max(0, ...row.map(({ mean }) => Math.abs(mean))))) || 1);
  const solved = Array.from({ length: draws }, () => {
    const drawn = known.map((row) =>
      row.map(({ mean, error }) => mean + Math.hypot(error, least) * random.gaussian()),
    );
    const table = bots.map((a) => bots.map((b) => drawn[a]?.[b] ?? -(drawn[b]?.[a] ?? 0)));
    const mix = equilibriumOf(table);
    return { mix, leads: table.map((row, bot) => (mix[bot] ? 0 : dot(row, mix))) };
  });
  return bots.map((bot) => {
    const shares = solved.map(({ mix }) => mix[bot] ?? 0);
    const { mean, m2 } = aggregateOf(solved.map(({ leads }) => leads[bot] ?? 0));
    const lead = { mean, error: Math.sqrt(m2 / draws) };
    return { share: sum(shares) / draws, low: quantile(shares, 0.025), high: quantile(shares, 0.975), lead };
  });
}
