import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../client/node.ts";
import { useWorker } from "../served.ts";
import { deviceFor, play } from "./devices.ts";

const newArchive = useWorker();
const SPEC = {
  roles: ["a", "b"],
  skills: ["s"],
  finders: ["gym"],
  genes: { g: { min: 0, max: 1, default: 0.25 } },
};
const bundle = {
  default_genome: { v: 1, genes: { g: 0.25 }, weapon_pref: {} },
  bots: [{ name: "B-S #3", cell: "b:s", genome: { v: 1, genes: { g: 0.75 }, weapon_pref: {} } }],
};

test("a claimed run is posted under its job, with the role that the cards show", async () => {
  const archive = await newArchive();
  const client = (await deviceFor(archive)).start({ build: "1.2", patchId: "p", finder: "tvos" });
  const run = await client.startRun();
  expect({ run, client }).toMatchObject({
    run: { source: "server", learning: true },
    client: { learning: true },
  });
  run.genome.genes.kite = 99;

  const other = run.role === "tank" ? "damage" : "tank";
  const cards = { taken: { [other]: 3 }, offered: { [other]: 3, [run.role]: 9 } };
  const verdict = await run.finish({ survival_s: 12.5, gold: 3, ...cards });
  expect(verdict).toMatchObject({
    runId: run.id,
    status: "accepted",
    answer: { genome_hash: run.genomeHash },
  });
  expect(await run.finish({ survival_s: 99 })).toBe(verdict);
  expect(client.learning).toBe(false);
  const [{ job_ids }] = await archive.events("claim");
  expect(await archive.events("result")).toMatchObject([
    {
      job_id: job_ids[0],
      cell: `${other}:${run.skill}`,
      target_cell: run.cell,
      seed: `${run.seed}`,
      build: "1.2",
      patch_id: "p",
      finder: "tvos",
      gold: 3,
    },
  ]);
});

test("every run has the epoch's tick limit, and a client that asks for another does not learn", async () => {
  const device = await deviceFor(await newArchive(SPEC));
  const runOf = (options) => device.start(options).startRun();
  expect(await runOf({ claim: false, maxTicks: 500 })).toMatchObject({ source: "local", maxTicks: 500 });
  expect(await runOf()).toMatchObject({ source: "server", maxTicks: 500 });
  for (const isOnline of [true, false]) {
    device.setOnline(isOnline);
    const { verdict } = await play(device.start({ maxTicks: 70 }), 1);
    expect(verdict).toMatchObject({ status: "skipped", reason: expect.stringContaining("500") });
  }
  expect(await runOf()).toMatchObject({ source: "local", maxTicks: 500 });
});

test("a long run keeps its lease until it ends", async () => {
  const archive = await newArchive();
  const client = (await deviceFor(archive)).start();
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());
  const run = await client.startRun();
  const beats = () => timers.mock.calls.filter(([, ms]) => ms === 200_000);
  beats()[0][0]();
  await expect.poll(() => archive.events("heartbeat")).toHaveLength(1);
  expect(beats()).toHaveLength(2);
  await run.finish({ survival_s: 1 });
});

test("with no network it falls back to the cache, then the bundle, then the default genome", async () => {
  const archive = await newArchive(SPEC);
  await archive.crown("a:s", { g: 0.5 });
  const device = await deviceFor(archive);
  const genes = (client) =>
    Promise.all(["a:s", "b:s"].map(async (cell) => (await client.genomeFor(cell)).genes.g));

  device.setOnline(false);
  expect(await genes(device.start({ spec: SPEC }))).toEqual([0.25, 0.25]);
  expect(await genes(device.start({ bundle }))).toEqual([0.25, 0.75]);
  const { run, verdict } = await play(device.start({ spec: SPEC }), 7);
  expect([run.source, run.learning, run.genome.genes, verdict.status]).toEqual([
    "fallback",
    false,
    { g: 0.25 },
    "skipped",
  ]);

  device.setOnline(true);
  await device.start().archive();
  device.setOnline(false);
  expect(await genes(device.start({ bundle }))).toEqual([0.5, 0.75]);

  writeFileSync(join(device.dir, readdirSync(device.dir)[0]), '{"format": 1, "arch');
  expect(await genes(device.start({ spec: SPEC }))).toEqual([0.25, 0.25]);
});

