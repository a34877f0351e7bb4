import { toWeights } from "../../../model/judge/judge.ts";
import { hasEarnedCrown, improvementOf } from "../../../model/judge/judging.ts";
import type { Judge, JudgeChangeAnswer, JudgesAnswer } from "../../../protocol/calibration.ts";
import { ApiError } from "../../../protocol/errors.ts";
import type { Spec } from "../../../protocol/spec.ts";
import { type Scope, scopeOf, transact } from "../../store/archive-context.ts";
import { only } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { recordChange } from "../../store/ledger.ts";
import { query, type Statement } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { countBacklog } from "./chunk-sql.ts";
import { coefficientsOf, type JudgeRow, markCrowned, selectJudge, selectNotable } from "./judge-sql.ts";

export async function readJudges(invocation: Invocation, name: string): Promise<JudgesAnswer> {
  const { rows, context, cvPrior, ...read } = await readTogether(invocation, name, ({ archive }) => ({
    backlog: countBacklog({ archive }),
    spread: selectFreedom({ archive }),
    judges: selectNotable({ archive }),
  }));
  const judges = rows(read.judges).map((row) => toJudge(context.spec, row));
  return {
    ok: true,
    n1_cv_prior: cvPrior,
    degrees_of_freedom: only(rows(read.spread)).freedom,
    unconsumed: only(rows(read.backlog)).outcomes,
    judges: judges.sort((a, b) => b.id - a.id),
  };
}

function toJudge(spec: Spec, row: JudgeRow): Judge {
  const { error, champion_error, rolled_back, champion_id, earlier_spec, ...shown } = row;
  return {
    ...shown,
    weights: toWeights(spec, coefficientsOf(spec, row)),
    mean_improvement: improvementOf(row),
    approved: row.approved === 1,
    awaits_approval: row.status === "challenger" && hasEarnedCrown(row),
  };
}

/** Approves the challenger. It is crowned now if it has earned that, and otherwise when it has. */
export async function approveJudge(
  invocation: Invocation,
  name: string,
  id: number,
): Promise<JudgeChangeAnswer> {
  const judge = await recordApproval(invocation, name, id);
  if (judge.status === "retired")
    throw new ApiError("conflict", `Judge ${id} is retired, and only the challenger can be approved.`);
  return crownIfEarned(invocation, name, judge);
}

export function readJudge(invocation: Invocation, name: string, id: number): Promise<JudgeRow> {
  return changeJudge(invocation, name, id, () => []);
}

export function recordApproval(invocation: Invocation, name: string, id: number): Promise<JudgeRow> {
  return changeJudge(invocation, name, id, (scope) => [
    markApproved({ ...scope, id }),
    recordChange(invocation, scope.archive, "approval", { judge_id: id }),
  ]);
}

export async function crownIfEarned(
  invocation: Invocation,
  name: string,
  judge: JudgeRow,
): Promise<JudgeChangeAnswer> {
  const { id } = judge;
  if (judge.status === "champion" || !hasEarnedCrown(judge))
    return { ok: true, champion_id: judge.champion_id, promoted: false };

  const record = {
    judge_id: id,
    previous_id: judge.champion_id,
    shadow_n: judge.shadow_n,
    mean_improvement: improvementOf(judge),
  };
  const after = await changeJudge(invocation, name, id, (scope) => [
    crownChallenger({ ...scope, id }),
    markCrowned({ ...scope, id, now: invocation.now }),
    recordChange(invocation, scope.archive, "judge_promotion", record),
  ]);
  return { ok: true, champion_id: after.champion_id, promoted: after.status === "champion" };
}

/** Crowns an earlier champion again. The challenger is retired, since it was measured against another. */
export async function rollBackJudge(
  invocation: Invocation,
  name: string,
  id: number,
): Promise<JudgeChangeAnswer> {
  const judge = await changeJudge(invocation, name, id, (scope) => [
    restoreChampion({ ...scope, id }),
    markCrowned({ ...scope, id, now: invocation.now }),
    recordChange(invocation, scope.archive, "judge_rollback", { judge_id: id }),
  ]);
  if (judge.status !== "champion")
    throw new ApiError("conflict", `Judge ${id} was never champion, so there is no going back to it.`);
  return { ok: true, champion_id: id, promoted: false };
}

/** Runs `changes`, which guard themselves, and gives the judge as they leave it. */
function changeJudge(
  invocation: Invocation,
  name: string,
  id: number,
  changes: (scope: Scope) => Statement[],
): Promise<JudgeRow> {
  return transact(invocation, name, (context) => {
    const judge = selectJudge({ archive: context.archive, id });
    return {
      statements: [...changes(scopeOf(context)), judge],
      finish(rows) {
        const [row] = rows(judge);
        if (!row) throw new ApiError("not_found", `This archive has no judge ${id}.`);
        return row;
      },
    };
  });
}

const selectFreedom = query("archive")<{ freedom: number }>(`
  SELECT freedom FROM calibration WHERE archive_id = @archive`);

const markApproved = query("archive stamp id")(`
  UPDATE judges SET approved = 1
  WHERE archive_id = @archive AND id = @id AND NOT approved AND ${IS_CURRENT}
    AND id = (SELECT challenger_id FROM calibration WHERE archive_id = @archive)`);

const crownChallenger = query("archive stamp id")(`
  UPDATE calibration SET champion_id = @id, challenger_id = NULL, rolled_back = 0
  WHERE archive_id = @archive AND challenger_id = @id AND ${IS_CURRENT}`);

const restoreChampion = query("archive stamp id")(`
  UPDATE calibration SET champion_id = @id, challenger_id = NULL, rolled_back = 1
  WHERE archive_id = @archive AND champion_id <> @id AND ${IS_CURRENT}
    AND EXISTS (SELECT 1 FROM judges WHERE archive_id = @archive AND id = @id AND crowned_ms IS NOT NULL)`);
