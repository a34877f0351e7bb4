/**
 * What follows from a round's new samples. These statements decide nothing. Each selects from PENDING, the samples whose
 * seq the ledger has not reached yet, so a duplicate does nothing, and `appendEvents` must come last.
 */

import { skillSql } from "../../../model/cell.ts";
import { countsTowardSql } from "../../../model/counting.ts";
import { TINY } from "../../../model/promotion.ts";
import { SOAK_FINDER } from "../../../model/spec.ts";
import {
  AUDIT_DETAILS,
  fairMean,
  latestSeqSql,
  MEAN_MEASURES,
  MEASURES,
  measuresStep,
  metricsStep,
  metricTotalsSql,
  PLACING,
  placingStep,
  SEED_GENOME_HAS_ENDED,
  thirdMoment,
  welford,
} from "../../store/aggregate-sql.ts";
import { IN_EPOCH } from "../../store/archive-context.ts";
import { storeGenomesSql } from "../../store/genome-sql.ts";
import { appendSql, LAST_SEQ } from "../../store/ledger.ts";
import { ITEMS, listQuery } from "../../store/list-query.ts";
import { isMarkedSql } from "../../store/name-sql.ts";
import { booleanJson, exactJson, query } from "../../store/query.ts";
import { targetSql } from "../../store/rules-sql.ts";
import { byPlacement, ROUND } from "./decide-sql.ts";

const PENDING = `(SELECT * FROM samples WHERE ${IN_EPOCH} AND seq > ${LAST_SEQ})`;

/** Takes a list of [hash, text, parent, generation]. */
export const storeGenomes = listQuery(ROUND)(({ item, from }) =>
  storeGenomesSql(`
    SELECT @archive, ${item} ->> 0, ${item} ->> 1, ${item} ->> 2, ${item} ->> 3 ${from(ITEMS)}
    WHERE ${item} ->> 0 IN (SELECT genome_hash FROM ${PENDING})`),
);

/** An upsert takes its rows one after another, so this adds each sample to the aggregate in turn. */
const ADD_SAMPLE = `
  samples = samples + 1, mean_s = ${welford("excluded.mean_s").mean_s}, m2 = ${welford("excluded.mean_s").m2}`;

const IS_FAIR = countsTowardSql("calibration");
const OFFERED_MEASURES = MEAN_MEASURES.map((mean) => `excluded.${mean}`);

/**
 * An upsert meets the genome's row by its cell or by its pool, and in the second case may move it. The row that it offers has
 * the sample's own figures, with the cell that it played.
 */
function addToStatsSql(hasDetails: boolean): string {
  const detail = (sql: unknown): string => (hasDetails ? `, ${sql}` : "");
  const placing = placingStep("cell", "excluded.cell", OFFERED_MEASURES);
  return `
    INSERT INTO stats (
      archive_id, epoch, genome_hash, cell, samples, mean_s, m2, gold_sum, capped_samples,
      fair_samples, fair_mean_s, ranked, sign, is_win, target ${detail(["pool", MEAN_MEASURES, "metric_totals"])})
    SELECT archive_id, epoch, genome_hash, cell, 1, survival_s, 0, gold, capped,
      ${IS_FAIR}, iif(${IS_FAIR}, survival_s, 0), 1 < @candidate_max_samples, @sign, @is_win, ${targetSql("cell")}
      ${detail([`iif(@by_genome, ${skillSql("cell")}, NULL)`, MEASURES, metricTotalsSql("metrics")])}
    FROM ${PENDING} WHERE ${countsTowardSql("stats")} ORDER BY seq
    ON CONFLICT DO UPDATE SET ${ADD_SAMPLE},
      gold_sum = gold_sum + excluded.gold_sum,
      capped_samples = capped_samples + excluded.capped_samples,
      fair_samples = fair_samples + excluded.fair_samples,
      fair_mean_s = iif(excluded.fair_samples, ${fairMean("excluded.mean_s")}, fair_mean_s),
      ranked = samples + 1 < @candidate_max_samples
      ${detail(`(${PLACING}) = (${placing}), metric_totals = ${metricsStep("excluded.metric_totals")}`)}`;
}

export const addToStats = query(ROUND)(addToStatsSql(false));

/** For a round that has measures or metrics, or an archive that places by genome. */
export const addToStatsInDetail = query(ROUND)(addToStatsSql(true));

const PENDING_AUDITS = `${PENDING} WHERE ${countsTowardSql("audits")}`;
const REPORTED = `seq, genome_hash, cell, capped, ${MEASURES}, metrics`;

