/**
 * What follows from a round's new samples. These statements decide nothing. Each selects from PENDING, the samples whose
 * seq the ledger has not reached yet, so a duplicate does nothing, and `appendEvents` must come last.
 */

import { countsTowardSql } from "../../../model/counting.ts";
import { scoreSql } from "../../../model/objective.ts";
import { fairMean, SEED_GENOME_HAS_ENDED, welford } from "../../store/aggregate-sql.ts";
import { IN_EPOCH } from "../../store/archive-context.ts";
import { storeGenomesSql } from "../../store/genome-sql.ts";
import { appendSql, LAST_SEQ } from "../../store/ledger.ts";
import { ITEMS, listQuery } from "../../store/list-query.ts";
import { booleanJson, exactJson, query } from "../../store/query.ts";

const PENDING = `(SELECT * FROM samples WHERE ${IN_EPOCH} AND seq > ${LAST_SEQ})`;

/** Takes a list of [hash, text, parent, generation]. */
export const storeGenomes = listQuery("archive epoch")(({ item, from }) =>
  storeGenomesSql(`
    SELECT @archive, ${item} ->> 0, ${item} ->> 1, ${item} ->> 2, ${item} ->> 3 ${from(ITEMS)}
    WHERE ${item} ->> 0 IN (SELECT genome_hash FROM ${PENDING})`),
);

/** An upsert takes its rows one after another, so this adds each sample to the aggregate in turn. */
const ADD_SAMPLE = `
  samples = samples + 1, mean_s = ${welford("excluded.mean_s").mean_s}, m2 = ${welford("excluded.mean_s").m2}`;

const IS_FAIR = countsTowardSql("calibration");

export const addToStats = query("archive epoch candidate_max_samples")(`
  INSERT INTO stats (
    archive_id, epoch, genome_hash, cell, samples, mean_s, m2, gold_sum, capped_samples,
    fair_samples, fair_mean_s, ranked)
  SELECT archive_id, epoch, genome_hash, cell, 1, survival_s, 0, gold, capped,
    ${IS_FAIR}, iif(${IS_FAIR}, survival_s, 0), 1 < @candidate_max_samples
  FROM ${PENDING} WHERE ${countsTowardSql("stats")} ORDER BY seq
  ON CONFLICT DO UPDATE SET ${ADD_SAMPLE},
    gold_sum = gold_sum + excluded.gold_sum,
    capped_samples = capped_samples + excluded.capped_samples,
    fair_samples = fair_samples + excluded.fair_samples,
    fair_mean_s = iif(excluded.fair_samples, ${fairMean("excluded.mean_s")}, fair_mean_s),
    ranked = samples + 1 < @candidate_max_samples`);

export const addToAudits = query("archive epoch")(`
  INSERT INTO audits (archive_id, epoch, genome_hash, cell, samples, mean_s, m2)
  SELECT archive_id, epoch, genome_hash, cell, 1, survival_s, 0
  FROM ${PENDING} WHERE ${countsTowardSql("audits")} ORDER BY seq
  ON CONFLICT DO UPDATE SET ${ADD_SAMPLE}`);

/** Only a promotion gives a name, so a row without one is the elite's own new sample. */
const REFRESH = "excluded.name = ''";

