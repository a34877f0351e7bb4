import { env } from "cloudflare:workers";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { LIMITS } from "../../protocol/limits.ts";
import { startingFile } from "../../snapshot/starting-file.ts";
import { TABLE_NAMES, TABLES } from "../../snapshot/tables.ts";
import { sweep } from "../../src/features/sweep/sweep.ts";
import { STATE_TABLES } from "../../src/store/tables.ts";
import { call, genome, interceptedD1, invocationAt, KEY, newArchive, succeed } from "../harness.ts";
import {
  busyArchive,
  compare,
  download,
  fork,
  imported,
  isTransient,
  learn,
  rowsOf,
  snapshotOf,
} from "./lab.ts";

test("a snapshot has every state table, with every stored column", async () => {
  // A fork's ancestry is where its ledger comes from, which a file does not carry.
  expect([...TABLE_NAMES, "ancestry"].sort()).toEqual(Object.keys(STATE_TABLES).sort());
  for (const table of TABLE_NAMES.filter((name) => name !== "inherited")) {
    const { results } = await env.DB.prepare(`PRAGMA table_info(${table})`).all();
    const stored = results
      .map(({ name }) => name)
      .filter((name) => !isTransient(name))
      // A question that has ended needs none of these.
      .filter((name) => !["share", "left_ms", "attended_until_ms", "errors", "has_runs"].includes(name))
      .sort();
    expect(["archive_id", ...Object.keys(TABLES[table].columns)].sort(), table).toEqual(stored);
  }
});

test("a fork and an import hold the same rows as their source, and no key", async () => {
  const source = await busyArchive();
  const snapshot = await snapshotOf(source);
  const text = await download(snapshot);
  expect(TABLE_NAMES.filter((table) => snapshot.counts[table] === 0)).toEqual([
    "bases",
    "questions",
    "question_texts",
  ]);
  expect(new TextEncoder().encode(text).length).toBe(snapshot.size_bytes);
  expect(JSON.parse(text)).toMatchObject({ checksum: snapshot.checksum, event_seq: snapshot.event_seq });
  expect(text).not.toContain(KEY);

  for (const copy of [await fork(snapshot), await imported(text)]) {
    expect(await rowsOf(copy)).toEqual(await rowsOf(source));
    expect(await copy.personas()).toEqual(await source.personas());
    expect(await copy.get("/personas/judges")).toEqual(await source.get("/personas/judges"));
    expect((await compare(source, copy)).identical).toBe(true);
    expect(JSON.parse(await download(await snapshotOf(copy))).tables).toEqual(JSON.parse(text).tables);
    await learn(copy, 50);
  }
});

test("every double comes back to its last bit", async () => {
  const source = await newArchive({ objective: { min: -1e15, max: 1e15 } });
  const doubles = fc.sample(fc.double({ min: -1e15, max: 1e15, noNaN: true }), { seed: 5, numRuns: 600 });
  const ordinary = fc.sample(fc.integer(), { seed: 5, numRuns: 400 }).map((n) => n / 7e3);
  const values = [...doubles, ...ordinary, 5e-324, 2 ** -1022, 0.1 + 0.2, 1e15, 0];
  await source.results(values.map((survival_s, n) => ({ survival_s, genome: genome(n % 90) })));
  const text = await download(await snapshotOf(source));
  const { columns, rows } = JSON.parse(text).tables.find(({ name }) => name === "samples");
  expect(rows.map((row) => row[columns.indexOf("survival_s")])).toEqual(values.map((value) => value + 0));
  expect(await rowsOf(await imported(text))).toEqual(await rowsOf(source));
});

test("a snapshot holds just what the ledger had at its position, while results keep arriving", async () => {
  const source = await newArchive();
  await learn(source, 200);
  const DB = interceptedD1(async (send) => {
    const results = await send();
    await source.play([1, 2, 3, 4, 5]);
    return results;
  });
  const { snapshot } = (await source.request("POST", "/snapshots", { name: "x" }, { bindings: { DB } })).body;
  const results = (await source.events("kind=result")).filter(({ seq }) => seq <= snapshot.event_seq);
  const { stats, audits, samples } = await rowsOf(await imported(await download(snapshot)));
  expect(samples.map(({ seq }) => seq)).toEqual(results.map(({ seq }) => seq));
  expect([...stats, ...audits].reduce((sum, row) => sum + row.samples, 0)).toBe(results.length);
  expect(await source.count("samples")).toBeGreaterThan(results.length);
});

