// @module-tag long
import { env } from "cloudflare:workers";
import { describe, expect, test, vi } from "vitest";
import { cron, interceptedD1, newArchive, succeed, WAKE } from "../harness.ts";
import { busyArchive, fork, learn, snapshotOf, verdictsSince } from "../lab/lab.ts";

const WITH_BUCKET = { LEDGER: env.SPARE_BUCKET };

async function pageOf(archive, search, bindings) {
  const { status, body } = await archive.request("GET", `/personas/events?${search}`, undefined, {
    bindings,
  });
  expect(status, body.error).toBe(200);
  return body;
}

async function ledgerOf(archive, bindings, since = 0) {
  const all = [];
  for (let after = since; ; ) {
    const { events, next } = await pageOf(archive, `after=${after}`, bindings);
    if (events.length === 0) return all;
    all.push(...events);
    after = next;
  }
}

const chainOf = async (archive, bindings) =>
  (await archive.request("GET", "/personas/doctor/chain", undefined, { bindings })).body;

const segmentsOf = async ({ id }) =>
  (await env.DB.prepare("SELECT * FROM segments WHERE archive_id = ? ORDER BY last_seq").bind(id).all())
    .results;

/** Each round leaves a segment. */
async function sealedArchive(rounds, bindings) {
  const archive = await newArchive();
  for (let round = 0; round < rounds; round++) {
    await archive.results(Array.from({ length: 100 }, () => ({})));
    await archive.post("/personas/calibrate");
    await cron(WAKE, bindings);
  }
  return archive;
}

/** As someone with the database's own console could. */
async function tamper(sql, ...values) {
  const { results } = await env.DB.prepare(
    "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'segments'",
  ).all();
  await env.DB.batch([
    ...results.map(({ name }) => env.DB.prepare(`DROP TRIGGER ${name}`)),
    env.DB.prepare(sql).bind(...values),
    ...results.map((trigger) => env.DB.prepare(trigger.sql)),
  ]);
}

describe.for([
  ["in D1", {}],
  ["in a bucket", WITH_BUCKET],
])("segments %s", ([, bindings]) => {
  test("give every page as the rows did, in a fork too, and leave few rows", async () => {
    const source = await busyArchive();
    const copy = await fork(await snapshotOf(source));
    for (const archive of [source, copy]) {
      await learn(archive, 100);
      await archive.post("/personas/calibrate");
      await learn(archive, 50);
    }
    const searches = ["", "kind=result", "kind=claim", "kind=epoch", "kind=none"].flatMap((kind) =>
      ["limit=1000", "after=400&limit=300", "last=7", "last=90&before=600", "after=90&before=95"].map(
        (range) => `${kind}&${range}`,
      ),
    );
    const read = async () => ({
      pages: await Promise.all(
        [source, copy].flatMap((archive) => searches.map((search) => pageOf(archive, search, bindings))),
      ),
      counts: (
        await source.request("GET", `/compare?a=${source.name}&b=${copy.name}`, undefined, { bindings })
      ).body.events,
    });
    const before = await read();
    await cron(WAKE, bindings);
    expect(await read()).toEqual(before);
    // The 50 results that calibration has not consumed, their promotions, and the last of each kind.
    expect(await source.count("events")).toBeLessThan(80);
    expect(await segmentsOf(source)).toMatchObject([{ body: bindings.LEDGER ? null : expect.any(Array) }]);
    expect(await chainOf(source, bindings)).toMatchObject({ segments: 1, faults: [] });
    expect(
      (await source.request("GET", "/personas/doctor/ledger", undefined, { bindings })).body,
    ).toMatchObject({ faults: [] });
  });

  test("survive a wake that dies before or after any trip, and two wakes at once", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const archive = await newArchive();
    const ledger = [];
    for (let last = 1, hasDied = true; hasDied; last++) {
      hasDied = false;
      await archive.results(Array.from({ length: 100 }, () => ({})));
      await archive.post("/personas/calibrate");
      const since = ledger.at(-1)?.seq;
      const added = await ledgerOf(archive, bindings, since);
      ledger.push(...added);
      let moments = 0;
      const pass = () => {
        hasDied ||= ++moments >= last;
        if (hasDied) throw new Error("killed");
      };
      const DB = interceptedD1(async (send) => {
        pass();
        const results = await send();
        pass();
        return results;
      });
      await cron(WAKE, { ...bindings, DB }).catch(() => {});
      await Promise.all([cron(WAKE, bindings), cron(WAKE, bindings)]);
      expect(await ledgerOf(archive, bindings, since)).toEqual(added);
      expect(await archive.count("segments")).toBe(last);
    }
    expect(await ledgerOf(archive, bindings)).toEqual(ledger);
    expect((await chainOf(archive, bindings)).faults).toEqual([]);
  });
});

