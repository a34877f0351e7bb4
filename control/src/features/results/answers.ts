import { poolOf, skillSql } from "../../../model/cell.ts";
import { goalOf, hopefulScore, type Statistics } from "../../../model/objective.ts";
import { warningsField } from "../../../protocol/fields.ts";
import type { ResultAnswer } from "../../../protocol/results.ts";
import type { Spec } from "../../../protocol/spec.ts";
import { CURRENT_PRIOR, type PriorCheckRow, pairKey } from "../../store/archive-context.ts";
import { ITEMS, listQuery } from "../../store/list-query.ts";
import type { Statement } from "../../store/query.ts";
import { byPlacement, type NewSample, type RoundParams } from "./decide-sql.ts";
import type { Run } from "./run.ts";

type Holder = Pick<ResultAnswer, "elite_hash" | "elite_score_s">;
/** `placed` is where the genome's samples count, or the cell that the run played if it has none. */
type Standing = Statistics & { placed: string };
type StandingRow = PriorCheckRow & Standing & Holder & { genome_hash: string };

/** Starts a batch: how each run's genome and cell stand before it. */
export function readStandings(params: RoundParams, runs: Run[]): Statement<StandingRow> {
  const pairs = new Map(
    runs.map(({ result: { genome_hash, cell } }) => [pairKey(genome_hash, cell), [genome_hash, cell]]),
  );
  return selectStandings(params)(params, [...pairs.values()]);
}

const NO_STATISTICS: Statistics = { samples: 0, mean_s: null, se: null, score_s: null, mean_gold: null };

/**
 * Answers a batch's runs, which must be asked for in order, each with its sample if it was new. Each is told how things
 * stood just after it: as they did before the batch, updated by the samples so far.
 */
export function answering(spec: Spec, before: StandingRow[], cvPrior: number) {
  const standings = new Map<string, Standing>(
    before.map((row) => [pairKey(row.genome_hash, poolOf(spec, row.placed)), row]),
  );
  const holders = new Map<string, Holder>(before.map((row) => [row.placed, row]));

  return ({ result, pool, warnings, excluded }: Run, sample?: NewSample): ResultAnswer => {
    if (sample) {
      standings.set(pool, sample);
      holders.set(sample.placed, sample);
    }
    if (sample?.succession) {
      const { cell, genome_hash, score_s } = JSON.parse(sample.succession);
      holders.set(cell, { elite_hash: genome_hash, elite_score_s: score_s });
    }

    const known = standings.get(pool);
    const standing = known?.samples ? known : { ...NO_STATISTICS, placed: result.cell };
    const { placed: cell, samples, mean_s, score_s, mean_gold } = standing;
    return {
      ok: true,
      duplicate: sample === undefined,
      promoted: Boolean(sample?.promoted_as),
      cell,
      genome_hash: result.genome_hash,
      samples,
      mean_s,
      score_s,
      ucb_s: hopefulScore(goalOf(spec.objective, cell), standing, cvPrior),
      mean_gold,
      min_samples: spec.rules.min_samples,
      elite_score_s: holders.get(cell)?.elite_score_s ?? null,
      elite_hash: holders.get(cell)?.elite_hash ?? null,
      ...(excluded && { excluded }),
      ...warningsField(warnings),
    };
  };
}

const selectStandings = byPlacement((byGenome) =>
  listQuery("archive epoch stamp")<StandingRow>(({ item, from }) => {
    const [hash, played] = [`${item} ->> 0`, `${item} ->> 1`];
    return `
      SELECT n1_cv_prior, ${hash} AS genome_hash, coalesce(s.cell, ${played}) AS placed, coalesce(s.samples, 0) AS samples,
        s.mean_s, s.se, s.score_s, s.mean_gold, e.genome_hash AS elite_hash, e.score_s AS elite_score_s
      ${from(CURRENT_PRIOR, ITEMS)}
      LEFT JOIN stats s ON s.archive_id = @archive AND s.epoch = @epoch AND s.genome_hash = ${hash}
        AND ${byGenome ? `s.pool = ${skillSql(played)}` : `s.cell = ${played}`}
      LEFT JOIN elites e ON e.archive_id = @archive AND e.epoch = @epoch AND e.cell = coalesce(s.cell, ${played})`;
  }),
);
