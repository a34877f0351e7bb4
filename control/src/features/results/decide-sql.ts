/**
 * The one statement that decides what a round of results does, and stores the new ones as samples.
 *
 * A run's aggregate builds on the previous run of the same genome and cell. The elite that it must beat is whichever the
 * previous run in the same cell left. round.ts links each run to the next of both kinds, and two recursive queries follow
 * those links, starting from the stored rows. So 200 results take the same statements as one, and end bit for bit as 200
 * single posts would.
 */

import { joinDoubleSql } from "../../../model/math/double.ts";
import { SE_SQL, type Statistics, scoreSql } from "../../../model/objective.ts";
import { beatsSql } from "../../../model/promotion.ts";
import { fairMean, welford } from "../../store/aggregate-sql.ts";
import { IN_EPOCH, type Scope } from "../../store/archive-context.ts";
import { LAST_SEQ } from "../../store/ledger.ts";
import { ITEMS, type List, listQuery } from "../../store/list-query.ts";
import { AS_POSTED } from "../../store/sample-sql.ts";

export interface RoundParams extends Scope {
  now: number;
  actor: string;
  key_id?: string;
  min_samples: number;
  candidate_max_samples: number;
}

/** `counts` is whether it joins its genome's statistics, which a duplicate, an audit and an excluded run do not. */
const runsSql = ({ item, place, from }: List): string => `
  SELECT ${place} AS place, ${item} AS run, ${item} ->> 'genome_hash' AS genome_hash, ${item} ->> 'cell' AS cell,
    ${joinDoubleSql(item, "$.survival_s")} AS survival_s, ${joinDoubleSql(item, "$.gold")} AS gold,
    ${item} ->> 'fair' AS fair,
    by_run.seq IS NULL AND by_job.seq IS NULL AS is_new,
    by_run.seq IS NULL AND by_job.seq IS NULL AND ${item} ->> 'ranks' AS counts
  ${from("archives", ITEMS)}
  LEFT JOIN samples by_run INDEXED BY samples_by_run
    ON (by_run.archive_id, by_run.epoch, by_run.genome_hash, by_run.cell, by_run.seed, by_run.finder)
      = (@archive, @epoch, ${item} ->> 'genome_hash', ${item} ->> 'cell', ${item} ->> 'seed', ${item} ->> 'finder')
  LEFT JOIN samples by_job INDEXED BY samples_by_job
    ON by_job.archive_id = @archive AND by_job.epoch = @epoch AND by_job.job_id = ${item} ->> 'job_id'
  WHERE archives.id = @archive AND stamp = @stamp`;

/** Adds the run `r` to the aggregate whose columns are in scope. */
const AGGREGATE_STEP = `
  r.place, r.run, r.genome_hash, r.cell, r.survival_s, r.gold, r.is_new, r.counts,
  samples + r.counts,
  iif(r.counts, ${welford("r.survival_s").mean_s}, mean_s),
  iif(r.counts, ${welford("r.survival_s").m2}, m2),
  gold_sum + r.counts * r.gold,
  fair_samples + (r.counts AND r.fair),
  iif(r.counts AND r.fair, ${fairMean("r.survival_s")}, fair_mean_s),
  fair_samples, fair_mean_s`;

const FIRST_AGGREGATED = `
  SELECT ${AGGREGATE_STEP} FROM (
    SELECT runs.*, coalesce(samples, 0) AS samples, coalesce(mean_s, 0) AS mean_s, coalesce(m2, 0) AS m2,
      coalesce(gold_sum, 0) AS gold_sum, coalesce(fair_samples, 0) AS fair_samples, coalesce(fair_mean_s, 0) AS fair_mean_s
    FROM runs LEFT JOIN stats ON ${IN_EPOCH} AND stats.genome_hash = runs.genome_hash AND stats.cell = runs.cell
    WHERE run ->> 'first_of_pair') AS r`;

const NEXT_AGGREGATED = `
  SELECT ${AGGREGATE_STEP} FROM aggregated earlier CROSS JOIN runs r ON r.place = earlier.run ->> 'next_of_pair'`;

const SCORED = `
  SELECT *, ${scoreSql("mean_s", "se")} AS score_s, gold_sum / samples AS mean_gold
  FROM (SELECT *, ${SE_SQL} AS se FROM aggregated)`;