test("a sealed ledger replays exactly, and a seeded search goes on as if it were not sealed", async () => {
  const jobsAfter = async (isSealed) => {
    const archive = await newArchive({ rules: { search_seed: 7 } });
    const snapshot = await snapshotOf(archive);
    await learn(archive, 150);
    await archive.post("/personas/calibrate");
    if (isSealed) await cron(WAKE);
    const jobs = await archive.claim(10);
    if (isSealed) expect(new Set(await verdictsSince(snapshot))).toEqual(new Set(["exact"]));
    return jobs.map(({ genome_hash, seed }) => [genome_hash, seed]);
  };
  expect(await jobsAfter(true)).toEqual(await jobsAfter(false));
});

test("after an exclusion, the judge learns again in the same stretches from a sealed ledger", async () => {
  const stretchesOf = async (isSealed) => {
    const archive = await newArchive();
    for (const runs of [30, 70, 50]) {
      await archive.results(Array.from({ length: runs }, (_, n) => ({ worker: n === 0 ? "bad" : "good" })));
      await archive.post("/personas/calibrate");
    }
    if (isSealed) await cron(WAKE);
    await archive.post("/personas/exclusions", { worker: "bad", reason: "a test" });
    return (await archive.events("kind=calibration")).map(({ data }) => data.outcomes);
  };
  expect(await stretchesOf(false)).toEqual([30, 70, 50, 29, 69, 49]);
  expect(await stretchesOf(true)).toEqual([30, 70, 50, 29, 69, 49]);
});

test("the database refuses to change a segment, or to lose an event that none covers", async () => {
  const archive = await sealedArchive(1);
  await archive.result();
  for (const sql of [
    "DELETE FROM segments WHERE archive_id = ?",
    "UPDATE segments SET body = x'00' WHERE archive_id = ?",
    "UPDATE segments SET hash = '', body = NULL WHERE archive_id = ?",
    "INSERT OR REPLACE INTO segments SELECT * FROM segments WHERE archive_id = ?",
    "DELETE FROM events WHERE archive_id = ? AND kind = 'result'",
  ]) {
    await expect(env.DB.prepare(sql).bind(archive.id).run(), sql).rejects.toThrow("append-only");
  }
});

test.for([0, 1, 2])("the doctor names segment %i when it is missing", async (place) => {
  const archive = await sealedArchive(3);
  const { first_seq, last_seq } = (await segmentsOf(archive))[place];
  await tamper("DELETE FROM segments WHERE archive_id = ? AND last_seq = ?", archive.id, last_seq);
  expect((await chainOf(archive)).faults).toEqual([
    { kind: "missing", from_seq: first_seq, to_seq: last_seq, object: null },
  ]);
});

test("an altered segment is named, and is never read as events", async () => {
  const archive = await sealedArchive(2);
  const [first, second] = await segmentsOf(archive);
  await tamper(
    "UPDATE segments SET body = ? WHERE archive_id = ? AND last_seq = ?",
    second.body,
    archive.id,
    first.last_seq,
  );
  expect((await chainOf(archive)).faults).toMatchObject([
    { kind: "altered", from_seq: 1, to_seq: first.last_seq },
  ]);
  expect((await archive.request("GET", "/personas/events")).body.error).toContain(
    `1 to ${first.last_seq} have been altered`,
  );
});

test("segments move to a bucket that is bound later, and are named if it loses one", async () => {
  const archive = await sealedArchive(2);
  const before = await ledgerOf(archive);
  const keys = async () =>
    (await env.SPARE_BUCKET.list({ prefix: `ledger/${archive.id}/` })).objects.map(({ key }) => key);
  vi.spyOn(console, "error").mockImplementation(() => {});
  await cron(WAKE, WITH_BUCKET);
  expect(await ledgerOf(archive, WITH_BUCKET)).toEqual(before);
  expect((await chainOf(archive)).faults.map(({ kind }) => kind)).toEqual(["no_bucket", "no_bucket"]);

  const [object] = await keys();
  await env.SPARE_BUCKET.delete(object);
  expect((await chainOf(archive, WITH_BUCKET)).faults).toMatchObject([{ kind: "missing", object }]);
});

test("the doctor says how full the database is, by its growth since a reading", async () => {
  const now = Date.now();
  const { bytes } = await succeed("GET", "/doctor/storage");
  await env.DB.prepare("INSERT OR REPLACE INTO sizes VALUES (1, ?, ?)")
    .bind(now - 2 * 86400_000, bytes - 200_000)
    .run();
  const { body } = await (await newArchive()).request("GET", "/doctor/storage", undefined, {
    bindings: { DATABASE_GB: 0.5 },
  });
  expect(body.bytes_per_day / ((body.bytes - bytes + 200_000) / 2)).toBeCloseTo(1, 2);
  expect(body.days_left).toBe(Math.floor((0.5e9 - body.bytes) / body.bytes_per_day));
});
