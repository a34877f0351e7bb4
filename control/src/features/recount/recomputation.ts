/** What an epoch's samples and exclusions imply. `doctor` compares it with what is stored, and a recount stores it. */

import { countsTowardSql } from "../../../model/counting.ts";
import { EXCLUDABLE } from "../../../protocol/exclusions.ts";
import {
  fairMean,
  MEAN_MEASURES,
  MEASURES,
  measuresStep,
  metricsStep,
  metricTotalsSql,
  PLACING,
  placingStep,
  thirdMoment,
  welford,
} from "../../store/aggregate-sql.ts";
import { IN_EPOCH } from "../../store/archive-context.ts";
import { poolSql } from "../../store/rules-sql.ts";

export const IN_FORCE = `exclusions WHERE ${IN_EPOCH} AND undone_ms IS NULL`;

const IS_COVERED = EXCLUDABLE.map(
  (field) => `${field} IN (SELECT value FROM ${IN_FORCE} AND field = '${field}')`,
).join(" OR ");

/** True of a sample that is excluded and should not be, or the reverse. */
export const IS_MISMARKED = `excluded <> ((${IS_COVERED}) IS TRUE)`;

/**
 * A table of each aggregate as it stood after each of its samples, for the genomes that meet `among`. A row with no `seq` is
 * the start: nothing, or a base. The row with no `next_seq` is the total. It takes the values of RULES.
 *
 * Adding one sample at a time, in the ledger's order and with the write path's own arithmetic, gives its figures to
 * the last bit, which sum() and avg() would not.
 */
export function stepsSql(table: "stats" | "audits", among: string): string {
  const isStats = table === "stats";
  // Audits are kept by the cell that they played, which gives the fidelity.
  const pool = isStats ? poolSql("cell") : "cell";
  const placing = isStats
    ? placingStep("cell", "played", MEASURES)
    : [...measuresStep(MEASURES), "NULL", "cell"];
  return `(
    WITH RECURSIVE
    runs AS MATERIALIZED (
      SELECT genome_hash, cell AS played, seq, survival_s, gold, capped, ${countsTowardSql("calibration")} AS fair, ${MEASURES}, metrics,
        lead(seq) OVER (PARTITION BY genome_hash, ${pool} ORDER BY seq) AS next_seq
      FROM samples INDEXED BY samples_by_run WHERE ${IN_EPOCH} AND ${among} AND ${countsTowardSql(table)}),
    parts (genome_hash, cell, base_cell, seq, samples, mean_s, m2, gold_sum, capped_samples, ${MEAN_MEASURES}) AS (
      SELECT genome_hash, played, NULL, seq, 0, 0, 0, 0, 0, ${MEASURES.map(() => "NULL")} FROM runs
      UNION ALL
      SELECT genome_hash, cell, cell, NULL, samples, mean_s, m2, gold_sum, capped_samples, ${MEAN_MEASURES} FROM bases
      WHERE ${isStats} AND ${IN_EPOCH} AND ${among}),
    steps (
      genome_hash, seq, next_seq, samples, mean_s, m2, m3, gold_sum, capped_samples,
      fair_samples, fair_mean_s, earlier_samples, earlier_mean_s, ${PLACING}, metric_totals) AS (
      SELECT genome_hash, NULL, min(seq), sum(samples), total(mean_s), total(m2), 0.0, total(gold_sum), sum(capped_samples),
        0, 0.0, NULL, NULL, ${MEAN_MEASURES.map((mean) => `max(${mean})`)}, NULL, coalesce(max(base_cell), max(cell)), NULL
      FROM parts GROUP BY genome_hash, ${pool}
      UNION ALL
      SELECT steps.genome_hash, runs.seq, runs.next_seq,
        samples + 1,
        ${welford("survival_s").mean_s},
        ${welford("survival_s").m2},
        ${isStats ? "NULL" : thirdMoment("survival_s")},
        gold_sum + gold,
        capped_samples + capped,
        fair_samples + fair,
        iif(fair, ${fairMean("survival_s")}, fair_mean_s),
        fair_samples,
        fair_mean_s,
        ${placing},
        ${metricsStep(metricTotalsSql("metrics"))}
      FROM steps CROSS JOIN runs ON runs.seq = steps.next_seq)
    SELECT * FROM steps)`;
}
