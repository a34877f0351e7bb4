import type { Database } from "./database.ts";
import { logFailure } from "./log.ts";

/** Who is acting and when, and on which database. */
export interface Act {
  db: Database;
  now: number;
  actor: string;
  /** The id of the one archive that its key may see, if the key is held to one. */
  heldTo?: number;
  /** Runs `work` after the answer has gone, as the server's own act. Its cost and its failure stay out of the answer. */
  defer(what: string, work: (later: Act) => Promise<void>): void;
}

export function newAct(db: Database, actor: string, context: Pick<ExecutionContext, "waitUntil">): Act {
  return {
    db,
    now: Date.now(),
    actor,
    defer(what, work) {
      context.waitUntil(
        work(newAct(db.unmetered(), "system", context)).catch((error: unknown) => logFailure(what, error)),
      );
    },
  };
}
