/**
 * The promotion order: a higher score wins, and between equal scores more mean gold does. Differences are rounded to
 * 9 decimals, because the last bits of a running aggregate depend on the order of its samples.
 *
 * The database decides every promotion, for results and for recounts, with `beatsSql`. `beats` only foresees its decision.
 */
const DECIMALS = 9;
const FIGURES = ["score_s", "mean_gold"] as const;

type Contender = Record<(typeof FIGURES)[number], number>;

/** Whether the row `a` beats the row `b`. Rows compare column by column, so gold counts only in a tie. */
export function beatsSql(a: string, b: string): string {
  return `(${FIGURES.map((figure) => `round(${a}.${figure} - ${b}.${figure}, ${DECIMALS})`)}) > (0, 0)`;
}

export function beats(a: Contender, b: Contender): boolean {
  const leads = FIGURES.map((figure) => Number((a[figure] - b[figure]).toFixed(DECIMALS)));
  return (leads.find((lead) => lead !== 0) ?? 0) > 0;
}
