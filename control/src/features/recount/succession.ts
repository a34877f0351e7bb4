/** Gives cells to their best eligible genomes, after an exclusion, a repair or a change of rules. */

import { beatsSql, flawsSql } from "../../../model/promotion.ts";
import { SOAK_FINDER } from "../../../model/spec.ts";
import { latestSeqSql } from "../../store/aggregate-sql.ts";
import { IN_EPOCH } from "../../store/archive-context.ts";
import { genomeFailsSql } from "../../store/failure-sql.ts";
import { appendSql, LAST_SEQ } from "../../store/ledger.ts";
import { plainNameSql, uniqueNameSql } from "../../store/name-sql.ts";
import { exactJson, query } from "../../store/query.ts";
import { RULES } from "../../store/rules-sql.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { genomeStraysSql } from "../../store/stray-sql.ts";

const FLAWS = flawsSql(
  genomeFailsSql("stats.genome_hash", "stats.cell"),
  genomeStraysSql("stats.genome_hash", "stats.cell"),
);
const STAYS = "excluded.genome_hash = genome_hash";

/**
 * Gives each cell that meets `condition` to its best eligible genome. It follows the event that is its cause.
 *
 * The genomes contest the cell one by one, in the order of their latest samples, so a tie stays with the one whose
 * figures stood first. The winner's row is the one that its latest sample would have written.
 */
export function promoteBest(condition: string) {
  return query(`archive epoch now ${RULES}`)(`
    WITH RECURSIVE
    eligible AS MATERIALIZED (
      SELECT *, lead(genome_hash) OVER turns AS next_hash, row_number() OVER turns AS turn
      FROM (
        SELECT genome_hash, cell, samples, mean_s, score_s, mean_gold, capped_samples, ${latestSeqSql("stats")} AS latest_seq,
          ${FLAWS} AS flaws
        FROM stats WHERE ${IN_EPOCH} AND samples >= @min_samples AND ${condition})
      WINDOW turns AS (PARTITION BY cell ORDER BY latest_seq, genome_hash)),
    contest (cell, holder_hash, next_hash) AS (
      SELECT cell, genome_hash, next_hash FROM eligible WHERE turn = 1
      UNION ALL
      SELECT c.cell, iif(${beatsSql("rival", "holder", (row) => `${row}.flaws`)}, rival.genome_hash, holder_hash), rival.next_hash
      FROM contest c
      CROSS JOIN eligible rival ON rival.cell = c.cell AND rival.genome_hash = c.next_hash
      CROSS JOIN eligible holder ON holder.cell = c.cell AND holder.genome_hash = holder_hash)
    INSERT INTO elites (
      archive_id, epoch, cell, genome_hash, name, parent_id, generation, promoted_seq,
      samples, mean_s, score_s, mean_gold, capped_samples, finder, build, updated_ms)
    SELECT @archive, @epoch, winner.cell, winner.genome_hash,
      ${uniqueNameSql(plainNameSql("winner.cell", "coalesce(g.generation, 0)"), "winner.genome_hash")},
      g.parent_id, coalesce(g.generation, 0), ${LAST_SEQ}, samples, mean_s, score_s, mean_gold, capped_samples,
      coalesce(latest.finder, '${SOAK_FINDER}'), latest.build, coalesce(latest.ts, @now)
    FROM contest CROSS JOIN eligible winner ON winner.cell = contest.cell AND winner.genome_hash = holder_hash
    CROSS JOIN genomes g ON g.archive_id = @archive AND g.genome_hash = winner.genome_hash
    LEFT JOIN samples latest ON latest.archive_id = @archive AND latest.epoch = @epoch AND latest.seq = latest_seq
    WHERE contest.next_hash IS NULL
    ON CONFLICT DO UPDATE SET
      ${["name", "parent_id", "generation", "promoted_seq"].map(
        (column) => `${column} = iif(${STAYS}, ${column}, excluded.${column})`,
      )},
      genome_hash = excluded.genome_hash, samples = excluded.samples, mean_s = excluded.mean_s,
      score_s = excluded.score_s, mean_gold = excluded.mean_gold, capped_samples = excluded.capped_samples,
      finder = excluded.finder, build = excluded.build, updated_ms = excluded.updated_ms`);
}

/** Follows `promoteBest`: enters each cell that changed hands in the history. */
export const addSuccessorsToHistory = query("archive epoch stamp now")<{
  cell: string;
  name: string;
  genome_hash: string;
}>(`
  INSERT INTO promotions (archive_id, epoch, seq, ts, cell, name, genome_hash, mean_s, samples)
  SELECT archive_id, epoch, promoted_seq + row_number() OVER (ORDER BY cell), @now, cell, name, genome_hash, mean_s, samples
  FROM elites WHERE ${IN_EPOCH} AND promoted_seq = ${LAST_SEQ} AND ${IS_CURRENT}
  RETURNING cell, name, genome_hash`);

/** Follows `addSuccessorsToHistory`. No result won these cells, so the events have no `result_seq`. */
export const appendSuccessions = query("archive epoch now actor")(
  appendSql(
    "'promotion'",
    `json_object(
      'epoch', epoch, 'cell', cell, 'name', e.name, 'genome_hash', e.genome_hash, 'result_seq', NULL,
      'samples', e.samples, 'mean_s', ${exactJson("e.mean_s")}, 'score_s', ${exactJson("e.score_s")})`,
    `FROM promotions CROSS JOIN elites e USING (archive_id, epoch, cell)
     WHERE ${IN_EPOCH} AND seq > ${LAST_SEQ} ORDER BY seq`,
    "seq",
  ),
);
