/** What becomes of a leased trial. Its first outcome counts, and nothing else in the archive hears of it. */
import { splitCell } from "../../../model/cell.ts";
import { identify } from "../../../model/genes/genome.ts";
import { keyIdOf } from "../../../protocol/actor.ts";
import { MAX_FAILURES, type ReleaseAnswer, type ReleaseRequest } from "../../../protocol/jobs.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { questionOf, type TrialOutcome, type TrialResult } from "../../../protocol/questions.ts";
import type { ResultAnswer } from "../../../protocol/results.ts";
import { scopeOf } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { forgetLearner, HAS_UNTRIED, isExcluded } from "./learners.ts";
import { lastPlace } from "./store.ts";

type Ended = Pick<TrialOutcome, "job_id" | "answer"> & { worker?: string; finder?: string };

function listOf(ended: Ended[]): string {
  const first = ended.filter(({ job_id }, at) => ended.findIndex((other) => other.job_id === job_id) === at);
  return JSON.stringify(first.map((each) => ({ ...each, answer: JSON.stringify(each.answer) })));
}

/** It gives the ids of those that had no outcome before. */
export async function endTrials(invocation: Invocation, name: string, ended: Ended[]) {
  if (ended.length === 0) return undefined;
  const { rows, context, insertion } = await readTogether(invocation, name, (context) => ({
    insertion: insertOutcomes({
      ...scopeOf(context),
      key_id: keyIdOf(invocation.actor),
      list: listOf(ended.filter(({ worker }) => !isExcluded(context, invocation, worker))),
    }),
  }));
  return { context, fresh: new Set(rows(insertion).map(({ job_id }) => job_id)) };
}

const NO_FIGURES = {
  mean_s: null,
  score_s: null,
  ucb_s: null,
  mean_gold: null,
  elite_score_s: null,
  elite_hash: null,
};

/** Each is answered as a learning run is, with no figures. The asker checks them against the question's spec. */
export async function postTrialResults(
  invocation: Invocation,
  name: string,
  results: TrialResult[],
): Promise<ResultAnswer[]> {
  const ended = results.map(({ job_id, worker, finder, cell, genome, ...said }) => ({
    ...{ job_id, worker, finder },
    answer: { outcome: { ...said, role: splitCell(cell).role } },
  }));
  const stored = await endTrials(invocation, name, ended);
  if (!stored) return [];
  const { context, fresh } = stored;
  const job_ids = results.map(({ job_id }) => job_id);
  for (const worker of new Set(results.flatMap((result) => result.worker ?? []))) {
    if (isExcluded(context, invocation, worker)) await releaseTrials(invocation, name, { worker, job_ids });
  }
  return results.map(({ job_id, worker, cell, genome: { v, genes = {}, weapon_pref = {} } }) => {
    const excluded = isExcluded(context, invocation, worker) || undefined;
    const duplicate = !excluded && !fresh.delete(job_id);
    const about = {
      cell,
      genome_hash: identify({ v, genes, weapon_pref }).hash,
      min_samples: context.spec.rules.min_samples,
    };
    return { ok: true, duplicate, promoted: false, samples: 0, ...about, ...NO_FIGURES, excluded };
  });
}

/** Gives those that the worker still holds. */
export async function renewTrials(
  invocation: Invocation,
  name: string,
  worker: string,
  ids: string[],
): Promise<string[]> {
  if (!ids.some(questionOf)) return [];
  const { rows, renewal } = await readTogether(invocation, name, (context) => {
    const params = { ...scopeOf(context), now: invocation.now, worker, job_ids: JSON.stringify(ids) };
    return { renewal: renew(params), noting: noteHolder(params) };
  });
  return rows(renewal).map(({ job_id }) => job_id);
}

/**
 * A crash is a finding, and trying again would hide one that comes by chance. So a failure is the trial's outcome, unless the worker
 * has yet to finish any run of the question, in which case the machine may be at fault. The trial is then tried again, until it has
 * failed three times and every learner of its build has had a turn.
 */
