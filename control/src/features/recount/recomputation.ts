/** What an epoch's samples and exclusions imply. `doctor` compares it with what is stored, and a recount stores it. */

import { countsTowardSql } from "../../../model/counting.ts";
import { EXCLUDABLE } from "../../../protocol/exclusions.ts";
import { fairMean, welford } from "../../store/aggregate-sql.ts";
import { IN_EPOCH } from "../../store/archive-context.ts";

export const IN_FORCE = `exclusions WHERE ${IN_EPOCH} AND undone_ms IS NULL`;

const IS_COVERED = EXCLUDABLE.map(
  (field) => `${field} IN (SELECT value FROM ${IN_FORCE} AND field = '${field}')`,
).join(" OR ");

/** True of a sample that is excluded and should not be, or the reverse. */
export const IS_MISMARKED = `excluded <> ((${IS_COVERED}) IS TRUE)`;

/**
 * A table of each aggregate as it stood after each of its samples, for the genomes and cells that meet `among`.
 * A row with no `seq` is the start: nothing, or a base. The row with no `next_seq` is the total.
 *
 * Adding one sample at a time, in the ledger's order and with the write path's own arithmetic, gives its figures to
 * the last bit, which sum() and avg() would not.
 */
export function stepsSql(table: "stats" | "audits", among: string): string {
  return `(
    WITH RECURSIVE
    runs AS MATERIALIZED (
      SELECT genome_hash, cell, seq, survival_s, gold, capped, ${countsTowardSql("calibration")} AS fair,
        lead(seq) OVER (PARTITION BY genome_hash, cell ORDER BY seq) AS next_seq
      FROM samples INDEXED BY samples_by_run WHERE ${IN_EPOCH} AND ${among} AND ${countsTowardSql(table)}),
    parts (genome_hash, cell, seq, samples, mean_s, m2, gold_sum, capped_samples) AS (
      SELECT genome_hash, cell, seq, 0, 0, 0, 0, 0 FROM runs
      UNION ALL
      SELECT genome_hash, cell, NULL, samples, mean_s, m2, gold_sum, capped_samples FROM bases
      WHERE ${table === "stats"} AND ${IN_EPOCH} AND ${among}),
    steps (
      genome_hash, cell, seq, next_seq, samples, mean_s, m2, gold_sum, capped_samples,
      fair_samples, fair_mean_s, earlier_samples, earlier_mean_s) AS (
      SELECT genome_hash, cell, NULL, min(seq), sum(samples), total(mean_s), total(m2), total(gold_sum),
        sum(capped_samples), 0, 0.0, NULL, NULL
      FROM parts GROUP BY genome_hash, cell
      UNION ALL
      SELECT steps.genome_hash, steps.cell, runs.seq, runs.next_seq,
        samples + 1,
        ${welford("survival_s").mean_s},
        ${welford("survival_s").m2},
        gold_sum + gold,
        capped_samples + capped,
        fair_samples + fair,
        iif(fair, ${fairMean("survival_s")}, fair_mean_s),
        fair_samples,
        fair_mean_s
      FROM steps CROSS JOIN runs ON runs.seq = steps.next_seq)
    SELECT * FROM steps)`;
}
