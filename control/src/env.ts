import type { StudyRunner } from "./lab/studies/runner.ts";
import type { LiveFeed } from "./live/feed.ts";

export interface Env {
  DB: D1Database;
  STUDIES: DurableObjectNamespace<StudyRunner>;
  LIVE: DurableObjectNamespace<LiveFeed>;
  CONTROL_KEY?: string;
}
