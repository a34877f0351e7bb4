import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { startingFile } from "../../snapshot/starting-file.ts";
import { checkBacklog } from "../../src/features/doctor/backlog.ts";
import { aggregatesOf, archiveWith, exclude, mixedRuns, undo } from "../exclusions/fleet.ts";
import { call, interceptedD1, invocationAt, newArchive, succeed } from "../harness.ts";
import { ended, fork, imported, rowsOf, snapshotOf } from "../lab/lab.ts";
import { faultsOf } from "./faults.ts";

const HOUR = 3600_000;

/** `sql` has `OWN` where it must keep to the archive. */
const damage = (archive, sql) => env.DB.prepare(sql.replace("OWN", `archive_id = ${archive.id}`)).run();
const kindsOf = async (archive, limit) =>
  [...new Set((await faultsOf(archive, limit)).map(({ kind }) => kind))].sort();

test("a new archive, and one in its second epoch, have no fault, and checking writes nothing", async () => {
  const archive = await newArchive();
  expect(await faultsOf(archive)).toEqual([]);
  await archive.results(mixedRuns(50, 1));
  await archive.newEpoch();
  await archive.results(mixedRuns(30, 2));
  for (const [check, body] of [
    ["statistics", { samples: 30, faults: [], next: null }],
    ["ledger", { results: 30, faults: [], next: null }],
    ["calibration", { unconsumed: 80, overdue: 0, calibrated_ms: null }],
  ]) {
    expect(await archive.request("GET", `/personas/doctor/${check}`)).toMatchObject({
      body,
      cost: { written: 0 },
    });
  }
});

test("results that arrive between its trips are no fault", async () => {
  const [archive, waiting] = [await archiveWith(mixedRuns(60, 3)), mixedRuns(60, 4)];
  const DB = interceptedD1(async (send) => {
    await archive.results(waiting.splice(0, 3));
    return send();
  });
  const busy = {
    get: async (path) => (await archive.request("GET", path, undefined, { bindings: { DB } })).body,
  };
  expect(await faultsOf(busy, 15)).toEqual([]);
  expect(waiting.length).toBeLessThan(30);
});

test("an offline archive's aggregates start from its bases, for the doctor and for an exclusion", async () => {
  const live = await archiveWith(mixedRuns(80, 5, 3));
  const [terms, personas, judges] = await Promise.all(
    ["/spec", "", "/judges"].map((path) => live.get(`/personas${path}`)),
  );
  const local = await imported(startingFile({ terms, personas, judges }, 0));
  const start = await aggregatesOf(local);
  await local.results(mixedRuns(40, 6, 3).map((run) => ({ ...run, worker: "night" })));
  const played = await aggregatesOf(local);
  expect(await faultsOf(local)).toEqual([]);

  const made = await exclude(local, { worker: "night" });
  expect(await aggregatesOf(local)).toEqual(start);
  expect([made.vacated, await faultsOf(local)]).toEqual([[], []]);
  await undo(local, made);
  expect(await aggregatesOf(local)).toEqual(played);
});

test("each kind of damage is found on any size of page, and a repair undoes it", async () => {
  const archive = await archiveWith(mixedRuns(80, 7, 3));
  // So that every elite is its cell's best, as it is after a repair.
  await undo(archive, await exclude(archive, { worker: "bad" }));
  const stateOf = async () => ({
    ...(await aggregatesOf(archive)),
    elites: (await rowsOf(archive, ["elites"])).elites.map(({ promoted_seq, ...elite }) => elite),
  });
  const healthy = await stateOf();
  for (const [sql, kinds] of [
    ["UPDATE stats SET mean_s = mean_s * 1.000001 WHERE OWN", ["elite", "stats"]],
    ["UPDATE stats SET ranked = NOT ranked WHERE OWN", ["stats"]],
    ["DELETE FROM stats WHERE OWN AND cell = 'tank:weak'", ["elite", "stats"]],
    [
      "INSERT INTO audits SELECT archive_id, 1, 'ffffffffffffffff', 'tank:weak', 1, 1, 0, 0 FROM epochs WHERE OWN",
      ["audits"],
    ],
    ["UPDATE audits SET m2 = m2 + 1 WHERE OWN", ["audits"]],
    ["UPDATE elites SET score_s = 1000 WHERE OWN", ["elite"]],
    ["DELETE FROM elites WHERE OWN AND cell = 'tank:weak'", ["vacancy"]],
    ["UPDATE samples SET earlier_mean_s = 1 WHERE OWN", ["earlier"]],
    ["UPDATE samples SET excluded = 1 WHERE OWN AND job = 'audit'", ["audits", "excluded"]],
  ]) {
    await damage(archive, sql);
    expect([await kindsOf(archive), await kindsOf(archive, 30)], sql).toEqual([kinds, kinds]);
    for (let after = ""; after !== null; )
      after = (await archive.post("/personas/doctor/repair", { after, limit: 30 })).next;
    expect(await stateOf(), sql).toEqual(healthy);
  }
  const { cost, body } = await archive.request("POST", "/personas/doctor/repair");
  expect([body.faults, cost.written]).toEqual([[], 0]);
});

