import { cellTitle } from "../core/cell.ts";
import { ApiError, orFailure } from "../core/errors.ts";
import { warningsField } from "../core/posted-genome.ts";
import { upperBound } from "../core/statistics.ts";
import type { BatchAnswer, Result, ResultAnswer } from "../core/wire/results.ts";
import { only } from "../db/database.ts";
import type { Act } from "../ledger/append.ts";
import { admitResult } from "./admission.ts";
import { type Head, type Plan, scopeOf, seedKey, transact } from "./head.ts";
import * as sql from "./result-sql.ts";

export function postResult(act: Act, archive: string, result: Result): Promise<ResultAnswer> {
  return transact(act, archive, (head) => planResult(act, head, result));
}

/** One transaction, which ends as if the results had been posted singly. Errors keep their places. */
export function postResults(act: Act, archive: string, results: (Result | ApiError)[]): Promise<BatchAnswer> {
  return transact(act, archive, (head): Plan<BatchAnswer> => {
    const plans = results.map((result) =>
      result instanceof ApiError ? result : orFailure(() => planResult(act, head, result)),
    );
    return {
      statements: plans.flatMap((plan) => (plan instanceof ApiError ? [] : plan.statements)),
      finish: (rows, moment) => ({
        ok: true,
        results: plans.map((plan) => (plan instanceof ApiError ? plan.body : plan.finish(rows, moment))),
      }),
    };
  });
}

function planResult({ now, actor }: Act, head: Head, result: Result): Plan<ResultAnswer> {
  const { genome, text, hash, warnings } = admitResult(head, result);
  const { cell, target_cell, job } = result;
  const { min_samples, candidate_max_samples } = head.spec.rules;
  const params: sql.ResultParams = {
    ...result,
    ...scopeOf(head),
    now,
    actor,
    genome: text,
    genome_hash: hash,
    title: cellTitle(cell),
    min_samples,
    candidate_max_samples,
    data: JSON.stringify({ ...result, genome, genome_hash: hash }),
  };
  const isSeed = [cell, target_cell].some((at) => at !== undefined && head.seeds.has(seedKey(at, hash)));

  const sample = sql.insertSample(params);
  const standing = sql.selectStanding(params);
  return {
    // Statements that cannot apply are left out, to keep the batch short.
    statements: [
      sample,
      sql.storeGenome(params),
      ...(job === "audit" ? [sql.addToAudits(params)] : [sql.addToStats(params), sql.promote(params)]),
      ...(isSeed ? [sql.countSeedMiss(params), sql.endSeeds(params)] : []),
      ...(job === "pinned" ? [sql.clearPin(params)] : []),
      sql.appendResult(params),
      sql.insertPromotion(params),
      sql.appendPromotion(params),
      standing,
    ],
    finish(rows, { cvPrior }) {
      const [stored] = rows(sample);
      const { samples, se, promoted_seq, ...values } = only(rows(standing));
      return {
        ok: true,
        duplicate: stored === undefined,
        promoted: stored !== undefined && stored.seq === promoted_seq,
        cell,
        genome_hash: hash,
        samples: samples ?? 0,
        ...values,
        ucb_s: upperBound(values.mean_s, se, cvPrior),
        min_samples,
        ...warningsField(warnings),
      };
    },
  };
}
