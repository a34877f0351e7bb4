/**
 * Who holds a cell. A genome may once it has `min_samples` runs there, and it takes the cell when it beats the holder. One that
 * fails often comes after all that do not, and among the rest so does one that strays.
 * Then a better score wins (objective.ts), and between equal scores more mean gold does.
 * The database decides every promotion, for results and for recounts, with the SQL here.
 *
 * The last bits of a running aggregate depend on the order of its samples, so differences are rounded to 9 decimals. Where
 * all the figures are smaller than TINY, they are first scaled up to that, or a game with tiny scores would look flat.
 */
const DECIMALS = 9;
export const TINY = 0.001;

/** One failure may be the machine's. */
const LEAST_FAILURES = 2;
const RUNS_FOR_EACH_FAILURE = 4;

/**
 * Whether more than a fifth of a genome's jobs at one skill ended in an error. `played` counts its runs there, audits included.
 */
export function failsOften({ failed, played }: { failed: number; played: number }): boolean {
  return failed >= LEAST_FAILURES && RUNS_FOR_EACH_FAILURE * failed > played;
}

/** The same in SQL, as 0 or 1. `played` is worked out only for a genome that has failed. */
export function failsOftenSql(failed: string, played: string): string {
  return `iif(${failed} >= ${LEAST_FAILURES}, ${RUNS_FOR_EACH_FAILURE} * ${failed} > ${played}, 0)`;
}

/** The cell that a run played, and the one that it was aimed at, if any. */
export interface Landing {
  cell: string;
  target_cell?: string | null;
}

/**
 * Whether a genome mostly plays other cells than this one, by its runs that count at the cell's skill. A game may play whichever
 * role it is given, so those runs that were aimed at the cell or played it must also be mostly off their target.
 * src/store/stray-sql.ts has the same in SQL.
 */
export function strays(cell: string, runs: Landing[]): boolean {
  const mostly = (among: Landing[], test: (run: Landing) => boolean): boolean =>
    2 * among.filter(test).length > among.length;
  const concerned = runs.filter((run) => run.cell === cell || run.target_cell === cell);
  return (
    mostly(runs, (run) => run.cell !== cell) &&
    mostly(concerned, (run) => run.cell !== (run.target_cell ?? run.cell))
  );
}

/** Fewer is better, whatever the scores. Failing often is worse than straying. */
export function flawsSql(fails: string, isStray: string): string {
  return `(2 * ${fails} + iif(@counts_strays, ${isStray}, 0))`;
}

/** What rows with equal flaws are ranked by. More is better, and each counts only in a tie of those before it. */
function meritsOf(row: string): string[] {
  return [`@sign * ${row}.score_s`, `${row}.mean_gold`];
}

/** Whether the row `a` beats the row `b`. `flaws` gives the `flawsSql` of a row's genome. */
export function beatsSql(a: string, b: string, flaws: (row: string) => string): string {
  const rival = meritsOf(b);
  const [score, gold] = meritsOf(a).map((merit, place) => `(${merit} - ${rival[place]})`);
  const size = `max(${[a, b].flatMap((row) => [`abs(${row}.mean_s)`, `abs(${row}.score_s)`])}, 1e-300)`;
  const scale = `iif(@scales_tiny, min(1, ${size} / ${TINY}), 1)`;
  const isAhead = `(round(${score} / ${scale}, ${DECIMALS}), round(${gold}, ${DECIMALS})) > (0, 0)`;
  // A flawless genome that is ahead wins without a look at the other's flaws, which cost rows.
  return `(SELECT iif(handicap < 0, true, handicap < ${flaws(b)}) FROM (SELECT ${flaws(a)} - ((${isAhead}) IS TRUE) AS handicap))`;
}

/** For ORDER BY, where no genome holds the cell and so none has a claim to keep it in a tie. The row has a column `flaws`. */
export function bestFirstSql(row: string): string {
  return `${row}.flaws, ${meritsOf(row).map((merit) => `${merit} DESC`)}, genome_hash`;
}

type Contender = Record<"score_s" | "mean_gold", number>;

/** For a program that only guesses whether a genome is worth sending. The database has the last word. */
export function beats(sign: number, a: Contender, b: Contender): boolean {
  return (sign * (a.score_s - b.score_s) || a.mean_gold - b.mean_gold) > 0;
}
