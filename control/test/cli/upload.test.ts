// @module-tag long
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { beginNight } from "../../cli/offline/beginning.ts";
import { StateFolder } from "../../cli/offline/state-folder.ts";
import { inChunks } from "../../cli/system/chunks.ts";
import { Api } from "../../client/api.ts";
import { fileStore } from "../../client/file-store.ts";
import { ResultQueue } from "../../client/result-queue.ts";
import { failure, KEY, useWorker } from "../served.ts";
import { ageLock, inLocalArchive, nightDesk, runsOf } from "./nights.ts";
import { SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();

const flat = (count, score) => Array(count).fill(score);

/** A desk whose state started from `live`, and then learned `results` and nothing else. `spooled` never got posted. */
async function deskAfter(live, results, spooled = []) {
  const desk = await nightDesk(live);
  mkdirSync(desk.state);
  const api = new Api(live.url, KEY, live.name);
  const { prepare } = await beginNight(new StateFolder({ state: desk.state }, api), api, { dryRun: true });
  await inLocalArchive(desk.state, async (local) => {
    await prepare(new Api(local.url, KEY, local.name));
    for (const batch of inChunks(results, 200)) await local.post("/personas/results", { results: batch });
    const { created_ms } = await local.get("/personas/spec");
    const store = fileStore(join(desk.state, `local-archive/spool/offline-${created_ms}`));
    const queue = new ResultQueue(store, "offline", { onError: expect.unreachable });
    for (const result of spooled) await queue.add(`1-${result.seed}`, result);
  });
  return desk;
}

const gridOf = async (archive) =>
  (await archive.get("/personas")).elites.map(({ cell, genome, samples }) => [cell, genome.genes.g, samples]);

test("only --apply sends, and only the non-audit samples of genomes that beat their live cell, once", async () => {
  const live = await newArchive({ ...SMALL_SPEC, roles: ["a", "b", "c", "d"] });
  await live.crown("a:s", { g: 0.1 }, 50);
  await live.crown("d:s", { g: 0.4 }, 50);
  const labels = {
    parent_id: "00000000000000aa",
    generation: 7,
    build: "1.5",
    worker: "rack",
    gold: 3,
    capped: true,
  };
  const desk = await deskAfter(
    live,
    [
      ...runsOf(0.5, "a:s", flat(4, 60), labels).map((run) => ({ ...run, job_id: `local-${run.seed}` })),
      ...runsOf(0.5, "a:s", [1], { firstSeed: 200, job: "audit" }),
      ...runsOf(0.6, "c:s", flat(4, 70)),
      // It holds b for a moment, and must not be left holding the live b.
      ...runsOf(0.5, "b:s", [90, 90, 90, 90, 0, 0, 0]),
      ...runsOf(0.7, "b:s", flat(3, 80)),
    ],
    runsOf(0.7, "b:s", [80], { firstSeed: 200 }),
  );
  // Meanwhile the live c passes the local one, and the live d falls below the copy of it that was inherited.
  await live.crown("c:s", { g: 0.3 }, 75);
  await live.post("/personas/results", {
    results: [...runsOf(0.4, "d:s", [0, 0]), ...runsOf(0.9, "d:s", flat(4, 40))],
  });

  expect(await desk.upload()).toMatchObject({
    exit: 0,
    dry_run: true,
    samples: 15,
    winners: [
      { cell: "a:s", score_s: 60, live_score_s: 50, samples: 11 },
      { cell: "b:s", score_s: 80, live_score_s: null, samples: 4 },
    ],
  });
  expect(await desk.upload("--as-seeds")).toMatchObject({
    exit: 2,
    error: expect.stringContaining("--apply"),
  });
  expect(desk.posts()).toEqual([]);

  desk.gateway.fault = ({ method }) => method === "POST" && failure(503, "unavailable");
  expect(await desk.upload("--apply")).toMatchObject({
    exit: 3,
    accepted: 0,
    error: expect.stringContaining("15 samples"),
  });
  desk.gateway.fault = () => undefined;
  expect(await desk.upload("--apply")).toMatchObject({ exit: 0, accepted: 15, duplicates: 0 });
  expect(await gridOf(live)).toEqual([
    ["a:s", 0.5, 4],
    ["b:s", 0.7, 4],
    ["c:s", 0.3, 4],
    ["d:s", 0.9, 4],
  ]);
  const uploaded = (await live.events("result")).filter((result) => result.uploaded);
  expect(uploaded).toHaveLength(15);
  expect(uploaded.filter(({ job_id }) => job_id)).toEqual([]);
  expect(uploaded.find(({ cell }) => cell === "a:s")).toMatchObject(labels);

  // The winner of a loses its cell, and beats the new holder only by samples that have been sent.
  await live.post("/personas/results", {
    results: [...runsOf(0.5, "a:s", [0, 0], { firstSeed: 300 }), ...runsOf(0.2, "a:s", flat(4, 55))],
  });
  const posts = desk.posts().length;
  expect(await desk.upload("--apply")).toMatchObject({
    exit: 0,
    accepted: 0,
    winners: [{ cell: "a:s", samples: 0 }],
  });
  writeFileSync(join(desk.state, "local-archive/uploads.json"), '{"format": 1, "sent": [1, ');
  expect(await desk.upload("--apply")).toMatchObject({
    exit: 2,
    error: expect.stringMatching(/Cannot read .*uploads.json/),
  });
  expect(desk.posts()).toHaveLength(posts);
});

test("an upload killed half way and run again leaves the live archive as one clean upload would", async () => {
  const scores = Array.from({ length: 1100 }, (_, run) => 100 - (run % 7) - run / 100);
  const results = [...runsOf(0.5, "a:s", scores), ...runsOf(0.6, "b:s", flat(4, 30))];
  const [live, twin] = [await newArchive(SMALL_SPEC), await newArchive(SMALL_SPEC)];
  for (const archive of [live, twin]) await archive.crown("a:s", { g: 0.1 }, 50);
  const desk = await deskAfter(live, results);

  const killed = desk.start("upload", "--state", desk.state, "--apply");
  desk.gateway.fault = () =>
    desk.posts().length === 2 && killed.child.kill("SIGKILL") ? "silent" : undefined;
  await killed.ended;
  expect(await gridOf(live)).toEqual([["a:s", 0.5, 200]]);

  desk.gateway.fault = () => undefined;
  ageLock(desk.state);
  expect(await desk.upload("--apply")).toMatchObject({
    exit: 0,
    resumes: true,
    accepted: 1104,
    duplicates: 200,
  });

  for (const batch of inChunks(results, 200)) {
    await twin.post("/personas/results", { results: batch.map((result) => ({ ...result, uploaded: true })) });
  }
  const standing = async (archive) => {
    const { elites, candidates, history } = await archive.get("/personas");
    return {
      elites: elites.map(({ updated_ms, ...elite }) => elite),
      candidates,
      history: history.map(({ ts, ...promotion }) => promotion),
      results: (await archive.events("result")).map(({ seed, cell, digest }) => ({ seed, cell, digest })),
    };
  };
  expect(await standing(live)).toEqual(await standing(twin));
});

test("an epoch that begins during an upload stops it, and its winners become seeds of the new spec", async () => {
  const live = await newArchive(SMALL_SPEC);
  const desk = await deskAfter(live, [
    ...runsOf(0.9, "a:s", flat(4, 60)),
    ...runsOf(0.6, "b:s", flat(4, 60)),
  ]);
  const genes = { g: { min: 0, max: 0.5, default: 0 } };
  const spec = { genome_version: 2, roles: ["a"], genes, objective: { min: 0, max: 10 } };
  desk.gateway.fault = async ({ path }) => {
    if (path === "/personas/results") await live.post("/personas/epoch", { spec });
  };
  expect(await desk.upload("--apply")).toMatchObject({
    exit: 5,
    code: "stale_epoch",
    rejected: 8,
    error: expect.stringContaining("--as-seeds"),
  });

  expect(await desk.upload("--as-seeds")).toMatchObject({ exit: 0, seeds_added: 1, dropped_cells: ["b:s"] });
  expect((await live.get("/personas")).candidates).toMatchObject([
    { seed: true, cell: "a:s", genome: { v: 2, genes: { g: 0.5 } }, mean_s: 10 },
  ]);
});
