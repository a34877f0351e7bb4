// @module-tag long
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { playJobs } from "../../bench/shared/play-jobs.ts";
import { BackupFolder } from "../../cli/backup/folder.ts";
import { serveWorker } from "../../cli/server/local-worker.ts";
import { Api } from "../../client/api.ts";
import { examine } from "../../client/doctor.ts";
import { archiveAt, gatewayTo, KEY } from "../served.ts";
import { deskFor, SMALL_SPEC } from "./personactl.ts";

let worker;
let names = 0;
beforeAll(async () => {
  worker = await serveWorker({ key: KEY });
});
afterAll(() => worker.stop());

const spec = { ...SMALL_SPEC, weapons: ["bow"], rules: { calibrate_every: 1e9, search_seed: 7 } };

async function learn(archive, runs) {
  const api = new Api(worker.url, KEY, archive.name);
  for (let played = 0; played < runs; )
    played += await playJobs(api, "w", 50, ({ cell, seed }) => ({ cell, survival_s: seed / 1e7 }));
}

/** With two epochs, sealed and unsealed events, outcomes that wait for calibration, and jobs in flight. */
async function busyArchive(runs = 100) {
  const archive = archiveAt(worker.url, `busy-${++names}`);
  await archive.post("/archives", { name: archive.name, spec });
  await learn(archive, 50);
  await archive.post("/personas/epoch", { note: "Équilibre 平衡" });
  await learn(archive, runs);
  await archive.post("/personas/calibrate");
  await worker.fireCron("*/15 * * * *");
  await learn(archive, 50);
  await archive.post("/personas/jobs/claim", { worker: "w", count: 3 });
  return archive;
}

const ledgerOf = async (archive) => (await archive.get("/personas/events")).events;

async function expectRestored(desk, source) {
  const copy = archiveAt(worker.url, `copy-${++names}`);
  expect(await desk.json("restore", "saved", copy.name)).toMatchObject({ exit: 0, name: copy.name });
  const { identical, counts } = await source.get(`/compare?a=${source.name}&b=${copy.name}`);
  expect({ identical, samples: counts.samples.b, promotions: counts.promotions.b }).toEqual({
    identical: true,
    samples: counts.samples.a,
    promotions: counts.promotions.a,
  });
  const restored = await ledgerOf(copy);
  expect([restored.pop().kind, restored]).toEqual(["restore", await ledgerOf(source)]);
  expect(
    (await examine(new Api(worker.url, KEY, copy.name))).filter(({ status }) => status !== "ok"),
  ).toEqual([]);
  const [there, here] = [await source.post("/personas/calibrate"), await copy.post("/personas/calibrate")];
  expect(here).toEqual(there);
  await learn(copy, 50);
}

test("a backup restores as the same archive with the same ledger, and a second fetches only what is new", async () => {
  const archive = await busyArchive(400);
  const desk = deskFor(archive);
  const first = await desk.json("backup", "saved");
  await expectRestored(desk, archive);
  await desk.json("backup", "saved");
  await learn(archive, 50);
  const later = await desk.json("backup", "saved");
  expect(later.fetched_bytes).toBeLessThan(first.fetched_bytes / 2);
  await expectRestored(desk, archive);

  await archive.post("/personas/exclusions", { worker: "w", reason: "it rewrites older rows" });
  await desk.json("backup", "saved");
  await expectRestored(desk, archive);
  await archive.post("/archives", { name: "other" });
  expect((await desk.json("backup", "saved", "--archive", "other")).error).toContain("another archive");
});

test("a fork and an import are backed up with the outcomes that they inherited", async () => {
  const source = await busyArchive();
  const { id } = (await source.post("/snapshots", { name: "parting" })).snapshot;
  await source.post(`/snapshots/${id}/fork`, { name: "forked" });
  await source.post("/snapshots/import?name=imported", await source.get(`/snapshots/${id}/download`));
  await source.post("/personas/calibrate");
  for (const archive of ["forked", "imported"].map((name) => archiveAt(worker.url, name))) {
    await learn(archive, 50);
    const desk = deskFor(archive);
    await desk.json("backup", "saved");
    await expectRestored(desk, archive);
  }
});

test("both go on after they are killed, and runs that arrive during a backup are in it", async () => {
  const archive = await busyArchive();
  const gateway = await gatewayTo(worker.url);
  const desk = deskFor({ ...archive, url: gateway.url });
  const killAt = async (path, count, ...args) => {
    const process = desk.start(...args);
    const seen = () => gateway.requests.filter((request) => request.path.endsWith(path)).length;
    gateway.fault = () => (seen() === count && process.signalGroup("SIGKILL") ? "lost" : undefined);
    await process.ended;
    gateway.requests.length = 0;
    gateway.fault = () => undefined;
    return seen;
  };

  const pages = await killAt("/rows", 7, "backup", "saved");
  expect(await desk.json("restore", "saved", "early")).toMatchObject({
    exit: 2,
    error: expect.stringContaining("never finished"),
  });
  rmSync(join(desk.dir, "saved/lock"), { recursive: true });
  gateway.fault = ({ path }) => (path.endsWith("/rows") && pages() < 3 ? learn(archive, 50) : undefined);
  await desk.json("backup", "saved");
  expect(pages()).toBe(8);

  await killAt("/parts", 6, "restore", "saved", `copy-${names + 1}`);
  expect((await archive.get("/archives")).archives.map(({ name }) => name)).not.toContain(
    `copy-${names + 1}`,
  );
  await expectRestored(desk, archive);
  expect(
    JSON.parse(gateway.requests.find(({ path }) => path.endsWith("/parts")).body).index,
  ).toBeGreaterThanOrEqual(5);
});

