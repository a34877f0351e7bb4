import type { Scope } from "../../store/archive-context.ts";
import { query, type Statement } from "../../store/query.ts";
import { IS_CURRENT } from "../../store/stamp.ts";

const deletions = ["pins", "jobs", "planners"].map((table) =>
  query("archive stamp")(`DELETE FROM ${table} WHERE archive_id = @archive AND ${IS_CURRENT}`),
);

/** For the batch that starts an epoch. */
export function forgetJobs(scope: Scope): Statement[] {
  return deletions.map((deletion) => deletion(scope));
}
