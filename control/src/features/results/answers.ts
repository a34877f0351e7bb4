import { type Statistics, upperBound } from "../../../model/objective.ts";
import { warningsField } from "../../../protocol/fields.ts";
import type { ResultAnswer } from "../../../protocol/results.ts";
import { CURRENT_PRIOR, type PriorCheckRow, pairKey, type Scope } from "../../store/archive-context.ts";
import { ITEMS, listQuery } from "../../store/list-query.ts";
import type { Statement } from "../../store/query.ts";
import type { NewSample } from "./decide-sql.ts";
import type { Run } from "./run.ts";

type Holder = Pick<ResultAnswer, "elite_hash" | "elite_score_s">;
type Standing = PriorCheckRow & Statistics & Holder & { genome_hash: string; cell: string };

/** Starts a batch: how each run's genome and cell stand before it. */
export function readStandings(scope: Scope, runs: Run[]): Statement<Standing> {
  const pairs = new Map(runs.map(({ pair, result }) => [pair, [result.genome_hash, result.cell]]));
  return selectStandings(scope, [...pairs.values()]);
}

const NO_STATISTICS: Statistics = { samples: 0, mean_s: null, se: null, score_s: null, mean_gold: null };

/**
 * Answers a batch's runs, which must be asked for in order, each with its sample if it was new. Each is told how things
 * stood just after it: as they did before the batch, updated by the samples so far.
 */
export function answering(before: Standing[], min_samples: number, cvPrior: number) {
  const statistics = new Map<string, Statistics>(
    before.map((row) => [pairKey(row.genome_hash, row.cell), row]),
  );
  const holders = new Map<string, Holder>(before.map((row) => [row.cell, row]));

  return (
    { result: { genome_hash, cell }, pair, warnings, excluded }: Run,
    sample?: NewSample,
  ): ResultAnswer => {
    if (sample) statistics.set(pair, sample);
    if (sample?.elite_hash === genome_hash)
      holders.set(cell, { elite_hash: genome_hash, elite_score_s: sample.score_s });

    const { samples, mean_s, se, score_s, mean_gold } = statistics.get(pair) ?? NO_STATISTICS;
    return {
      ok: true,
      duplicate: sample === undefined,
      promoted: Boolean(sample?.promoted_as),
      cell,
      genome_hash,
      samples,
      mean_s,
      score_s,
      ucb_s: upperBound({ mean_s, se }, cvPrior),
      mean_gold,
      min_samples,
      elite_score_s: holders.get(cell)?.elite_score_s ?? null,
      elite_hash: holders.get(cell)?.elite_hash ?? null,
      ...(excluded && { excluded }),
      ...warningsField(warnings),
    };
  };
}

const selectStandings = listQuery("archive epoch stamp")<Standing>(
  ({ item, from }) => `
  SELECT n1_cv_prior, ${item} ->> 0 AS genome_hash, ${item} ->> 1 AS cell, coalesce(s.samples, 0) AS samples,
    s.mean_s, s.se, s.score_s, s.mean_gold, e.genome_hash AS elite_hash, e.score_s AS elite_score_s
  ${from(CURRENT_PRIOR, ITEMS)}
  LEFT JOIN stats s ON s.archive_id = @archive AND s.epoch = @epoch AND s.genome_hash = ${item} ->> 0 AND s.cell = ${item} ->> 1
  LEFT JOIN elites e ON e.archive_id = @archive AND e.epoch = @epoch AND e.cell = ${item} ->> 1`,
);
