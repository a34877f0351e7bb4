import type { StudyRunner } from "./lab/studies/runner.ts";

export interface Env {
  DB: D1Database;
  STUDIES: DurableObjectNamespace<StudyRunner>;
  CONTROL_KEY?: string;
}
