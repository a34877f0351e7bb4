import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { memoryStore } from "../../client/store.ts";
import { deskFor } from "../cli/personactl.ts";
import { scratchDir } from "../processes.ts";
import { archiveAt, useWorker } from "../served.ts";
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

test("the default store's queue follows a restore to another url, and goes to no other archive", async () => {
  vi.stubEnv("XDG_DATA_HOME", scratchDir());
  onTestFinished(() => vi.unstubAllEnvs());
  const { archive, client } = await offlineWith([1, 2], { store: undefined });
  await client.close();
  const [stranger, restored] = [await newArchive(), archiveAt(archive.url, `${archive.name}-restored`)];
  const desk = deskFor(archive);
  await desk.run("backup", "saved");
  await desk.run("restore", "saved", restored.name);
  for (const target of [stranger, restored]) {
    const moved = (await deviceFor(target)).start({ store: undefined });
    await moved.archive();
    await moved.flush();
  }
  expect([await scoresIn(stranger), await scoresIn(restored)]).toEqual([[], [1, 2]]);
});

test("a score that is not finite costs only its own result", async () => {
  const { archive, device, client } = await offlineWith([1, Number.NaN, 2]);
  device.setOnline(true);
  expect(await client.flush()).toBe(0);
  expect([await scoresIn(archive), device.verdicts[1].code]).toEqual([[1, 2], "invalid"]);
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