test("a damaged backup is refused and leaves no archive, and backing up again mends it", async () => {
  const archive = await busyArchive();
  const desk = deskFor(archive);
  await desk.json("backup", "sound");
  const [sound, saved] = ["sound", "saved"].map((name) => join(desk.dir, name));
  const folder = new BackupFolder(saved);
  const part = () => join(saved, "parts", `${folder.readManifest().progress.parts[0].sha256}.json.gz`);
  const without = (isLost) => () => {
    const manifest = folder.readManifest();
    manifest.progress.parts = manifest.progress.parts.filter((listed) => !isLost(listed));
    folder.begin(manifest.progress);
    folder.finish(manifest);
  };
  const damages = [
    [() => rmSync(join(saved, "backup.json")), "holds no backup"],
    [
      () =>
        writeFileSync(
          join(saved, "backup.json"),
          desk.read("saved/backup.json").replace('"table":"stats"', '"table":"x"'),
        ),
      "has been changed",
    ],
    [without(({ table }) => table === "genomes"), "names a genome"],
    [() => rmSync(part()), "is missing"],
    [() => writeFileSync(part(), readFileSync(part()).subarray(0, -1)), "has been changed"],
  ];
  for (const [damage, cause] of damages) {
    rmSync(saved, { recursive: true, force: true });
    cpSync(sound, saved, { recursive: true });
    damage();
    expect(await desk.json("restore", "saved", "broken")).toMatchObject({
      exit: 2,
      error: expect.stringContaining(cause),
    });
    expect(await archiveAt(worker.url, "broken").get("/personas")).toMatchObject({ code: "not_found" });
  }
  expect((await desk.run("backup", "saved")).output).toContain("Everything is fetched again");
  expect(readdirSync(saved).sort()).toEqual(["backup.json", "parts"]);
  await expectRestored(desk, archive);
});

test("a fork's backup does not replace its source's, and a backup restores as an unused main, with its crashes", async () => {
  const source = await busyArchive();
  const { jobs } = await source.post("/personas/jobs/claim", { worker: "w" });
  await source.post("/personas/jobs/release", { worker: "w", job_ids: [jobs[0].job_id], error: "null ship" });
  const desk = deskFor(source);
  await desk.json("backup", "saved");
  const { id } = (await source.post("/snapshots", { name: "parting" })).snapshot;
  await source.post(`/snapshots/${id}/fork`, { name: "twin" });
  expect(await desk.json("backup", "saved", "--archive", "twin")).toMatchObject({ exit: 5 });

  const main = archiveAt(worker.url, "main");
  await main.get("/personas");
  const { key } = await main.post("/keys", { name: "build", scope: "learn", archive: "main" });
  expect(await desk.json("restore", "saved", "main")).toMatchObject({ exit: 0 });
  expect(await (await fetch(`${worker.url}/personas?key=${key}`)).json()).toMatchObject({ epoch: 2 });
  expect(await main.get("/personas/findings")).toEqual(await source.get("/personas/findings"));
  expect((await main.get("/personas/findings")).findings).toMatchObject([{ error: "null ship" }]);
  expect(await desk.json("restore", "saved", "main")).toMatchObject({ exit: 5 });
});

test("an epoch's tick limit comes with a backup, a fork and an import", async () => {
  const source = archiveAt(worker.url, "limited");
  await source.post("/archives", { name: source.name, spec });
  await source.post("/personas/jobs/claim", { worker: "w", only: "limit", max_ticks: 500 });
  const { id } = (await source.post("/snapshots", { name: "limited" })).snapshot;
  await source.post(`/snapshots/${id}/fork`, { name: "limited-fork" });
  await source.post("/snapshots/import?name=limited-import", await source.get(`/snapshots/${id}/download`));
  const desk = deskFor(source);
  await desk.json("backup", "saved");
  await desk.json("restore", "saved", "limited-backup");
  for (const name of ["limited-fork", "limited-import", "limited-backup"])
    expect((await archiveAt(worker.url, name).get("/personas/spec")).max_ticks, name).toBe(500);
  await source.post("/personas/epoch");
  expect((await source.get("/personas/spec?epoch=1")).max_ticks).toBe(500);
});
