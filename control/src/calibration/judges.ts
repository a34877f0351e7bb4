import { transact } from "../archive/head.ts";
import type { JudgesAnswer } from "../core/wire/calibration.ts";
import { only } from "../db/database.ts";
import { query } from "../db/query.ts";
import type { Act } from "../ledger/append.ts";
import { countBacklog } from "./calibrate.ts";

export function readJudges(act: Act, name: string): Promise<JudgesAnswer> {
  return transact(act, name, ({ archive }) => {
    const backlog = countBacklog({ archive });
    const spread = selectFreedom({ archive });
    return {
      statements: [backlog, spread],
      finish: (rows, { cvPrior }) => ({
        ok: true,
        n1_cv_prior: cvPrior,
        degrees_of_freedom: only(rows(spread)).freedom,
        unconsumed: only(rows(backlog)).outcomes,
        judges: [],
      }),
    };
  });
}

const selectFreedom = query<{ archive: number }, { freedom: number }>(`
  SELECT freedom FROM calibration WHERE archive_id = @archive`);
