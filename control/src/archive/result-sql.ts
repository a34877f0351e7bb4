/**
 * The statements of one result, in the order in which they run. The first stores the sample under the
 * ledger's next seq. Until the result's event takes that seq, the sample is "pending", and every statement
 * in between selects from the pending sample. A duplicate leaves none, so they all do nothing.
 */
import { booleanJson, exactJson, query } from "../db/query.ts";
import { appendSql, LAST_SEQ } from "../ledger/append.ts";
import { type GenomeParams, storeGenomeSql } from "./genome-sql.ts";
import type { Scope } from "./head.ts";
import { IS_CURRENT } from "./stamp.ts";

export interface ResultParams extends Scope, GenomeParams {
  now: number;
  actor: string;
  cell: string;
  seed: string;
  finder: string;
  job: string;
  job_id?: string;
  target_cell?: string;
  survival_s: number;
  gold: number;
  capped: boolean;
  uploaded: boolean;
  worker?: string;
  build?: string;
  patch_id?: string;
  /** `Tank-Strong`. */
  title: string;
  min_samples: number;
  candidate_max_samples: number;
  /** The result event's JSON, less its digest. */
  data: string;
}

const IN_EPOCH = "archive_id = @archive AND epoch = @epoch";
const PENDING = `(SELECT * FROM samples WHERE ${IN_EPOCH} AND seq = ${LAST_SEQ} + 1)`;
const OWN_STATS = "stats USING (archive_id, epoch, genome_hash, cell)";

export const insertSample = query<ResultParams, { seq: number }>(`
  INSERT OR IGNORE INTO samples (
    archive_id, epoch, seq, ts, genome_hash, cell, seed, finder, job, job_id, target_cell, survival_s, gold,
    capped, uploaded, worker, build, patch_id, generation, earlier_samples, earlier_mean_s)
  SELECT
    @archive, @epoch, ${LAST_SEQ} + 1, @now, @genome_hash, @cell, @seed, @finder, @job, @job_id, @target_cell,
    @survival_s, @gold, @capped, @uploaded, @worker, @build, @patch_id,
    coalesce(@generation, (SELECT generation FROM genomes WHERE archive_id = @archive AND genome_hash = @genome_hash), 0),
    coalesce(samples, 0), coalesce(mean_s, 0)
  FROM (SELECT 1) LEFT JOIN stats ON ${IN_EPOCH} AND genome_hash = @genome_hash AND cell = @cell
  WHERE ${IS_CURRENT}
  RETURNING seq`);

/** Follows `insertSample` directly. */
export const storeGenome = query<ResultParams>(storeGenomeSql("changes() > 0"));

/** Adds the one sample in `excluded` to a running aggregate. */
const WELFORD = `
  samples = samples + 1,
  mean_s = mean_s + (excluded.mean_s - mean_s) / (samples + 1),
  m2 = m2 + (excluded.mean_s - mean_s) * (excluded.mean_s - mean_s) * samples / (samples + 1)`;

export const addToStats = query<ResultParams>(`
  INSERT INTO stats (archive_id, epoch, genome_hash, cell, samples, mean_s, m2, gold_sum, capped_samples, ranked)
  SELECT archive_id, epoch, genome_hash, cell, 1, survival_s, 0, gold, capped, 1 < @candidate_max_samples
  FROM ${PENDING} WHERE job <> 'audit'
  ON CONFLICT DO UPDATE SET ${WELFORD},
    gold_sum = gold_sum + excluded.gold_sum,
    capped_samples = capped_samples + excluded.capped_samples,
    ranked = samples + 1 < @candidate_max_samples`);

/** An uploaded run was chosen for being good, so it cannot verify anything. */
export const addToAudits = query<ResultParams>(`
  INSERT INTO audits (archive_id, epoch, genome_hash, cell, samples, mean_s, m2)
  SELECT archive_id, epoch, genome_hash, cell, 1, survival_s, 0
  FROM ${PENDING} WHERE job = 'audit' AND NOT uploaded
  ON CONFLICT DO UPDATE SET ${WELFORD}`);

const REFRESH = "excluded.genome_hash = genome_hash";

/**
 * The promotion rule, which lives here and nowhere else. Differences are rounded to 9 decimals because
 * the last bits of a running aggregate depend on the order of its samples, which would break true ties.
 */
