/** The statements of a recount. recount.ts says how they are guarded. */

import { skillSql } from "../../../model/cell.ts";
import { countsTowardSql } from "../../../model/counting.ts";
import { AUDIT_DETAILS, MEAN_MEASURES, SEED_GENOME_HAS_ENDED } from "../../store/aggregate-sql.ts";
import { IN_EPOCH } from "../../store/archive-context.ts";
import { appendSql } from "../../store/ledger.ts";
import { booleanJson, query } from "../../store/query.ts";
import { poolSql, RULES, targetSql } from "../../store/rules-sql.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { IS_MISLEARNED } from "../calibration/relearning.ts";
import { IS_MISMARKED, stepsSql } from "./recomputation.ts";

export const INSERT_RECOUNTS = "INSERT INTO recounts (genome_hash, cell, samples, contested, mislearned)";

/** A genome that is placed as a whole is rebuilt at every cell of the listed skill. */
const IS_LISTED = `genome_hash IN (SELECT genome_hash FROM recounts)
  AND (genome_hash, ${poolSql("cell")}) IN (SELECT genome_hash, ${poolSql("cell")} FROM recounts)`;

/**
 * Such a genome may count in a cell that none of the listed samples played, both before and after it is rebuilt. Any other may
 * start or cease to stray from such a cell.
 */
const CONTEST_PLACEMENTS = `
  ${INSERT_RECOUNTS}
  SELECT genome_hash, cell, 0, true, false FROM stats
  WHERE (@by_genome OR (@counts_strays AND samples >= @min_samples)) AND ${IN_EPOCH}
    AND genome_hash IN (SELECT genome_hash FROM recounts)
    AND (genome_hash, ${skillSql("cell")}) IN (SELECT genome_hash, ${skillSql("cell")} FROM recounts WHERE contested)
  ON CONFLICT DO UPDATE SET contested = true`;

export const IS_CONTESTED = "cell IN (SELECT cell FROM recounts WHERE contested)";

export const rebuildAggregates = [
  `UPDATE samples INDEXED BY samples_by_run SET excluded = NOT excluded
   WHERE ${IN_EPOCH} AND ${IS_LISTED} AND ${IS_MISMARKED}`,
  `UPDATE samples SET earlier_samples = step.earlier_samples, earlier_mean_s = step.earlier_mean_s
   FROM ${stepsSql("stats", IS_LISTED)} AS step
   WHERE ${IN_EPOCH} AND samples.seq = step.seq
     AND (samples.earlier_samples <> step.earlier_samples OR samples.earlier_mean_s <> step.earlier_mean_s)`,
  CONTEST_PLACEMENTS,
  `DELETE FROM stats WHERE ${IN_EPOCH} AND ${IS_LISTED}`,
  `INSERT INTO stats (
     archive_id, epoch, genome_hash, cell, samples, mean_s, m2, gold_sum, capped_samples,
     fair_samples, fair_mean_s, ranked, sign, is_win, target, pool, ${MEAN_MEASURES}, cells_played, metric_totals)
   SELECT @archive, @epoch, genome_hash, cell, samples, mean_s, m2, gold_sum, capped_samples,
     fair_samples, fair_mean_s, samples < @candidate_max_samples, @sign, @is_win, ${targetSql("cell")},
     iif(@by_genome, ${skillSql("cell")}, NULL), ${MEAN_MEASURES}, cells_played, metric_totals
   FROM ${stepsSql("stats", IS_LISTED)} WHERE next_seq IS NULL`,
  CONTEST_PLACEMENTS,
  `DELETE FROM audits WHERE ${IN_EPOCH} AND ${IS_LISTED}`,
  `INSERT INTO audits (archive_id, epoch, genome_hash, cell, samples, mean_s, m2, m3)
   SELECT @archive, @epoch, genome_hash, cell, samples, mean_s, m2, m3
   FROM ${stepsSql("audits", IS_LISTED)} WHERE next_seq IS NULL`,
  `DELETE FROM audit_details WHERE ${IN_EPOCH} AND ${IS_LISTED}`,
  `INSERT INTO audit_details (archive_id, epoch, genome_hash, cell, ${AUDIT_DETAILS})
   SELECT @archive, @epoch, genome_hash, cell, ${AUDIT_DETAILS}
   FROM ${stepsSql("audits", IS_LISTED)} WHERE next_seq IS NULL`,
].map((sql) => query(`archive epoch ${RULES}`)(sql));

/** Puts an earlier epoch's elite back among the seeds. `endSeedGenomes` follows, and takes it out if it has still ended. */
export const reopenSeedGenome = query("archive epoch cell genome_hash mean_s")(`
  INSERT INTO seeds (archive_id, epoch, cell, genome_hash, mean_s, designed, misses)
  SELECT @archive, @epoch, @cell, @genome_hash, @mean_s, 0, (
    SELECT count(*) FROM samples INDEXED BY samples_by_run
    WHERE ${IN_EPOCH} AND genome_hash = @genome_hash AND target_cell = @cell AND cell <> @cell AND ${countsTowardSql("stats")})
  WHERE EXISTS (SELECT 1 FROM recounts WHERE genome_hash = @genome_hash)
  ON CONFLICT DO UPDATE SET misses = excluded.misses WHERE NOT designed`);

export const endSeedGenomes = query("archive epoch candidate_max_samples")(`
  DELETE FROM seeds
  WHERE ${IN_EPOCH} AND genome_hash IN (SELECT genome_hash FROM recounts) AND ${SEED_GENOME_HAS_ENDED}`);

const HAS_NO_SUCCESSOR = `
  ${IN_EPOCH} AND ${IS_CONTESTED}
  AND cell NOT IN (SELECT cell FROM stats WHERE ${IN_EPOCH} AND samples >= @min_samples)`;

export const appendRecount = query("archive epoch stamp now actor kind data min_samples revision")<{
  data: string;
}>(
  appendSql(
    "@kind",
    `json_set(@data, '$.revision', CAST(@revision AS INTEGER),
      '$.samples', (SELECT coalesce(sum(samples), 0) FROM recounts),
      '$.vacated', json((SELECT json_group_array(cell ORDER BY cell) FROM elites WHERE ${HAS_NO_SUCCESSOR})),
      '$.relearns', ${booleanJson(IS_MISLEARNED)})`,
    `WHERE ${IS_CURRENT} RETURNING data`,
  ),
);

export const deposeIneligible = query("archive epoch min_samples")(
  `DELETE FROM elites WHERE ${HAS_NO_SUCCESSOR}`,
);

export const clearRecounts = query()("DELETE FROM recounts");
