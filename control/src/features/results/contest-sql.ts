/**
 * Who holds a run's cell just after it. Both forms read `scored`, and give `contested`: for each run, the holder's hash and
 * figures, whether the run was promoted, who succeeded it in a cell that it left, and the run's own figures.
 */

import { skillSql } from "../../../model/cell.ts";
import { beatsSql, bestFirstSql, flawsSql } from "../../../model/promotion.ts";
import { IN_EPOCH } from "../../store/archive-context.ts";
import { genomeFailsSql } from "../../store/failure-sql.ts";
import type { List } from "../../store/list-query.ts";
import { plainNameSql } from "../../store/name-sql.ts";
import { exactJson } from "../../store/query.ts";
import { genomeStraysSql, type Unstored } from "../../store/stray-sql.ts";

/** The body of one table of the statement. With `next`, it is recursive. */
export type Stage = (first: string, next?: string) => string;

/** Whether the genome of `row` fails often just after the run `r`. The aggregates do not have this round's runs yet. */
function failsSql({ isAlone }: List, row: string): string {
  const hash = `${row}.genome_hash`;
  const unstored = isAlone
    ? `(${hash} = r.genome_hash)`
    : `(SELECT count(*) FROM scored own
        WHERE own.genome_hash = ${hash} AND own.place <= r.place AND ${skillSql("own.cell")} = ${skillSql("r.cell")}
          AND (own.counts OR (own.is_new AND own.run ->> 'audits')))`;
  return genomeFailsSql(hash, "r.cell", unstored);
}

/** The same for all its flaws, where a run counts in the cell that it played. A genome that is placed as a whole cannot stray. */
function flawsOfRunsSql(list: List, row: string): string {
  const hash = `${row}.genome_hash`;
  const unstored: Unstored = (vote) =>
    list.isAlone
      ? `(${hash} = r.genome_hash) * ${vote("r.cell", "r.run ->> 'target_cell'")}`
      : `(SELECT total(${vote("own.cell", "own.run ->> 'target_cell'")}) FROM scored own
          WHERE own.genome_hash = ${hash} AND own.place <= r.place AND own.counts)`;
  return flawsSql(failsSql(list, row), genomeStraysSql(hash, "r.cell", unstored));
}

/**
 * The promotion rule: whether the run `r` leaves its genome holding the cell of the elite `e`. That is the one value of the
 * table `holds`, so that it is worked out once.
 */
function withVerdictSql(flaws: (row: string) => string): string {
  return `CROSS JOIN json_each(json_array(CASE
    WHEN NOT r.counts OR r.samples < @min_samples THEN false
    WHEN e.genome_hash IS NULL OR r.genome_hash = e.genome_hash THEN true
    ELSE ${beatsSql("r", "e", flaws)} END)) holds`;
}

const HOLDER = ["genome_hash", "mean_s", "score_s", "mean_gold"];

const holderAfter = (column: string): string => `iif(holds.value, r.${column}, e.${column})`;
const IS_PROMOTED = "holds.value AND r.genome_hash IS NOT e.genome_hash";

const CONTESTED = `
  contested (
    ${HOLDER}, promoted, succession, place, run, survival_s, gold, is_new, earlier_samples, earlier_mean_s,
    later_cell, later_samples, later_mean_s, later_se, later_score_s, later_mean_gold)`;

const OWN_FIGURES = `
  r.place, r.run, r.survival_s, r.gold, r.is_new, r.earlier_samples, r.earlier_mean_s,
  r.cell, r.samples, r.mean_s, r.se, r.score_s, r.mean_gold`;

/** Where a run counts in the cell that it played, round.ts has linked it to the next run of that cell. */
export function contestsOfRuns(list: List, stage: Stage): string {
  const step = `${HOLDER.map(holderAfter)}, ${IS_PROMOTED}, NULL, ${OWN_FIGURES}`;
  const verdict = withVerdictSql((row) => flawsOfRunsSql(list, row));
  return `${CONTESTED} AS ${stage(
    `SELECT ${step} FROM scored r LEFT JOIN elites e ON ${IN_EPOCH} AND e.cell = r.cell ${verdict} WHERE r.run ->> 'first_in_cell'`,
    `SELECT ${step} FROM contested e CROSS JOIN scored r ON r.place = e.run ->> 'next_in_cell' ${verdict}`,
  )}`;
}

/**
 * Where a genome is placed as a whole, only `scored` says which cell a run concerns, and it may concern two. So each run visits
 * the cell that its genome is in, and first the cell that it has left, if it could have been the elite there.
 */
