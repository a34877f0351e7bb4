import type { Env } from "../../http/env.ts";
import type { Database } from "../../store/database.ts";
import { logFailure } from "../../store/log.ts";
import { type Study, selectRunning } from "./store.ts";

/** Makes sure that a running study's runner is at work. If this fails, the next look at it or the wake tries again. */
export async function wakeStudy(env: Env, { id, status }: Pick<Study, "id" | "status">): Promise<void> {
  if (status !== "running") return;
  await env.STUDIES.getByName(String(id))
    .wake(id)
    .catch((error: unknown) => logFailure("waking a study", error, { id }));
}

export async function wakeStudies(env: Env, db: Database): Promise<void> {
  for (const { id } of await db.all(selectRunning({}))) await wakeStudy(env, { id, status: "running" });
}