export async function releaseTrials(
  invocation: Invocation,
  name: string,
  { worker, job_ids, error, build, leaving }: ReleaseRequest,
): Promise<Omit<ReleaseAnswer, "ok">> {
  const ids = job_ids.filter(questionOf);
  if (ids.length === 0 && !leaving) return { released: [], retired: [] };
  const { rows, ending, freeing } = await readTogether(invocation, name, (context) => {
    const failed = error !== undefined && !isExcluded(context, invocation, worker);
    const params = {
      ...scopeOf(context),
      now: invocation.now,
      worker,
      build,
      failed,
      job_ids: JSON.stringify(ids),
    };
    const key_id = keyIdOf(invocation.actor);
    return {
      ending: failed ? [insertFailures({ ...params, key_id, answer: JSON.stringify({ error }) })] : [],
      noting: failed ? [noteError({ ...params, error })] : [],
      freeing: free(params),
      forgetting: leaving ? [forgetLearner(params)] : [],
    };
  });
  const idsOf = (ended: Id[]): string[] => ended.map(({ job_id }) => job_id);
  return { released: idsOf(rows(freeing)), retired: idsOf(ending.flatMap(rows)) };
}

type Id = { job_id: string };

/** A trigger deletes each one's trial. */
const insertSql = (columns: string, source: string): string => `
  INSERT INTO outcomes (archive_id, question_id, place, job_id, key_id, worker, finder, answer)
  SELECT @archive, t.question_id, ${lastPlace("t.question_id")} + row_number() OVER (PARTITION BY t.question_id),
    t.job_id, @key_id, ${columns}
  FROM ${source} RETURNING job_id`;

const insertOutcomes = query("archive stamp key_id? list")<Id>(
  insertSql(
    "coalesce(value ->> 'worker', t.worker), coalesce(value ->> 'finder', t.finder), value ->> 'answer'",
    `json_each(@list) CROSS JOIN trials t
     WHERE t.archive_id = @archive AND t.job_id = value ->> 'job_id' AND t.worker IS NOT NULL AND ${IS_CURRENT}`,
  ),
);

const HELD = `archive_id = @archive AND job_id IN (SELECT value FROM json_each(@job_ids))
  AND worker = @worker AND lease_until_ms > 0 AND ${IS_CURRENT}`;

/** The end of a job's id tells it from others of its question and build. */
const buildOf = (jobId: string): string => `substr(${jobId}, 1, length(${jobId}) - 24)`;

const HAS_FINISHED_ONE = `EXISTS (
  SELECT 1 FROM outcomes o
  WHERE o.archive_id = @archive AND o.question_id = t.question_id AND place > ${lastPlace("t.question_id")} - ${LIMITS.openTrials}
    AND o.worker = @worker AND ${buildOf("o.job_id")} = ${buildOf("t.job_id")} AND answer -> 'outcome' IS NOT NULL)`;

const insertFailures = query("archive stamp now key_id? worker job_ids answer")<Id>(
  insertSql(
    "worker, finder, @answer",
    `trials t WHERE ${HELD} AND ((failures + 1 >= ${MAX_FAILURES} AND NOT ${HAS_UNTRIED}) OR ${HAS_FINISHED_ONE})`,
  ),
);

const noteError = query("archive stamp worker job_ids error")(`
  UPDATE questions SET errors = json_patch(errors, json_object(t.build, @error))
  FROM (SELECT question_id, build FROM trials WHERE ${HELD}) t WHERE archive_id = @archive AND id = t.question_id`);

const free = query("archive stamp worker job_ids failed")<Id>(
  `UPDATE trials SET lease_until_ms = 0, failures = failures + @failed, failed_by = failed_by || iif(@failed, json_quote(worker), '')
   WHERE ${HELD} RETURNING job_id`,
);

const renew = query("archive stamp now worker job_ids")<Id>(
  `UPDATE trials SET lease_until_ms = @now + lease_ms WHERE ${HELD} RETURNING job_id`,
);

const noteHolder = query("archive stamp now worker job_ids")(`
  UPDATE learners SET seen_ms = @now
  WHERE archive_id = @archive AND worker = @worker AND build IN (SELECT build FROM trials WHERE ${HELD})`);
