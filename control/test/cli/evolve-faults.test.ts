// @module-tag long
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { archiveAt, failure, gatewayTo, KEY, onResults, useWorker } from "../served.ts";
import { deskFor, fakeGame, KINDS, SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();
const postedIds = async (archive) => (await archive.events("result")).map((result) => result.job_id).sort();
const finishedIds = (game) =>
  game
    .entries("finish")
    .map((entry) => entry.job_id)
    .sort();

test.for(KINDS)(
  "an evaluator of %s that crashes, hangs or answers badly is shown, and learning goes on",
  async (kind) => {
    const archive = await newArchive(SMALL_SPEC);
    const atRun = {
      2: "crash",
      5: "hang",
      8: "nan",
      11: { error: "no save" },
      14: { role: "z" },
      17: { survival_s: -1 },
    };
    const game = fakeGame(kind, { atRun, helper: true });
    const { code, output } = await deskFor(archive).run(
      "evolve",
      ...game.flags,
      "--jobs",
      1,
      "--runs",
      16,
      "--timeout",
      2,
      "--batch",
      2,
    );
    expect(code).toBe(0);
    for (const cause of [
      /code 3 before it answered.*\n.*\n(.*\n)* {2}\| playing/,
      /no answer in 2 s/,
      /must be a finite number/,
      /no save/,
      /role must be one of a, b/,
      /between 0 and 86400/,
    ]) {
      expect(output).toMatch(cause);
    }
    expect(output).not.toContain("\x1b[2J");
    expect([await postedIds(archive), game.alive()]).toEqual([finishedIds(game), []]);
    expect(finishedIds(game)).toHaveLength(16);
    expect((await archive.events("release")).map(({ error }) => error)).toContainEqual(
      expect.stringContaining("no save"),
    );
  },
);

test.for(KINDS)("killing an evaluator of %s loses no run and doubles none", async (kind) => {
  const archive = await newArchive(SMALL_SPEC);
  const game = fakeGame(kind, { atRun: { 6: "hang" } });
  const learner = deskFor(archive).start("evolve", ...game.flags, "--jobs", 1, "--runs", 12);
  await game.until("start", 6);
  process.kill(game.entries("start")[5].pid, "SIGKILL");
  expect((await learner.ended).code).toBe(0);
  expect(await postedIds(archive)).toEqual(finishedIds(game));
  expect(finishedIds(game)).toHaveLength(12);
});

test("an evaluator that exits after each answer has not failed", async () => {
  const game = fakeGame("lines", { once: true });
  expect(
    await deskFor(await newArchive(SMALL_SPEC)).json("evolve", ...game.flags, "--runs", 6),
  ).toMatchObject({ posted: 6, failed: 0 });
});

test.for(["no-such-game", "no-such-game {in} {out}"])(
  "%s ends the learner, with what the shell said",
  async (command) => {
    expect(await deskFor(await newArchive(SMALL_SPEC)).json("evolve", "--evaluator", command)).toMatchObject({
      exit: 6,
      code: "evaluator_failed",
      error: expect.stringMatching(/code 127.*no-such-game.*not found/s),
      runs: 0,
    });
  },
);

test.for([
  ["SIGKILL", "lines"],
  ["SIGKILL", "files"],
  ["SIGHUP", "files"],
  ["SIGINT", "lines"],
])("%s leaves no process of a hung evaluator of %s, even one under `timeout`", async ([signal, kind]) => {
  const game = fakeGame(kind, { atRun: { all: "hang" }, helper: true });
  const learner = deskFor(await newArchive(SMALL_SPEC)).start(
    "evolve",
    "--jobs",
    2,
    "--evaluator",
    `timeout 600 ${game.command}; true`,
  );
  await game.until("start", 2);
  expect(game.alive()).toHaveLength(4);
  const again = setInterval(() => learner.child.kill(signal), 200);
  await learner.ended.finally(() => clearInterval(again));
  await expect.poll(game.alive, { timeout: 10_000 }).toEqual([]);
});

test("killing the server for a while loses no run and doubles none", async () => {
  const desk = deskFor(undefined, { CONTROL_KEY: KEY });
  const first = desk.start("serve", "--port", 0);
  const [url, port] = await first.printed(/http:\/\/[\d.]+:(\d+)/);
  const game = fakeGame("lines", { sleepMs: 20 });
  const learner = desk.start("evolve", ...game.flags, "--jobs", 2, "--runs", 80);
  await game.until("finish", 10);
  first.signalGroup("SIGKILL");
  await learner.printed(/results wait in/);
  desk.start("serve", "--port", port);
  expect((await learner.ended).code).toBe(0);
  expect(await postedIds(archiveAt(url, "main"))).toEqual(finishedIds(game));
  expect(finishedIds(game)).toHaveLength(80);
});

test.for(KINDS)("after kill -9, the next learner posts what one of %s had finished, once", async (kind) => {
  const archive = await newArchive(SMALL_SPEC);
  const gateway = await gatewayTo(archive.url);
  // Some batches are stored without the learner hearing of it, and the rest never arrive.
  let posts = 0;
  gateway.fault = ({ path }) => (path === "/personas/results" ? (++posts < 2 ? "lost" : "down") : undefined);
  const desk = deskFor({ ...archive, url: gateway.url });
  const game = fakeGame(kind, { sleepMs: 40, atRun: { 11: "hang" } });
  const learner = desk.start("evolve", ...game.flags, "--jobs", 1, "--spool", "spool");
  await game.until("start", 11);
  const spooled = () =>
    readdirSync(join(desk.dir, "spool"), { recursive: true }).filter((name) => name.endsWith(".json"));
  await expect.poll(spooled).toHaveLength(10);
  learner.signalGroup("SIGKILL");
  await learner.ended;

  const { code, output } = await desk.run(
    "evolve",
    ...game.flags,
    "--runs",
    3,
    "--spool",
    "spool",
    "--url",
    archive.url,
  );
  expect([code, output]).toEqual([
    0,
    expect.stringContaining("Posted 10 results that an earlier learner left"),
  ]);
  expect([await postedIds(archive), spooled()]).toEqual([finishedIds(game), []]);
});

test("a learner that ends while the Worker is down says where its results wait", async () => {
  const archive = await newArchive(SMALL_SPEC);
  const gateway = await gatewayTo(archive.url);
  gateway.fault = onResults(() => "down");
  const desk = deskFor({ ...archive, url: gateway.url });
  const flags = ["evolve", ...fakeGame("lines").flags, "--picker", "classic", "--wait", 0, "--runs"];
  expect(await desk.json(...flags, 7)).toMatchObject({
    exit: 3,
    waiting: 7,
    error: expect.stringContaining(desk.dir),
  });

  // They belong to that archive, and not to whichever has its name.
  await fetch(`${archive.url}/archives/${archive.name}?key=${KEY}`, { method: "DELETE" });
  await archive.post("/archives", { name: archive.name, spec: SMALL_SPEC });
  expect(await desk.run(...flags, 1, "--url", archive.url)).toEqual({
    code: 0,
    output: expect.stringMatching(/holds 7 results of another archive.*Posted 1\./s),
  });
});

test("results that wait on disk follow their archive through a restore, and take no later job's id", async () => {
  const archive = await newArchive(SMALL_SPEC);
  const gateway = await gatewayTo(archive.url);
  gateway.fault = onResults(() => "down");
  const desk = deskFor(archive);
  const flags = ["evolve", ...fakeGame("lines").flags, "--jobs", 1, "--wait", 0, "--runs"];
  await desk.run("backup", "saved");
  expect(await desk.json(...flags, 3, "--url", gateway.url)).toMatchObject({ waiting: 3 });

  // A copy beside the original leaves them to the original.
  await desk.run("restore", "saved", `${archive.name}-copy`);
  expect(await desk.json(...flags, 1, "--archive", `${archive.name}-copy`)).toMatchObject({ posted: 1 });

  await desk.run("archives", "delete", archive.name, "--yes");
  await desk.run("restore", "saved", archive.name);
  expect(await desk.json(...flags, 3)).toMatchObject({ exit: 0, posted: 6, duplicates: 0 });
});

/** A learner of `runs` runs, whose posts meet whatever `onPost` gives. */
async function learnerWith(onPost, runs, ...flags) {
  const archive = await newArchive(SMALL_SPEC);
  const gateway = await gatewayTo(archive.url);
  gateway.fault = (request) => (request.path === "/personas/results" ? onPost(request) : undefined);
  const desk = deskFor({ ...archive, url: gateway.url });
  desk.write("a-file", "");
  const summary = desk.json("evolve", ...fakeGame("lines").flags, "--jobs", 1, "--runs", runs, ...flags);
  return { archive, desk, summary };
}

test("results that a second learner posts are counted by the first", async () => {
  let fault = "down";
  const { archive, desk, summary } = await learnerWith(() => fault, 5, "--spool", ".");
  const spooled = () => readdirSync(desk.dir, { recursive: true }).filter((name) => name.endsWith(".json"));
  await expect.poll(spooled, { timeout: 60_000 }).toHaveLength(5);
  await desk.run("evolve", ...fakeGame("lines").flags, "--runs", 1, "--spool", ".", "--url", archive.url);
  fault = undefined;
  expect(await summary).toMatchObject({ exit: 0, runs: 5, posted: 0, duplicates: 5, waiting: 0 });
  expect(await postedIds(archive)).toHaveLength(6);
});

test("results that neither the Worker nor the disk took are called lost", async () => {
  const { summary } = await learnerWith(() => "down", 3, "--spool", "a-file", "--wait", 0);
  expect(await summary).toMatchObject({ exit: 3, lost: 3, error: expect.stringMatching(/and are lost\.$/) });
});

test("a rejected result that the disk refuses holds back no other", async () => {
  let first;
  const refuseFirst = ({ body }) => {
    first ??= JSON.parse(body).results[0].job_id;
    return body.includes(`"${first}"`) ? failure(413, "too_large") : undefined;
  };
  const { summary } = await learnerWith(refuseFirst, 4, "--spool", "a-file", "--wait", 20);
  expect(await summary).toMatchObject({ exit: 0, posted: 3, rejected: 1 });
});

test("a key that is refused after an outage is named as the cause", async () => {
  let posts = 0;
  const { summary } = await learnerWith(
    () => (++posts === 1 ? { status: 502 } : failure(401, "unauthorized")),
    1,
  );
  expect(await summary).toMatchObject({ exit: 4, code: "unauthorized", waiting: 1 });
});
