import { type ArchiveContext, type Calibrated, transact } from "./archive-context.ts";
import type { Rows } from "./database.ts";
import type { Invocation } from "./invocation.ts";
import type { Statement } from "./query.ts";

/** Runs the named statements in one transaction, and gives them back with their rows and the context that they were planned from. */
export function readTogether<Named extends Record<string, Statement<unknown> | Statement<unknown>[]>>(
  invocation: Invocation,
  name: string,
  plan: (context: ArchiveContext) => Named,
): Promise<Named & Calibrated & { rows: Rows; context: ArchiveContext }> {
  return transact(invocation, name, (context) => {
    const named = plan(context);
    const statements = Object.values(named).flat();
    return { statements, finish: (rows, calibrated) => ({ ...named, ...calibrated, rows, context }) };
  });
}
