import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { call } from "../harness.ts";

test("an archive from before jobs and judges gets its first champion, can lease, and keeps an approval", async () => {
  const DB = env.OLD_DB;
  await applyD1Migrations(DB, env.MIGRATIONS.slice(0, 1));
  await DB.batch([
    DB.prepare("INSERT INTO archives (id, name, epoch, stamp, created_ms) VALUES (1, 'old', 1, 'a', 5)"),
    DB.prepare("INSERT INTO epochs (archive_id, epoch, spec, started_ms) VALUES (1, 1, ?, 5)").bind(
      JSON.stringify(DEFAULT_SPEC),
    ),
    DB.prepare("INSERT INTO calibration (archive_id) VALUES (1)"),
    DB.prepare("INSERT INTO events VALUES ((1 << 32) + 1, 1, 1, 5, 'archive', 'control', '{}', NULL)"),
  ]);
  await applyD1Migrations(DB, env.MIGRATIONS.slice(0, 2));
  await DB.prepare(
    `INSERT INTO events VALUES ((1 << 32) + 2, 1, 2, 6, 'approval', 'control', '{"judge_id":1}', NULL)`,
  ).run();
  await applyD1Migrations(DB, env.MIGRATIONS);
  expect(await DB.prepare("SELECT approved FROM judges WHERE archive_id = 1").first("approved")).toBe(1);

  const bindings = { DB };
  expect((await call("GET", "/personas/judges?archive=old", { bindings })).body.judges).toMatchObject([
    { id: 1, status: "champion" },
  ]);
  const claim = await call("POST", "/personas/jobs/claim?archive=old", {
    bindings,
    body: { worker: "w", count: 3 },
  });
  expect(claim.body.jobs).toHaveLength(3);
});