const VISITS = `
  visits AS MATERIALIZED (
    SELECT *, lead(turn) OVER turns AS next_turn, row_number() OVER turns = 1 AS is_first FROM (
      SELECT 2 * place + 1 AS turn, place, cell, false AS leaves, counts, samples, ${HOLDER} FROM scored
      UNION ALL
      SELECT 2 * place, place, earlier_cell, true, false, samples, ${HOLDER} FROM scored
      WHERE earlier_cell <> cell AND samples > @min_samples)
    WINDOW turns AS (PARTITION BY cell ORDER BY turn))`;

const IS_DEPOSED = "(r.leaves AND r.genome_hash IS e.genome_hash)";

/** Whether this row of `scored` is how its genome stands in the cell at the time of the visit `r`. */
function standsSql(row: string): string {
  return `${row}.cell = r.cell AND ${row}.place <= r.place AND coalesce(${row}.run ->> 'next_of_pool' > r.place, true)`;
}

/** The best eligible genome in the cell: as it is stored, unless a run of this round has changed it by now. */
const successorSql = (list: List): string => `
  SELECT genome_hash FROM (
    SELECT ${HOLDER}, ${failsSql(list, "stats")} AS flaws FROM stats INDEXED BY stats_by_placement
    WHERE ${IN_EPOCH} AND cell = r.cell AND pool IS NOT NULL AND samples > 1 AND samples >= @min_samples
      AND genome_hash NOT IN (SELECT genome_hash FROM scored WHERE place <= r.place AND ${skillSql("cell")} = ${skillSql("r.cell")})
    UNION ALL
    SELECT ${HOLDER}, ${failsSql(list, "scored")} FROM scored WHERE samples >= @min_samples AND ${standsSql("scored")}) eligible
  ORDER BY ${bestFirstSql("eligible")} LIMIT 1`;

const withSuccessorSql = (list: List): string => `
  CROSS JOIN json_each(json_array(iif(${IS_DEPOSED}, (${successorSql(list)}), NULL))) successor
  LEFT JOIN scored fresh ON fresh.genome_hash = successor.value AND ${standsSql("fresh")}
  LEFT JOIN stats stored
    ON (stored.archive_id, stored.epoch, stored.genome_hash, stored.cell) = (@archive, @epoch, successor.value, r.cell)`;

const ofSuccessor = (column: string): string => `coalesce(fresh.${column}, stored.${column})`;

const SUCCESSORS_GENERATION = `coalesce(
  (SELECT generation FROM genomes WHERE archive_id = @archive AND genome_hash = successor.value), fresh.run ->> 'generation', 0)`;

/** The data of the successor's promotion. Its `genome_hash` is null when the cell is left empty. */
const SUCCESSION = `json_object(
  'cell', r.cell, 'name', ${plainNameSql("r.cell", SUCCESSORS_GENERATION)}, 'genome_hash', successor.value,
  'samples', ${ofSuccessor("samples")}, 'mean_s', ${exactJson(ofSuccessor("mean_s"))}, 'score_s', ${exactJson(ofSuccessor("score_s"))})`;

const VISIT = `
  r.turn, r.next_turn, ${HOLDER.map((column) => `iif(${IS_DEPOSED}, ${ofSuccessor(column)}, ${holderAfter(column)})`)},
  ${IS_PROMOTED}, iif(${IS_DEPOSED}, ${SUCCESSION}, NULL)`;

export function contestsOfGenomes(list: List): string {
  const verdicts = `${withVerdictSql((row) => failsSql(list, row))} ${withSuccessorSql(list)}`;
  return `
  ${VISITS},
  visited (turn, next_turn, ${HOLDER}, promoted, succession) AS (
    SELECT ${VISIT} FROM visits r LEFT JOIN elites e ON e.archive_id = @archive AND e.epoch = @epoch AND e.cell = r.cell
    ${verdicts} WHERE r.is_first
    UNION ALL
    SELECT ${VISIT} FROM visited e CROSS JOIN visits r ON r.turn = e.next_turn ${verdicts}),
  ${CONTESTED} AS (
    SELECT ${HOLDER.map((column) => `arrival.${column}`)}, arrival.promoted, departure.succession, ${OWN_FIGURES}
    FROM visited arrival CROSS JOIN scored r ON r.place = arrival.turn / 2 AND arrival.turn % 2
    LEFT JOIN visited departure ON departure.turn = arrival.turn - 1)`;
}