test("a repair is in the ledger, and replays from before the damage and from after it", async () => {
  const archive = await archiveWith(mixedRuns(40, 8, 2));
  const before = await snapshotOf(archive);
  await damage(archive, "UPDATE stats SET m2 = m2 + 5 WHERE OWN");
  const after = await snapshotOf(archive);
  await archive.post("/personas/doctor/repair");
  await archive.results(mixedRuns(20, 9, 2));
  expect(await archive.events("kind=repair")).toMatchObject([{ actor: "control", data: { epoch: 1 } }]);
  for (const { id } of [before, after]) {
    const { summary } = await ended(
      "replay",
      (await succeed("POST", "/replays", { snapshot_id: id })).replay.id,
    );
    expect(summary.steps).toBeGreaterThan(20);
    expect(summary.exact).toBe(summary.steps);
  }
});

test("a lost sample, a changed one and one that the ledger never had are found", async () => {
  const archive = await archiveWith([1, 2, 3, 4].map(() => ({ job: "audit", uploaded: true })));
  await damage(archive, "UPDATE samples SET survival_s = 101 WHERE OWN AND seq = 2");
  await damage(archive, "UPDATE samples SET seq = 99 WHERE OWN AND seq = 4");
  const faults = [
    { kind: "unlike", seq: 2 },
    { kind: "no_sample", seq: 4 },
    { kind: "no_event", seq: 99 },
  ];
  expect([await faultsOf(archive), await faultsOf(archive, 1)]).toEqual([faults, faults]);
});

test.for([
  ["UPDATE samples SET worker = 'other' WHERE OWN", "unlike"],
  ["UPDATE samples SET seed = '0' WHERE OWN", "unlike"],
  ["UPDATE samples SET key_id = 'c0dec0dec0de' WHERE OWN", "unlike"],
  ["DELETE FROM genomes WHERE OWN", "no_genome"],
])("%s is found", async ([sql, kind]) => {
  const archive = await archiveWith([{}]);
  await damage(archive, sql);
  expect(await faultsOf(archive)).toEqual([{ kind, seq: 2 }]);
});

test("an outcome is overdue after 25 hours, which for a fork count from the fork", async () => {
  const archive = await archiveWith(mixedRuns(5, 10));
  const [{ ts }] = await archive.events("kind=result");
  const copy = await fork(await snapshotOf(archive));
  await env.DB.prepare("UPDATE archives SET created_ms = ?, stamp = 'later' WHERE id = ?")
    .bind(ts + 10 * HOUR, copy.id)
    .run();
  const overdue = async ({ name }, hours) =>
    (await checkBacklog(invocationAt(ts + hours * HOUR), name)).overdue;
  expect([await overdue(archive, 25), await overdue(archive, 26)]).toEqual([0, 5]);
  expect([await overdue(copy, 26), await overdue(copy, 36)]).toEqual([0, 5]);
  await archive.post("/personas/calibrate");
  expect(await overdue(archive, 26)).toBe(0);
});

test("the missing migrations are named, from a database that has had none to one that has had all", async () => {
  const missing = async () =>
    (await call("GET", "/doctor/migrations", { bindings: { DB: env.OLD_DB } })).body.missing;
  const names = env.MIGRATIONS.map(({ name }) => name);
  expect(await missing()).toEqual(names);
  await applyD1Migrations(env.OLD_DB, env.MIGRATIONS.slice(0, 3));
  expect(await missing()).toEqual(names.slice(3));
  await applyD1Migrations(env.OLD_DB, env.MIGRATIONS);
  expect(await missing()).toEqual([]);
});
