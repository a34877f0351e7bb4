import type { Database } from "../../store/database.ts";
import { query } from "../../store/query.ts";

/** The files of control/migrations, which a deployed Worker does not have. A test holds this list to them. */
const MIGRATIONS = [
  "0001_archive.sql",
  "0002_jobs_and_judges.sql",
  "0003_lab.sql",
  "0004_keys.sql",
  "0005_exclusions.sql",
  "0006_workers.sql",
  "0007_sample_digests.sql",
  "0008_objectives_and_measures.sql",
  "0009_trails.sql",
  "0010_findings.sql",
  "0011_segments.sql",
  "0012_tick_limits_and_spare_segments.sql",
  "0013_questions.sql",
  "0014_restarts.sql",
];

/** It needs none of the Worker's own tables. Wrangler makes its record with the first migration. */
export async function missingMigrations(db: Database): Promise<string[]> {
  const hasRecord = (await db.all(selectRecord({}))).length > 0;
  const applied = hasRecord ? await db.all(selectApplied({})) : [];
  return MIGRATIONS.filter((migration) => !applied.some(({ name }) => name === migration));
}

const selectRecord = query()<{ name: string }>("SELECT name FROM sqlite_schema WHERE name = 'd1_migrations'");

const selectApplied = query()<{ name: string }>("SELECT name FROM d1_migrations");