/** Follows `addToStats`. Each sample that leaves its genome holding the cell writes the elite, and the last write stays. */
export const writeElites = query("archive epoch min_samples")(`
  INSERT INTO elites (
    archive_id, epoch, cell, genome_hash, name, parent_id, generation, promoted_seq,
    samples, mean_s, score_s, mean_gold, capped_samples, finder, build, updated_ms)
  SELECT archive_id, epoch, cell, genome_hash, coalesce(promoted_as, ''), g.parent_id, coalesce(g.generation, 0), seq,
    samples, mean_s, score_s, mean_gold, capped_samples, finder, build, ts
  FROM ${PENDING} CROSS JOIN stats USING (archive_id, epoch, genome_hash, cell) CROSS JOIN genomes g USING (archive_id, genome_hash)
  WHERE later_elite_hash = genome_hash AND later_samples >= @min_samples AND ${countsTowardSql("stats")} ORDER BY seq
  ON CONFLICT DO UPDATE SET
    name = iif(${REFRESH}, name, excluded.name),
    parent_id = iif(${REFRESH}, parent_id, excluded.parent_id),
    generation = iif(${REFRESH}, generation, excluded.generation),
    promoted_seq = iif(${REFRESH}, promoted_seq, excluded.promoted_seq),
    genome_hash = excluded.genome_hash, samples = excluded.samples, mean_s = excluded.mean_s,
    score_s = excluded.score_s, mean_gold = excluded.mean_gold, capped_samples = excluded.capped_samples,
    finder = excluded.finder, build = excluded.build, updated_ms = excluded.updated_ms`);

export const addToHistory = query("archive epoch")(`
  INSERT INTO promotions (archive_id, epoch, seq, ts, cell, name, genome_hash, mean_s, samples)
  SELECT archive_id, epoch, seq + 1, ts, cell, promoted_as, genome_hash, later_mean_s, later_samples
  FROM ${PENDING} WHERE promoted_as IS NOT NULL`);

export const clearPin = query("archive epoch")(`
  DELETE FROM pins WHERE archive_id = @archive
    AND EXISTS (SELECT 1 FROM ${PENDING} WHERE job = 'pinned' AND NOT excluded AND genome_hash = pins.genome_hash)`);

const THE_SEED_GENOME = `${IN_EPOCH} AND genome_hash = @genome_hash AND cell = @cell`;

export const countSeedGenomeMisses = query("archive epoch genome_hash cell")(`
  UPDATE seeds SET misses = misses + (
    SELECT count(*) FROM ${PENDING}
    WHERE genome_hash = @genome_hash AND target_cell = @cell AND cell <> @cell AND ${countsTowardSql("stats")})
  WHERE ${THE_SEED_GENOME}`);

/** Follows `addToStats` and `countSeedGenomeMisses`. */
export const endSeedGenome = query("archive epoch genome_hash cell candidate_max_samples")(
  `DELETE FROM seeds WHERE ${THE_SEED_GENOME} AND ${SEED_GENOME_HAS_ENDED}`,
);

const FIGURES = `
  'samples', later_samples, 'mean_s', ${exactJson("later_mean_s")}, 'score_s', ${exactJson(scoreSql("later_mean_s", "later_se"))}`;

/** The digest holds the values that were decided, for a replay to compare. */
const resultData = (posted: string): string => `
  json_set(${posted}, '$.digest', json_object(
    ${FIGURES}, 'promoted', ${booleanJson("promoted_as IS NOT NULL")}, 'elite_hash', later_elite_hash))`;

const PROMOTION_DATA = `
  json_object('epoch', epoch, 'cell', cell, 'name', promoted_as, 'genome_hash', genome_hash, 'result_seq', seq, ${FIGURES})`;

/** Each new sample's event and, if it won the cell, the promotion's after it. It takes the round's results. */
export const appendEvents = listQuery("archive epoch now actor")(({ item, from }) =>
  appendSql(
    "iif(nth.value, 'promotion', 'result')",
    `iif(nth.value, ${PROMOTION_DATA}, ${resultData(item)})`,
    `${from(ITEMS, "samples INDEXED BY samples_by_run")}
     CROSS JOIN json_each(iif(promoted_as IS NULL, '[0]', '[0, 1]')) nth
     WHERE ${IN_EPOCH} AND seq > ${LAST_SEQ}
       AND genome_hash = ${item} ->> 'genome_hash' AND cell = ${item} ->> 'cell'
       AND seed = ${item} ->> 'seed' AND finder = ${item} ->> 'finder'`,
    "seq + nth.value",
  ),
);