test("snapshots are listed, outlive their archive, and can be deleted", async () => {
  const [source, other] = [await newArchive(), await newArchive()];
  await source.play([1, 2, 3, 4]);
  const { snapshot } = await source.post("/snapshots", { name: 'Before "1.2" — é', note: "a\nb" });
  const unrelated = await snapshotOf(other);
  expect(snapshot).toMatchObject({ name: 'Before "1.2" — é', note: "a\nb", created_by: "control" });
  expect((await source.get("/snapshots")).snapshots).toEqual([snapshot]);
  expect((await succeed("GET", "/snapshots")).snapshots.slice(0, 2)).toEqual([unrelated, snapshot]);

  await succeed("DELETE", `/archives/${source.name}`);
  const orphan = await fork(snapshot);
  expect((await orphan.personas()).elites).toHaveLength(1);
  expect((await orphan.events()).map(({ kind }) => kind)).toEqual(["fork"]);

  await succeed("DELETE", `/snapshots/${snapshot.id}`);
  expect((await call("GET", `/snapshots/${snapshot.id}/download`)).status).toBe(404);
  const chunks = env.DB.prepare("SELECT count(*) AS n FROM snapshot_chunks WHERE snapshot_id = ?");
  expect(await chunks.bind(snapshot.id).first("n")).toBe(0);
  expect(await chunks.bind(unrelated.id).first("n")).toBeGreaterThan(0);
});

test("an interrupted snapshot is never listed, and is swept later", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const source = await newArchive();
  let trips = 0;
  const DB = interceptedD1((send) => (++trips > 4 ? Promise.reject(new Error("killed")) : send()));
  expect((await source.request("POST", "/snapshots", { name: "x" }, { bindings: { DB } })).status).toBe(500);
  expect((await source.get("/snapshots")).snapshots).toEqual([]);
  const stored = () =>
    env.DB.prepare("SELECT count(*) AS n FROM snapshots WHERE source_id = ?").bind(source.id).first("n");
  await sweep(invocationAt(Date.now()));
  expect(await stored()).toBe(1);
  await sweep(invocationAt(Date.now() + 3_700_000));
  expect(await stored()).toBe(0);
});

test("an archive beyond the limit is refused before anything is copied", async () => {
  const source = await newArchive();
  await env.DB.prepare(`
    WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ?2)
    INSERT INTO genomes (archive_id, genome_hash, genome) SELECT ?1, format('%016x', i), '' FROM n`)
    .bind(source.id, LIMITS.snapshotRows)
    .run();
  const { status, body, cost } = await source.request("POST", "/snapshots", { name: "x" });
  expect([status, cost.trips, cost.written]).toEqual([413, 1, 0]);
  expect(body.error).toContain(`more than ${LIMITS.snapshotRows} rows of genomes`);
});

test("offline learning starts with the live epoch, champion and elites, which a winner must beat", async () => {
  const live = await busyArchive(600);
  const [terms, personas, judges] = await Promise.all(
    ["/spec", "", "/judges"].map((path) => live.get(`/personas${path}`)),
  );
  const local = await imported(startingFile({ terms, personas, judges }, 5));
  const standing = ({ elites }) =>
    elites.map(({ name, genome, samples, mean_s, score_s }) => [name, genome, samples, mean_s, score_s]);
  expect(standing(await local.personas())).toEqual(standing(personas));
  expect((await local.get("/personas/judges")).judges[0].weights).toEqual(
    judges.judges.find(({ status }) => status === "champion").weights,
  );

  const [{ cell, genome: holder, score_s }] = personas.elites;
  const [here, there] = [
    await local.result({ cell, genome: holder }),
    await live.result({ cell, genome: holder }),
  ];
  expect([here.samples, here.mean_s]).toEqual([there.samples, there.mean_s]);
  expect(here.score_s).toBeCloseTo(there.score_s, 9);
  expect((await local.play(Array(4).fill(Math.min(score_s, here.score_s) / 2), { cell })).promoted).toBe(
    false,
  );
  await learn(local, 50);
});