test("offline it plays the pin once, and then picks by its tuned shares and steps", async () => {
  const archive = await newArchive(SPEC);
  await archive.crown("a:s", { g: 0.5 });
  await archive.post("/personas/pin", { cell: "b:s", genome: { v: 1, genes: { g: 0.9 } } });
  const device = await deviceFor(archive);
  await device.start().archive();
  device.setOnline(false);
  const picks = async (picker, count) => {
    const client = device.start({ picker });
    const runs = [];
    while (runs.length < count) runs.push(await client.startRun());
    return runs.map(({ source, job, genome }) => [source, job, genome.genes.g]);
  };
  expect(await picks({ mutateShare: 0, candidateShare: 0 }, 3)).toEqual([
    ["local", "pinned", 0.9],
    ["local", "elite", 0.5],
    ["local", "elite", 0.5],
  ]);
  const near = expect.closeTo(0.5, 1);
  expect(await picks({ mutateShare: 1, step: 0.003 }, 10)).toEqual(Array(10).fill(["local", "mutate", near]));
});

test("the finder is the platform's if the spec has it, and the device keeps its name", async () => {
  const archive = await newArchive(SPEC);
  const device = await deviceFor(archive);
  for (const claim of [true, false]) await play(device.start({ claim }), 1);
  const [first, second] = await archive.events("result");
  expect([first.finder, second.worker, second.job_id]).toEqual([
    "soak",
    first.worker,
    expect.stringMatching(/^local-/),
  ]);
  expect((await play((await deviceFor(await newArchive())).start(), 1)).verdict.result.finder).not.toBe(
    "soak",
  );
});

test("it gives the learning curve, and nothing while it is offline", async () => {
  const archive = await newArchive(SPEC);
  await archive.crown("a:s", { g: 0.5 });
  const device = await deviceFor(archive);
  const client = device.start();
  expect((await client.progress()).points).toMatchObject([{ runs: 4, filled: 1 }]);
  device.setOnline(false);
  expect(await client.progress()).toBeUndefined();
});

test("switched off, it makes no request and writes no file", async () => {
  const device = await deviceFor(await newArchive());
  const client = device.start({ enabled: false, bundle });
  const { run, verdict } = await play(client, 5);
  await Promise.all([
    client.archive(),
    client.progress(),
    client.genomeFor("b:s"),
    client.flush(),
    client.close(),
  ]);
  expect([run.learning, run.label, verdict.status]).toEqual([false, "B-S #3", "skipped"]);
  expect([device.gateway.requests, readdirSync(device.dir)]).toEqual([[], []]);
  expect(createClient({ enabled: false }).queued).toBe(0);
});

test.for([
  [{ queueLimit: 0 }, "queueLimit must be at least 1"],
  [{ picker: { mutate: 1 } }, "picker.mutate is not a known field"],
  [{ build: "b".repeat(65) }, "build must be at most 64"],
  [{ enabled: "false" }, "enabled must be"],
  [{ bundle: "bots.json" }, "bundle must be"],
  [{ bundle: { default_genome: bundle.default_genome, elites: [] } }, "bundle.bots is required"],
  [{ archive: "My Game" }, "archive must be"],
  [{ key: undefined }, "key must be"],
])("the option %j is refused at once", ([options, message]) => {
  expect(() => createClient({ url: "http://127.0.0.1", key: "k", ...options })).toThrow(message);
});

test("a cell that the spec lacks is told of once, and an empty one is not", async () => {
  const told = [];
  const client = createClient({ enabled: false, spec: SPEC, onError: ({ message }) => told.push(message) });
  for (const cell of ["a:s", "typo:s", "typo:s"])
    expect((await client.genomeFor(cell)).genes).toEqual({ g: 0.25 });
  expect(told).toEqual([
    'cell "typo:s" is not a known cell, so it plays the default genome. Known cells: a:s, b:s.',
  ]);
});

test("a device that has never seen the archive keeps to the tick limit of its spec, or else of its bundle", async () => {
  const shipped = { enabled: false, bundle: { ...bundle, spec: { rules: { max_ticks: 600 } } } };
  const limits = [{}, { spec: SPEC }, { spec: { rules: { max_ticks: 900 } } }].map(
    async (options) => (await createClient({ ...shipped, ...options }).startRun()).maxTicks,
  );
  expect(await Promise.all(limits)).toEqual([600, 600, 900]);
});
