import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { memoryStore } from "../../client/store.ts";
import { failure, useWorker } from "../served.ts";
import { deviceFor, play } from "./devices.ts";

const newArchive = useWorker();
const scoresIn = async (archive) => (await archive.events("result")).map((result) => result.survival_s);

/** A device that has seen the archive, and has since played `scores` offline. */
async function offlineWith(scores, options) {
  const archive = await newArchive();
  const device = await deviceFor(archive);
  const client = device.start(options);
  await client.archive();
  device.setOnline(false);
  const runs = [];
  for (const score of scores) runs.push((await play(client, score)).run);
  return { archive, device, client, runs };
}

test("results outlive a restart, and each verdict goes to the run that earned it", async () => {
  const { archive, device, client, runs } = await offlineWith([1, 2, 3]);
  await client.close();
  const restarted = device.start();
  const latest = await restarted.startRun();
  expect([restarted.queued, device.verdicts]).toEqual([3, []]);

  device.setOnline(true);
  expect(await latest.finish({ survival_s: 4 })).toMatchObject({
    runId: latest.id,
    result: { survival_s: 4 },
    answer: { genome_hash: latest.genomeHash },
  });
  expect(device.verdicts.map(({ runId, answer }) => [runId, answer.genome_hash])).toEqual(
    [...runs, latest].map((run) => [run.id, run.genomeHash]),
  );
  expect([await scoresIn(archive), readdirSync(device.dir)]).toEqual([
    [1, 2, 3, 4],
    [`${archive.name}.device.json`],
  ]);
});

test("it retries by itself, and a result whose answer was lost counts once", async () => {
  const archive = await newArchive();
  const device = await deviceFor(archive);
  const run = await device.start().startRun();
  device.gateway.fault = () => "lost";
  expect(await run.finish({ survival_s: 8 })).toEqual({ runId: run.id, status: "queued" });
  device.setOnline(true);
  await expect
    .poll(() => device.verdicts, { timeout: 20_000 })
    .toMatchObject([{ answer: { duplicate: true } }]);
  expect(await scoresIn(archive)).toEqual([8]);
});

test("after Retry-After nothing is sent, not even for a new run", async () => {
  const { device, client } = await offlineWith([]);
  device.gateway.fault = () => failure(503, "unavailable", { "Retry-After": "600" });
  await play(client, 1);
  const sent = device.gateway.requests.length;
  expect([(await play(client, 2)).verdict.status, await client.flush()]).toEqual(["queued", 2]);
  expect(device.gateway.requests).toHaveLength(sent);
});

test.for([
  [undefined, 50],
  [3, 3],
])("with a limit of %s, the oldest beyond %i leave with a report", async ([queueLimit, kept]) => {
  const scores = Array.from({ length: kept + 2 }, (_, n) => n);
  const { archive, device, client, runs } = await offlineWith(scores, { queueLimit });
  expect(device.verdicts).toMatchObject(
    [0, 1].map((n) => ({ runId: runs[n].id, code: "queue_full", result: { survival_s: n } })),
  );
  device.setOnline(true);
  await client.flush();
  expect(await scoresIn(archive)).toEqual(scores.slice(2));
});

test("the queue keeps its order when the clock is set back between starts", async () => {
  const { archive, device, client } = await offlineWith([1]);
  await client.close();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 3600_000 });
  onTestFinished(() => vi.useRealTimers());
  const second = device.start();
  await play(second, 2);
  await second.close();
  device.setOnline(true);
  await device.start().flush();
  expect(await scoresIn(archive)).toEqual([1, 2]);
});

test("results that can never be accepted leave with a report, and hold back none", async () => {
  const { archive, device, client } = await offlineWith([1, -5, Number.NaN, 2, 3]);
  writeFileSync(join(device.dir, readdirSync(device.dir).sort()[4]), '{"format": 1, "resu');
  device.setOnline(true);
  expect(await client.flush()).toBe(0);
  expect(await scoresIn(archive)).toEqual([1, 3]);
  const drops = device.verdicts.filter(({ status }) => status === "dropped");
  expect(drops.map(({ code }) => code)).toEqual(["unreadable", "invalid", "invalid"]);
  expect(drops[1].reason).toContain("between 0 and 86400");

  const run = await client.startRun();
  await archive.post("/personas/epoch");
  expect(await run.finish({ survival_s: 9 })).toMatchObject({ status: "dropped", code: "stale_epoch" });
});

test.for([
  [413, "too_large"],
  [500, "internal"],
])("a result that makes any batch fail with %i is found and dropped", async ([status, code]) => {
  const { archive, device, client } = await offlineWith([666, 1, 2, 3]);
  device.gateway.fault = ({ body }) =>
    body.includes('"survival_s":666') ? failure(status, code) : undefined;
  for (const score of [4, 5, 6]) await play(client, score);
  expect(await client.flush()).toBe(0);
  expect(await scoresIn(archive)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(device.verdicts.filter((verdict) => verdict.code)).toMatchObject([
    { code, result: { survival_s: 666 } },
  ]);
});

test.for([
  [500, "internal"],
  [401, "unauthorized"],
  [404, "not_found"],
])("a Worker that answers everything with %i costs no result", async ([status, code]) => {
  const { archive, device, client } = await offlineWith([1, 2]);
  device.gateway.fault = () => failure(status, code);
  for (let tries = 0; tries < 10; tries++) expect(await client.flush()).toBe(2);
  device.setOnline(true);
  await client.flush();
  expect((await scoresIn(archive)).sort()).toEqual([1, 2]);
});

test("a full disk and a callback that throws stop nothing", async () => {
  const store = { ...memoryStore(), set: () => Promise.reject(new Error("no space left")) };
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const { archive, device, client } = await offlineWith([1, 2], { store, onVerdict: () => null.oops });
  device.setOnline(true);
  await client.flush();
  expect([await scoresIn(archive), logged.mock.calls.length]).toEqual([[1, 2], 2]);
  expect(device.errors.map(String)).toContainEqual(expect.stringContaining("memory only: no space left"));
});

test("a queue and a cache of format 1 open", async () => {
  const archive = await newArchive();
  const device = await deviceFor(archive);
  const { spec } = await archive.get("/personas/spec");
  const result = {
    epoch: 1,
    cell: "tank:weak",
    genome: { v: 1 },
    seed: 7,
    survival_s: 31,
    finder: "web",
    job_id: "local-1",
  };
  const cache = { epoch: 1, spec, elites: [], candidates: [], pinned: null };
  writeFileSync(
    join(device.dir, `${archive.name}.queue.01798000000000000.abc.json`),
    JSON.stringify({ format: 1, result }),
  );
  writeFileSync(
    join(device.dir, `${archive.name}.device.json`),
    JSON.stringify({ format: 1, worker: "tv", archive: cache }),
  );
  device.setOnline(false);
  const client = device.start();
  await play(client, 32);
  device.setOnline(true);
  await client.flush();
  expect(await archive.events("result")).toMatchObject([
    { survival_s: 31 },
    { survival_s: 32, worker: "tv" },
  ]);
  expect(device.verdicts[0].runId).toBe("abc");
});
