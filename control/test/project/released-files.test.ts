import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createClient, fileStore } from "../../client/node.ts";
import { deskFor, fakeGame } from "../cli/personactl.ts";
import { RELEASE, serveStored, unpack } from "../fixtures.ts";
import { archiveAt, KEY } from "../served.ts";

let worker;
beforeAll(async () => {
  worker = await serveStored(RELEASE);
});
afterAll(() => worker.stop());

function releasedDesk() {
  const night = archiveAt(worker.url, "night");
  const desk = deskFor(night);
  unpack("user-files", desk.dir);
  return { night, desk };
}

test("a released offline folder uploads its winners, and goes on learning", async () => {
  const { desk } = releasedDesk();
  const upload = await desk.json("upload", "--state", "offline", "--apply");
  expect(upload).toMatchObject({ exit: 0, accepted: 10, duplicates: 0, promotions: 2 });
  expect(upload.winners.map(({ name }) => name)).toEqual(["A-S #1", "B-S #1"]);
  const more = await desk.json("offline", "--state", "offline", "--runs", 20, ...fakeGame("lines").flags);
  expect(more).toMatchObject({ exit: 0, started: false, posted: 20 });
});

test("a released learner's spool is posted whole", async () => {
  const { desk } = releasedDesk();
  const summary = await desk.json("evolve", "--spool", "spool", "--runs", 1, ...fakeGame("lines").flags);
  expect(summary).toMatchObject({ exit: 0, posted: 10, duplicates: 0, rejected: 0 });
  expect(readdirSync(join(desk.dir, summary.spool))).toEqual([]);
});

test("a released device's cache plays offline, and its queue is posted", async () => {
  const { desk } = releasedDesk();
  const options = { key: KEY, archive: "night", store: fileStore(join(desk.dir, "device")) };
  const cached = JSON.parse(desk.read("device/night.device.json")).archive;
  const offline = createClient({ ...options, url: `${worker.url}/nowhere`, onError() {} });
  expect(await offline.archive()).toMatchObject(cached);
  await offline.close();

  const verdicts = [];
  await createClient({
    ...options,
    url: worker.url,
    onVerdict: ({ status }) => verdicts.push(status),
  }).close();
  expect(verdicts).toEqual(["accepted", "accepted", "accepted"]);
});

test("a released export is benchmarked, and a released bundle is played", async () => {
  const { desk } = releasedDesk();
  const report = await desk.json(
    "benchmark",
    "--archive-file",
    "export.json",
    "--n",
    2,
    ...fakeGame("lines").flags,
  );
  expect([report.exit, report.elites.map(({ cell }) => cell)]).toEqual([0, ["a:s", "b:s"]]);
  const bundle = JSON.parse(desk.read("bundle.json"));
  expect(await createClient({ enabled: false, bundle }).genomeFor("b:s")).toEqual(bundle.bots[1].genome);
});
