/** Finding jobs by their ids. */
import { ITEMS, listQuery } from "../../store/list-query.ts";
import { IS_CURRENT } from "../../store/stamp.ts";

export function numberSql(jobId: string): string {
  return `CAST(substr(${jobId}, instr(${jobId}, '-') + 1) AS INTEGER)`;
}

/** The rows of `jobs` that `@job_ids`, a JSON list, names: found by their numbers, and checked by the whole id. */
export const NAMED_JOBS = `archive_id = @archive
  AND number IN (SELECT ${numberSql("value")} FROM json_each(@job_ids))
  AND instr(@job_ids, json_quote(job_id))`;

/** Ends a batch of results. A duplicate completes its job too. */
export const completeJobs = listQuery("archive stamp")(
  ({ item, from }) => `
  UPDATE jobs SET state = 'done' ${from(ITEMS)}
  WHERE archive_id = @archive AND number = ${numberSql(`${item} ->> 'job_id'`)} AND job_id = ${item} ->> 'job_id'
    AND state = 'open' AND ${IS_CURRENT}`,
);