export const promote = query<ResultParams>(`
  INSERT INTO elites (
    archive_id, epoch, cell, genome_hash, name, parent_id, generation, promoted_seq,
    samples, mean_s, score_s, mean_gold, capped_samples, finder, build, updated_ms)
  SELECT
    archive_id, epoch, cell, genome_hash, @title || ' #' || coalesce(g.generation, 0), g.parent_id,
    coalesce(g.generation, 0), seq, samples, mean_s, score_s, mean_gold, capped_samples, finder, build, ts
  FROM ${PENDING} CROSS JOIN ${OWN_STATS} CROSS JOIN genomes g USING (archive_id, genome_hash)
  WHERE job <> 'audit' AND samples >= @min_samples
  ON CONFLICT DO UPDATE SET
    name = iif(${REFRESH}, name, excluded.name),
    parent_id = iif(${REFRESH}, parent_id, excluded.parent_id),
    generation = iif(${REFRESH}, generation, excluded.generation),
    promoted_seq = iif(${REFRESH}, promoted_seq, excluded.promoted_seq),
    genome_hash = excluded.genome_hash, samples = excluded.samples, mean_s = excluded.mean_s,
    score_s = excluded.score_s, mean_gold = excluded.mean_gold, capped_samples = excluded.capped_samples,
    finder = excluded.finder, build = excluded.build, updated_ms = excluded.updated_ms
  WHERE ${REFRESH}
    OR round(excluded.score_s - score_s, 9) > 0
    OR (round(excluded.score_s - score_s, 9) = 0 AND round(excluded.mean_gold - mean_gold, 9) > 0)`);

const OWN_SEED = `${IN_EPOCH} AND genome_hash = @genome_hash`;

export const countSeedMiss = query<ResultParams>(`
  UPDATE seeds SET misses = misses + 1
  WHERE ${OWN_SEED} AND cell = (SELECT target_cell FROM ${PENDING} WHERE job <> 'audit' AND target_cell <> cell)`);

export const endSeeds = query<ResultParams>(`
  DELETE FROM seeds
  WHERE ${OWN_SEED} AND cell IN (@cell, @target_cell)
    AND EXISTS (SELECT 1 FROM ${PENDING} WHERE job <> 'audit')
    AND (cell = @cell OR misses >= @candidate_max_samples)`);

export const clearPin = query<ResultParams>(`
  DELETE FROM pins
  WHERE archive_id = @archive AND genome_hash = (SELECT genome_hash FROM ${PENDING} WHERE job = 'pinned')`);

/** The digest holds the values that were decided, for a replay to compare. */
export const appendResult = query<ResultParams>(
  appendSql(
    "'result'",
    `json_set(@data, '$.digest', json_object(
      'samples', coalesce(stats.samples, 0),
      'mean_s', ${exactJson("stats.mean_s")},
      'score_s', ${exactJson("stats.score_s")},
      'promoted', ${booleanJson("elites.promoted_seq = seq")},
      'elite_hash', elites.genome_hash,
      'pinned_hash', (SELECT genome_hash FROM pins WHERE archive_id = @archive)))`,
    `FROM ${PENDING} LEFT JOIN ${OWN_STATS} LEFT JOIN elites USING (archive_id, epoch, cell)`,
    "seq",
  ),
);

/** Follows `appendResult` directly. */
export const insertPromotion = query<ResultParams>(`
  INSERT INTO promotions (archive_id, epoch, seq, ts, cell, name, genome_hash, mean_s, samples)
  SELECT archive_id, epoch, promoted_seq, updated_ms, cell, name, genome_hash, mean_s, samples
  FROM elites WHERE changes() > 0 AND ${IN_EPOCH} AND cell = @cell AND promoted_seq = ${LAST_SEQ}`);

/** Follows `insertPromotion` directly. */
export const appendPromotion = query<ResultParams>(
  appendSql(
    "'promotion'",
    `json_object(
      'epoch', epoch, 'cell', cell, 'name', name, 'genome_hash', genome_hash, 'result_seq', promoted_seq,
      'samples', samples, 'mean_s', ${exactJson("mean_s")}, 'score_s', ${exactJson("score_s")})`,
    `FROM elites WHERE changes() > 0 AND ${IN_EPOCH} AND cell = @cell`,
    "promoted_seq + 1",
  ),
);

export interface Standing {
  samples: number | null;
  mean_s: number | null;
  se: number | null;
  score_s: number | null;
  mean_gold: number | null;
  elite_score_s: number | null;
  elite_hash: string | null;
  promoted_seq: number | null;
}

export const selectStanding = query<ResultParams, Standing>(`
  SELECT s.samples, s.mean_s, s.se, s.score_s, s.mean_gold,
    e.score_s AS elite_score_s, e.genome_hash AS elite_hash, e.promoted_seq
  FROM (SELECT @archive AS archive_id, @epoch AS epoch, @genome_hash AS genome_hash, @cell AS cell)
  LEFT JOIN stats s USING (archive_id, epoch, genome_hash, cell)
  LEFT JOIN elites e USING (archive_id, epoch, cell)`);