/** Whether the run `r` leaves its genome holding the cell of the elite `e`. */
const HOLDS = `(r.counts AND r.samples >= @min_samples AND (
  e.genome_hash IS NULL OR r.genome_hash = e.genome_hash OR ${beatsSql("r", "e")}))`;

const CONTEST_STEP = `
  iif(${HOLDS}, r.genome_hash, e.genome_hash), iif(${HOLDS}, r.score_s, e.score_s), iif(${HOLDS}, r.mean_gold, e.mean_gold),
  ${HOLDS} AND r.genome_hash IS NOT e.genome_hash,
  r.place, r.run, r.survival_s, r.gold, r.is_new, r.samples, r.mean_s, r.se, r.mean_gold, r.earlier_samples, r.earlier_mean_s`;

const FIRST_CONTESTED = `
  SELECT ${CONTEST_STEP} FROM scored r LEFT JOIN elites e ON ${IN_EPOCH} AND e.cell = r.cell WHERE r.run ->> 'first_in_cell'`;

const NEXT_CONTESTED = `
  SELECT ${CONTEST_STEP} FROM contested e CROSS JOIN scored r ON r.place = e.run ->> 'next_in_cell'`;

const COPIED = [...AS_POSTED, "excluded"];

export interface NewSample extends Statistics {
  seq: number;
  genome_hash: string;
  cell: string;
  seed: string;
  finder: string;
  promoted_as: string | null;
  elite_hash: string | null;
}

/**
 * A single run has no links to follow, so it skips the recursion and its temporary tables. Its OFFSET keeps SQLite from
 * pasting one stage's expressions into the next.
 */
export const insertSamples = listQuery("archive epoch stamp now min_samples key_id?")<NewSample>((list) => {
  const { isAlone } = list;
  const stage = (first: string, next?: string): string =>
    isAlone
      ? `(${first} LIMIT 1 OFFSET 0)`
      : next
        ? `(${first} UNION ALL ${next})`
        : `MATERIALIZED (${first})`;
  // A promotion's event follows its result's, so it moves the seq of every later sample.
  const eventsSoFar = isAlone ? "1" : "sum(1 + promoted) OVER (ORDER BY place) - promoted";
  return `
    WITH RECURSIVE
      runs AS ${stage(runsSql(list))},
      aggregated (
        place, run, genome_hash, cell, survival_s, gold, is_new, counts,
        samples, mean_s, m2, gold_sum, fair_samples, fair_mean_s, earlier_samples, earlier_mean_s
      ) AS ${stage(FIRST_AGGREGATED, NEXT_AGGREGATED)},
      scored AS ${stage(SCORED)},
      contested (
        genome_hash, score_s, mean_gold, promoted, place, run, survival_s, gold, is_new,
        later_samples, later_mean_s, later_se, later_mean_gold, earlier_samples, earlier_mean_s
      ) AS ${stage(FIRST_CONTESTED, NEXT_CONTESTED)}
    INSERT INTO samples (
      archive_id, epoch, seq, ts, key_id, ${COPIED}, survival_s, gold, earlier_samples, earlier_mean_s,
      later_samples, later_mean_s, later_se, later_mean_gold, later_elite_hash, generation, promoted_as)
    SELECT @archive, @epoch, ${LAST_SEQ} + ${eventsSoFar}, @now, @key_id, ${COPIED.map((field) => `run ->> '${field}'`)},
      survival_s, gold, earlier_samples, earlier_mean_s,
      later_samples, iif(later_samples, later_mean_s, NULL), later_se, later_mean_gold, c.genome_hash,
      coalesce(run ->> 'generation', g.generation, 0),
      iif(promoted, (run ->> 'title') || ' #' || coalesce(g.generation, run ->> 'generation', 0), NULL)
    FROM contested c LEFT JOIN genomes g ON g.archive_id = @archive AND g.genome_hash = run ->> 'genome_hash'
    WHERE is_new
    RETURNING seq, genome_hash, cell, seed, finder, promoted_as, later_elite_hash AS elite_hash, later_samples AS samples,
      later_mean_s AS mean_s, later_se AS se, ${scoreSql("later_mean_s", "later_se")} AS score_s, later_mean_gold AS mean_gold`;
});
