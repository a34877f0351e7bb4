import { app } from "./app.ts";
import { runCron } from "./cron.ts";
import { Database } from "./db/database.ts";
import type { Env } from "./env.ts";

export default {
  fetch: app.fetch,
  scheduled: ({ cron }, env) => runCron({ db: new Database(env.DB), now: Date.now(), actor: "cron" }, cron),
} satisfies ExportedHandler<Env>;
