/**
 * The promotion order: a better score wins, and between equal scores more mean gold does.
 *
 * The last bits of a running aggregate depend on the order of its samples, so differences are rounded to 9 decimals. Where
 * all the figures are smaller than TINY, they are first scaled up to that, or a game with tiny scores would look flat.
 *
 * The database decides every promotion, for results and for recounts, with this SQL. `beats` only foresees its decision.
 */
const DECIMALS = 9;
export const TINY = 0.001;
const SIZES = ["mean_s", "score_s"] as const;

/** Whether the row `a` beats the row `b`. Rows compare column by column, so gold counts only in a tie. */
export function beatsSql(a: string, b: string): string {
  const size = `max(${[a, b].flatMap((row) => SIZES.map((figure) => `abs(${row}.${figure})`))}, 1e-300)`;
  const lead = `@sign * (${a}.score_s - ${b}.score_s) / iif(@scales_tiny, min(1, ${size} / ${TINY}), 1)`;
  return `(round(${lead}, ${DECIMALS}), round(${a}.mean_gold - ${b}.mean_gold, ${DECIMALS})) > (0, 0)`;
}

/** The same order for ORDER BY, where no genome holds the cell and so none has a claim to keep it in a tie. */
export const BEST_FIRST_SQL = "@sign * score_s DESC, mean_gold DESC, genome_hash";

type Contender = Record<(typeof SIZES)[number] | "mean_gold", number>;

export function beats(sign: number, a: Contender, b: Contender): boolean {
  const size = Math.max(...[a, b].flatMap((row) => SIZES.map((figure) => Math.abs(row[figure]))), 1e-300);
  const leads = [(sign * (a.score_s - b.score_s)) / Math.min(1, size / TINY), a.mean_gold - b.mean_gold];
  return (leads.map((lead) => Number(lead.toFixed(DECIMALS))).find((lead) => lead !== 0) ?? 0) > 0;
}
