import { newAct } from "./act.ts";
import { app } from "./app.ts";
import { runCron } from "./cron.ts";
import { Database } from "./db/database.ts";
import type { Env } from "./env.ts";

export { StudyRunner } from "./lab/studies/runner.ts";
export { LiveFeed } from "./live/feed.ts";

export default {
  fetch: app.fetch,
  scheduled: ({ cron }, env, context) => runCron(env, newAct(new Database(env.DB), "cron", context), cron),
} satisfies ExportedHandler<Env>;
