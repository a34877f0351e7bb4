import type { Scope } from "../../store/archive-context.ts";
import { query, type Statement } from "../../store/query.ts";
import { IS_CURRENT } from "../../store/stamp.ts";

const steps = [
  `UPDATE calibration SET freedom = 0, squares = 0, scale = 0, n1_cv_prior = NULL, challenger_id = NULL, relearn_after = NULL
   WHERE archive_id = @archive AND ${IS_CURRENT}`,
  `DELETE FROM judge_sums WHERE archive_id = @archive AND ${IS_CURRENT}`,
].map((sql) => query("archive stamp")(sql));

/** For the batch that starts an epoch. The champion stays. */
export function restartCalibration(scope: Scope): Statement[] {
  return steps.map((step) => step(scope));
}
