import { isCovered } from "../../../model/exclusion.ts";
import { keyIdOf } from "../../../protocol/actor.ts";
import type {
  HeartbeatAnswer,
  HeartbeatRequest,
  ReleaseAnswer,
  ReleaseRequest,
} from "../../../protocol/jobs.ts";
import { MAX_FAILURES } from "../../../protocol/jobs.ts";
import { type Scope, scopeOf, transact } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { appendSql, LAST_SEQ } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { crashParams, recordCrashSql } from "../findings/crashes.ts";
import { NAMED_JOBS } from "./job-sql.ts";

/** Renews each job for as long as it was claimed for. One whose lease ran out is still held until a claim or the wake takes it. */
export function heartbeat(
  invocation: Invocation,
  archive: string,
  { worker, job_ids }: HeartbeatRequest,
): Promise<HeartbeatAnswer> {
  return transact(invocation, archive, (context) => {
    const params = paramsOf(invocation, scopeOf(context), worker, job_ids);
    const renewal = renew(params);
    return {
      statements: [
        renewal,
        appendTouched({ ...params, kind: "heartbeat", data: JSON.stringify({ worker }) }),
      ],
      finish(rows) {
        const renewed = new Set(rows(renewal).map((row) => row.job_id));
        return { ok: true, lost: job_ids.filter((id) => !renewed.has(id)) };
      },
    };
  });
}

/** Hands back the jobs that the worker holds, and ignores the rest. An excluded worker's error is not held against them. */
export function release(
  invocation: Invocation,
  archive: string,
  { worker, job_ids, error, build }: ReleaseRequest,
): Promise<ReleaseAnswer> {
  return transact(invocation, archive, (context) => {
    const params = paramsOf(invocation, scopeOf(context), worker, job_ids);
    const { revision, ignores_excluded_errors } = invocation.revision;
    const isExcluded =
      ignores_excluded_errors &&
      isCovered(context.exclusions, { worker, build, key_id: keyIdOf(invocation.actor) });
    const failed = error !== undefined && !isExcluded;
    const freeing = free({ ...params, failed });
    const data = JSON.stringify({ worker, error, build, revision: isExcluded ? revision : undefined });
    return {
      statements: [
        ...(failed ? [countFailures(params), recordCrash({ ...params, ...crashParams(error, build) })] : []),
        freeing,
        appendTouched({ ...params, kind: "release", data }),
      ],
      finish(rows) {
        const idsWhere = (state: string): string[] =>
          rows(freeing).flatMap((row) => (row.state === state ? row.job_id : []));
        return { ok: true, released: idsWhere("open"), retired: idsWhere("retired") };
      },
    };
  });
}

interface Params extends Scope {
  now: number;
  actor: string;
  worker: string;
  job_ids: string;
}

function paramsOf({ now, actor }: Invocation, scope: Scope, worker: string, jobIds: string[]): Params {
  return { ...scope, now, actor, worker, job_ids: JSON.stringify(jobIds) };
}

const HELD = `${NAMED_JOBS} AND state = 'open' AND worker = @worker AND ${IS_CURRENT}`;

const renew = query("archive stamp now job_ids worker")<{ job_id: string }>(`
  UPDATE jobs SET lease_until_ms = @now + lease_ms, touched_seq = ${LAST_SEQ} + 1 WHERE ${HELD} RETURNING job_id`);

/** A job counts once, however often it fails. */
const countFailures = query("archive epoch stamp job_ids worker")(`
  INSERT INTO failures (archive_id, epoch, genome_hash, cell, jobs)
  SELECT @archive, @epoch, genome_hash, cell, 1 FROM jobs WHERE ${HELD} AND failures = 0
  ON CONFLICT DO UPDATE SET jobs = jobs + 1`);

const recordCrash = query("archive epoch stamp now job_ids worker error cause build?")(
  recordCrashSql(`${HELD} AND failures = 0`),
);

const free = query("archive stamp failed job_ids worker")<{ job_id: string; state: string }>(`
  UPDATE jobs SET worker = NULL, lease_until_ms = 0, touched_seq = ${LAST_SEQ} + 1,
    failures = failures + @failed, state = iif(failures + @failed >= ${MAX_FAILURES}, 'retired', 'open')
  WHERE ${HELD} RETURNING job_id, state`);

/** An event that lists the jobs among `rows` that the statement just before it changed. */
export function appendTouchedSql(rows: string): string {
  const touched = (condition: string): string =>
    `json((SELECT json_group_array(job_id) FROM jobs WHERE ${rows} AND touched_seq = ${LAST_SEQ} + 1 AND ${condition}))`;
  const data = `json_set(@data, '$.job_ids', ${touched("state = 'open'")}, '$.retired', ${touched("state = 'retired'")})`;
  return appendSql("@kind", data, "WHERE changes() > 0");
}

const appendTouched = query("archive now actor kind data job_ids")(appendTouchedSql(NAMED_JOBS));
