/**
 * Runs with different tick limits do not compare, so an epoch has one. It is the spec's, or else that which the epoch's first claim
 * asked for. If that asked for none, the epoch has none.
 */
import { ApiError } from "../../../protocol/errors.ts";
import { type ArchiveContext, IN_EPOCH, type Plan, scopeOf } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { recordChange } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { IS_CURRENT, renewStamp } from "../../store/stamp.ts";

/** For an epoch that has yet to agree on a limit. If another claim has just decided, it changes only the stamp. */
export function planAdoption(
  invocation: Invocation,
  context: ArchiveContext,
  max_ticks: number,
): Plan<undefined> {
  const scope = scopeOf(context);
  const event = recordChange(invocation, scope.archive, "accept", { epoch: scope.epoch, max_ticks });
  return { statements: [adopt({ ...scope, max_ticks }), event, renewStamp(scope)], finish: () => undefined };
}

/**
 * If an epoch's first claim asks for no tick limit, this adds a statement to its plan that records that the epoch has none. It needs
 * no trip, stamp or event of its own, since jobs are the same either way. An epoch that was under way before limits were recorded is
 * left undecided, since its learners may use a limit that they never send.
 */
export function adoptingNone<Answer>(context: ArchiveContext, plan: Plan<Answer>): Plan<Answer> {
  if (context.maxTicks !== null || context.wasUnderWay) return plan;
  return {
    statements: [adopt({ ...scopeOf(context), max_ticks: 0 }), ...plan.statements],
    finish(...read) {
      context.maxTicks = 0;
      return plan.finish(...read);
    },
  };
}

export function checkTickLimit({ epoch, maxTicks }: ArchiveContext, asked?: number): void {
  if (asked === undefined || asked === maxTicks) return;
  const limit = maxTicks ? `a tick limit of ${maxTicks}` : "no tick limit";
  throw new ApiError(
    "conflict",
    `max_ticks is ${asked}, but epoch ${epoch} plays with ${limit}, and runs with another would not compare. Leave it out, or start an epoch whose spec has "rules": {"max_ticks": ${asked}}.`,
    { field: "max_ticks", epoch },
  );
}

const adopt = query("archive epoch stamp max_ticks")(
  `UPDATE epochs SET max_ticks = @max_ticks WHERE ${IN_EPOCH} AND max_ticks IS NULL AND ${IS_CURRENT}`,
);