/** The audits that an earlier release stored for this round's genomes. They have no details yet, and are read only once. */
const UNDETAILED = `
  SELECT ${REPORTED} FROM (
    SELECT genome_hash, cell FROM audits a
    WHERE ${IN_EPOCH} AND genome_hash IN (SELECT genome_hash FROM ${PENDING_AUDITS})
      AND NOT EXISTS (SELECT 1 FROM audit_details WHERE ${IN_EPOCH} AND genome_hash = a.genome_hash AND cell = a.cell))
  CROSS JOIN samples INDEXED BY samples_by_run USING (genome_hash, cell)
  WHERE ${IN_EPOCH} AND +seq <= ${LAST_SEQ} AND ${countsTowardSql("audits")}`;

/** Comes before `addToAudits`. */
export const addToAuditDetails = query(ROUND)(`
  INSERT INTO audit_details (archive_id, epoch, genome_hash, cell, ${AUDIT_DETAILS})
  SELECT @archive, @epoch, genome_hash, cell, 1, capped, ${MEASURES}, ${metricTotalsSql("metrics")}
  FROM (${UNDETAILED} UNION ALL SELECT ${REPORTED} FROM ${PENDING_AUDITS}) WHERE true ORDER BY seq
  ON CONFLICT DO UPDATE SET samples = samples + 1, capped_samples = capped_samples + excluded.capped_samples,
    (${MEAN_MEASURES}) = (${measuresStep(OFFERED_MEASURES)}), metric_totals = ${metricsStep("excluded.metric_totals")}`);

export const addToAudits = query(ROUND)(`
  INSERT INTO audits (archive_id, epoch, genome_hash, cell, samples, mean_s, m2, m3)
  SELECT archive_id, epoch, genome_hash, cell, 1, survival_s, 0, 0
  FROM ${PENDING_AUDITS} ORDER BY seq
  ON CONFLICT DO UPDATE SET ${ADD_SAMPLE}, m3 = ${thirdMoment("excluded.mean_s")}`);

/** Only a promotion gives a name, so a row without one is the elite's own new sample. */
const REFRESH = "excluded.name = ''";

const HOLDINGS = `
  SELECT seq, later_cell AS held, genome_hash, promoted_as, finder, build, ts FROM ${PENDING}
  WHERE later_elite_hash = genome_hash AND later_samples >= @min_samples AND ${countsTowardSql("stats")}`;

const SUCCESSOR_HASH = "later_succession ->> 'genome_hash'";

/** A successor's row is the one that its latest sample would have written. */
const SUCCESSIONS = `
  SELECT p.seq, p.later_succession ->> 'cell', stats.genome_hash, p.later_succession ->> 'name',
    coalesce(own.finder, '${SOAK_FINDER}'), own.build, coalesce(own.ts, p.ts)
  FROM ${PENDING} p CROSS JOIN stats
    ON (stats.archive_id, stats.epoch, stats.genome_hash, pool) = (@archive, @epoch, p.${SUCCESSOR_HASH}, ${skillSql("p.cell")})
  LEFT JOIN samples own ON own.archive_id = @archive AND own.epoch = @epoch AND own.seq = ${latestSeqSql("stats")}`;

/** Follows `addToStats`. Each sample that leaves a genome holding a cell writes its elite, and the last write stays. */
export const writeElites = byPlacement((byGenome) =>
  query(ROUND)(`
  INSERT INTO elites (
    archive_id, epoch, cell, genome_hash, name, parent_id, generation, promoted_seq,
    samples, mean_s, score_s, mean_gold, capped_samples, finder, build, updated_ms)
  SELECT @archive, @epoch, held, h.genome_hash, coalesce(promoted_as, ''), g.parent_id, coalesce(g.generation, 0), seq,
    samples, mean_s, score_s, mean_gold, capped_samples, finder, build, ts
  FROM (${HOLDINGS} ${byGenome ? `UNION ALL ${SUCCESSIONS}` : ""}) h
  CROSS JOIN stats s ON s.archive_id = @archive AND s.epoch = @epoch AND s.genome_hash = h.genome_hash
    AND ${byGenome ? `pool = ${skillSql("held")}` : "s.cell = held"}
  CROSS JOIN genomes g ON g.archive_id = @archive AND g.genome_hash = h.genome_hash
  WHERE true ORDER BY seq
  ON CONFLICT DO UPDATE SET
    name = iif(${REFRESH}, name, excluded.name),
    parent_id = iif(${REFRESH}, parent_id, excluded.parent_id),
    generation = iif(${REFRESH}, generation, excluded.generation),
    promoted_seq = iif(${REFRESH}, promoted_seq, excluded.promoted_seq),
    genome_hash = excluded.genome_hash, samples = excluded.samples, mean_s = excluded.mean_s,
    score_s = excluded.score_s, mean_gold = excluded.mean_gold, capped_samples = excluded.capped_samples,
    finder = excluded.finder, build = excluded.build, updated_ms = excluded.updated_ms`),
);

