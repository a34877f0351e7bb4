// @module-tag long
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { takePort } from "../processes.ts";
import { useWorker } from "../served.ts";
import { inLocalArchive, nightDesk } from "./nights.ts";
import { deskFor, fakeGame, SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();

const answers = (url) =>
  fetch(`${url}/health`).then(
    () => true,
    () => false,
  );

test("nights start from the live elites, only read the live archive, and add up while it is down", async () => {
  const live = await newArchive({ ...SMALL_SPEC, rules: { search_seed: 1 } });
  await live.post("/personas/epoch", { builds: ["1"] });
  const run = { epoch: 2, cell: "a:s", genome: { v: 1, genes: { g: 1 } }, finder: "soak", build: "1" };
  await live.post("/personas/results", {
    results: [1, 2, 3, 4].map((seed) => ({ ...run, seed, survival_s: 9 })),
  });
  const [elite] = (await live.get("/personas")).elites;
  const desk = await nightDesk(live);
  const night = (...flags) =>
    desk.json("offline", ...fakeGame("lines", { answer: { role: "b" } }).flags, ...flags);

  const first = await night("--runs", 60, "--build", 1);
  expect(first).toMatchObject({ exit: 0, epoch: 2, posted: 60, started: true, live_reachable: true });
  expect(first.upload).toMatchObject({ against: "live", winners: [{ cell: "b:s", live_score_s: null }] });
  expect(first.state).toContain(join(desk.dir, ".local/share/persona-control/offline", live.name));
  expect(JSON.parse(readFileSync(join(first.state, "local-archive/source.json"), "utf8"))).toMatchObject({
    url: desk.gateway.url,
    archive: live.name,
    created_ms: (await live.get("/personas/spec")).created_ms,
    epoch: 2,
  });

  await live.post("/personas/epoch/accept", { builds: ["2"] });
  expect(await night("--runs", 5, "--build", 2)).toMatchObject({ exit: 0, posted: 5, started: false });

  desk.gateway.fault = () => "down";
  const { code, output } = await desk.run(
    "offline",
    ...fakeGame("lines", { answer: { role: "b" } }).flags,
    "--runs",
    5,
    "--build",
    2,
  );
  expect(code).toBe(0);
  expect(output).toMatch(/Cannot reach .* Going on with the local archive.*when this state started.*b:s/s);
  expect(await night("--fresh")).toMatchObject({ exit: 3, code: "unavailable" });

  expect(new Set(desk.gateway.requests.map(({ method, path }) => `${method} ${path}`))).toEqual(
    new Set(["GET /personas", "GET /personas/spec", "GET /personas/judges"]),
  );
  await inLocalArchive(first.state, async (local) => {
    expect(await local.events("result")).toHaveLength(70);
    const { genome_hash, name, score_s } = elite;
    expect((await local.get("/personas")).elites[0]).toMatchObject({
      genome_hash,
      name,
      score_s,
      samples: 4,
    });
  });
});

test("a state of an older epoch or an earlier archive is refused, and --fresh sets its winners aside until they are seeds", async () => {
  const live = await newArchive({ ...SMALL_SPEC, rules: { search_seed: 1 } });
  const desk = await nightDesk(live);
  const { winners } = (await desk.offline("--runs", 80)).upload;
  await live.post("/personas/epoch");

  const refusal = {
    exit: 5,
    code: "stale_epoch",
    error: expect.stringMatching(/upload --as-seeds --state.*offline --fresh --state/),
  };
  expect(await desk.offline("--runs", 1)).toMatchObject(refusal);
  expect(await desk.upload("--apply")).toMatchObject(refusal);
  const namesake = await newArchive(SMALL_SPEC);
  expect(await desk.offline("--archive", namesake.name)).toMatchObject({ exit: 5, code: "conflict" });

  const { set_aside, ...fresh } = await desk.offline("--fresh", "--runs", 1);
  expect(fresh).toMatchObject({ exit: 0, epoch: 2, started: true, upload: { winners: [] } });
  const saved = await desk.json("upload", "--state", set_aside, "--as-seeds");
  expect(saved).toMatchObject({ exit: 0, seeds_added: winners.length });
  const seeds = (await live.get("/personas")).candidates.map(({ cell, genome_hash }) => ({
    cell,
    genome_hash,
  }));
  expect(seeds.length).toBeGreaterThan(0);
  expect(winners).toEqual(expect.arrayContaining(seeds.map((seed) => expect.objectContaining(seed))));

  expect(await desk.offline("--state", set_aside, "--fresh", "--runs", 1)).toMatchObject({
    exit: 0,
    set_aside: null,
  });

  await desk.run("archives", "delete", live.name, "--yes");
  await live.post("/archives", { name: live.name, spec: SMALL_SPEC });
  expect(await desk.offline("--runs", 1)).toMatchObject({
    exit: 5,
    error: expect.stringMatching(/another archive.*--as-seeds/),
  });
});

test("one run holds a state; after kill -9 the next takes its folder and port, and Ctrl-C loses no run", async () => {
  const desk = await nightDesk(await newArchive(SMALL_SPEC));
  const { port, close } = await takePort();
  expect(await desk.offline("--port", port)).toMatchObject({
    exit: 2,
    error: expect.stringContaining("already answers"),
  });
  await close();
  const begin = async () => {
    const game = fakeGame("lines", { sleepMs: 200 });
    const night = desk.start(
      "offline",
      "--state",
      desk.state,
      "--port",
      port,
      "--jobs",
      1,
      "--json",
      ...game.flags,
    );
    await game.until("finish", 2);
    return { game, night };
  };

  const first = await begin();
  expect(await desk.upload()).toMatchObject({ exit: 1, error: expect.stringMatching(/in use.*--state/) });
  first.night.child.kill("SIGKILL");
  await expect.poll(() => answers(`http://127.0.0.1:${port}`), { timeout: 30_000 }).toBe(false);

  const { game, night } = await begin();
  night.signalGroup("SIGINT");
  expect((await night.ended).code).toBe(130);
  const runs = game.entries("finish").length;
  expect(JSON.parse(night.stdout())).toMatchObject({
    started: false,
    runs,
    waiting: 0,
    upload: { against: "live" },
  });
  expect(await answers(`http://127.0.0.1:${port}`)).toBe(false);
});

test.for([
  [["offline", "--children", 3], 2, "--picker classic"],
  [["offline", "--fresh", "--dry-run"], 2, "--dry-run"],
  [["upload"], 5, "Run `personactl offline --state"],
])("%j is refused before a state folder is made", async ([args, exit, cause]) => {
  const desk = deskFor(await newArchive(SMALL_SPEC));
  expect(await desk.json(...args, "--state", "state")).toMatchObject({
    exit,
    error: expect.stringContaining(cause),
  });
  expect(existsSync(join(desk.dir, "state"))).toBe(false);
});
