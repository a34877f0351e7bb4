/** An archive remembers that its game must be restarted for each run. That is a fact about the game, so it outlasts epochs. */
import { scopeOf, transact } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { recordChange } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { NEW_STAMP } from "../../store/stamp.ts";

export function setRestart(invocation: Invocation, name: string, restart: boolean): Promise<{ ok: true }> {
  return transact(invocation, name, (context) => ({
    statements: [
      update({ ...scopeOf(context), restart }),
      recordChange(invocation, context.archive, "restart", { restart }),
    ],
    finish: () => ({ ok: true }),
  }));
}

const update = query("archive stamp restart")(`
  UPDATE archives SET restart = @restart, stamp = ${NEW_STAMP} WHERE id = @archive AND stamp = @stamp AND restart <> @restart`);