/** Follows `writeElites`, for the elites that moved out and left no successor. */
export const vacateCells = query(ROUND)(`
  DELETE FROM elites WHERE ${IN_EPOCH} AND cell IN (SELECT later_succession ->> 'cell' FROM ${PENDING})
    AND NOT EXISTS (SELECT 1 FROM stats WHERE ${IN_EPOCH} AND genome_hash = elites.genome_hash AND cell = elites.cell)`);

/** A result's event is followed by its successor's promotion, and then by its own. */
export const addToHistory = byPlacement((byGenome) => {
  const successors = `
    UNION ALL
    SELECT archive_id, epoch, seq + 1, ts, ${["cell", "name", "genome_hash", "mean_s", "samples"].map((field) => `later_succession ->> '${field}'`)}
    FROM ${PENDING} WHERE ${SUCCESSOR_HASH} IS NOT NULL`;
  return query(ROUND)(`
    INSERT INTO promotions (archive_id, epoch, seq, ts, cell, name, genome_hash, mean_s, samples)
    SELECT archive_id, epoch, seq + 1 + (${SUCCESSOR_HASH} IS NOT NULL), ts, later_cell, promoted_as, genome_hash, later_mean_s, later_samples
    FROM ${PENDING} WHERE promoted_as IS NOT NULL ${byGenome ? successors : ""}`);
});

export const clearPin = query(ROUND)(`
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

const FIGURES = `'samples', later_samples, 'mean_s', ${exactJson("later_mean_s")}, 'score_s', ${exactJson("later_score_s")}`;

/** The values that were decided, for a replay to compare. */
function digestSql(byGenome: boolean): string {
  const placing = byGenome ? ", 'placed', later_cell, 'left', later_succession ->> 'cell'" : "";
  return `json_object(${FIGURES}, 'promoted', ${booleanJson("promoted_as IS NOT NULL")}, 'elite_hash', later_elite_hash ${placing})`;
}

/**
 * The arguments by which `json_set` records the rules' revision on an event. That is needed only where revisions could decide
 * differently: on tiny figures, once a job has failed, where a name was taken, and in a contest that one of the two genomes may have
 * strayed from. Elsewhere the path is `$.digest`, which the next arguments overwrite, so the event has no revision.
 */
const REVISION = `
  iif(abs(later_mean_s) < ${TINY}
    OR (NOT @by_genome AND later_samples >= @min_samples AND (promoted_as IS NOT NULL OR later_elite_hash <> genome_hash))
    OR EXISTS (SELECT 1 FROM failures WHERE ${IN_EPOCH})
    OR ${isMarkedSql("promoted_as", "genome_hash")} OR ${isMarkedSql("later_succession ->> 'name'", SUCCESSOR_HASH)}, '$.revision', '$.digest'),
  CAST(@revision AS INTEGER)`;

const EVENTS = { result: 0, succession: 1, promotion: 2 };

/** Each new sample's event, and those of the promotions that it caused. It takes the round's results. */
export const appendEvents = byPlacement((byGenome) =>
  listQuery(ROUND)(({ item, from }) => {
    const { result, succession, promotion } = EVENTS;
    const after = (earlier: number[]): string =>
      `iif(promoted_as IS NULL, '[${earlier}]', '[${[...earlier, promotion]}]')`;
    return appendSql(
      `iif(event.value = ${result}, 'result', 'promotion')`,
      `CASE event.value
         WHEN ${result} THEN json_set(${item}, ${REVISION}, '$.digest', ${digestSql(byGenome)})
         WHEN ${succession} THEN json_set(later_succession, '$.epoch', epoch, '$.result_seq', seq)
         ELSE json_object('epoch', epoch, 'cell', later_cell, 'name', promoted_as, 'genome_hash', genome_hash, 'result_seq', seq, ${FIGURES})
       END`,
      `${from(ITEMS, "samples INDEXED BY samples_by_run")}
       CROSS JOIN json_each(iif(${SUCCESSOR_HASH} IS NULL, ${after([result])}, ${after([result, succession])})) event
       WHERE ${IN_EPOCH} AND seq > ${LAST_SEQ}
         AND genome_hash = ${item} ->> 'genome_hash' AND cell = ${item} ->> 'cell'
         AND seed = ${item} ->> 'seed' AND finder = ${item} ->> 'finder'`,
      "seq + event.key",
    );
  }),
);
