import { createHash } from "node:crypto";
import { readFileSync, renameSync, truncateSync } from "node:fs";
import { describe, expect } from "vitest";
import { godotTest as test } from "../programs.ts";
import { failure, useWorker } from "../served.ts";
import { gameOn, newGame, onResults } from "./game.ts";

const newArchive = useWorker();

const FLUSH = `  yield(Personas.flush(), "completed")`;
const outcomesOf = (scores) => JSON.stringify(scores.map((survival_s) => ({ survival_s })));
const fates = (verdicts) => verdicts.map(({ result, code, status }) => [result?.survival_s, code ?? status]);

/** A game that was killed with results of these scores in its queue. */
async function withWaiting(scores, settings) {
  const setup = await gameOn(await newArchive(), settings);
  setup.gateway.fault = onResults(() => "down");
  const playing = setup.game.start(`
    report("given", yield(play_runs(${outcomesOf(scores)}), "completed"))
    yield(until_told("never"), "completed")`);
  await playing.waitsAt("never");
  const { given } = await playing.kill();
  setup.gateway.fault = () => undefined;
  setup.gateway.requests.length = 0;
  return { ...setup, given };
}

describe("a waiting result", () => {
  test("survives kill -9, and is reported under its own run at the next start", async () => {
    const { archive, game, given } = await withWaiting([1, 2, 3]);
    const { verdicts } = await game.play(`  yield(until_verdicts(3), "completed")`);
    expect(given.map(({ status }) => status)).toEqual(["queued", "queued", "queued"]);
    expect(verdicts).toMatchObject(given.map(({ run_id }) => ({ run_id, status: "accepted" })));
    expect(new Set(verdicts.map(({ result }) => result.worker)).size).toBe(1);
    expect(await archive.events("result")).toHaveLength(3);
    expect(game.stored(".queue.")).toEqual([]);
  });

  test("is on disk when finish returns", async () => {
    const { game } = await gameOn(await newArchive());
    const playing = game.start(`
      yield(Personas.start_run(), "completed").finish({"survival_s": 8})
      print("WAITING never")
      OS.delay_msec(600000)`);
    await playing.waitsAt("never");
    await playing.kill();
    const records = game.stored(".queue.").map((path) => JSON.parse(readFileSync(path, "utf8")));
    expect(records).toMatchObject([{ format: 1, result: { survival_s: 8 } }]);
  });

  test("is sent if a kill left its draft whole, and reported if the draft is torn", async () => {
    const { game } = await withWaiting([1, 2, 3]);
    const [torn, whole] = game.stored(".queue.");
    truncateSync(torn, 40);
    for (const path of [torn, whole]) renameSync(path, `${path}.draft`);
    expect(fates((await game.play(FLUSH)).verdicts)).toEqual([
      [undefined, "unreadable"],
      [2, "accepted"],
      [3, "accepted"],
    ]);
  });

  test("counts once when its answer is lost", async () => {
    const { archive, game, gateway, sent } = await gameOn(await newArchive());
    gateway.fault = onResults(() => (sent("/personas/results").length === 1 ? "lost" : undefined));
    const { verdicts } = await game.play(`
      yield(play_runs(${outcomesOf([1])}), "completed")
      yield(until_verdicts(1), "completed")`);
    expect(verdicts).toMatchObject([{ status: "accepted", answer: { duplicate: true } }]);
    expect(await archive.events("result")).toHaveLength(1);
  });

  test("never lends its verdict to a later run", async () => {
    const { game, gateway } = await withWaiting([1, 2]);
    gateway.fault = onResults(({ body }) => (body.includes('"survival_s":3') ? undefined : "down"));
    const { given, verdicts } = await game.play(`
      report("given", yield(play_runs(${outcomesOf([3])}), "completed"))`);
    expect(fates(verdicts)).toEqual([1, 2, 3].map((score) => [score, "accepted"]));
    expect(given).toEqual([verdicts[2]]);
  });

  test("is still sent when the folder cannot be written", async () => {
    const { game, gateway } = await gameOn(await newArchive(), { folder: "res://" });
    game.write(createHash("sha256").update(gateway.url).digest("hex").slice(0, 16), "a file in its place");
    const { verdicts, troubles } = await game.play(`  yield(play_runs(${outcomesOf([1])}), "completed")`);
    expect(fates(verdicts)).toEqual([[1, "accepted"]]);
    expect(troubles).toContainEqual({ code: "storage", message: expect.stringContaining("memory only") });
  });

  test("outlasts a refused key, a proxy's page and another server's JSON", async () => {
    const { game, gateway } = await withWaiting([1]);
    const faults = [
      failure(401, "unauthorized"),
      { status: 200, body: "<html>Sign in to the café's Wi-Fi</html>" },
      { status: 400, body: "<html>Bad request</html>" },
      { status: 302, headers: { Location: "/login" } },
      { status: 200, body: '{"ok":true,"results":[]}' },
      { status: 200, body: '{"ok":true,"results":[7]}' },
      { status: 200, body: "" },
    ];
    gateway.fault = () => faults.shift();
    const { verdicts, troubles } = await game.play(`
      while yield(Personas.flush(), "completed") > 0:
        pass`);
    expect(faults).toEqual([]);
    expect(fates(verdicts)).toEqual([[1, "accepted"]]);
    expect(troubles).toMatchObject([{ code: "unauthorized" }]);
  });

  test("is not sent again until Retry-After has passed, even on demand", async () => {
    const { game, gateway } = await withWaiting([1]);
    gateway.fault = () => failure(429, "rate_limited", { "Retry-After": "3600" });
    const { left, source } = await game.play(`
      yield(Personas.flush(), "completed")
      report("source", yield(Personas.start_run(), "completed").source)
      report("left", yield(Personas.flush(), "completed"))`);
    expect({ left, source }).toEqual({ left: 1, source: "local" });
    expect(gateway.requests).toHaveLength(1);
  });

  test("waits twice as long after each failure, up to a minute", async () => {
    const { waits } = await newGame({ enabled: false }).play(`
      var outbox = load("res://addons/persona_control/outbox.gd")
      var waits = []
      for failures in [1, 2, 3, 5000]:
        waits += [outbox.backoff_ms(failures, 0), outbox.backoff_ms(failures, 1)]
      report("waits", waits)`);
    expect(waits).toEqual([250, 500, 500, 1000, 1000, 2000, 30_000, 60_000]);
  });

  test("is sent again unasked after Retry-After", async () => {
    const { game, gateway } = await withWaiting([1]);
    const faults = [failure(503, "unavailable", { "Retry-After": "0.1" })];
    gateway.fault = () => faults.shift();
    const { verdicts } = await game.play(`  yield(until_verdicts(1), "completed")`);
    expect(fates(verdicts)).toEqual([[1, "accepted"]]);
    expect(gateway.requests).toHaveLength(2);
  });
});

describe("a dropped result", () => {
  test("is the oldest beyond 50, and the rest go in batches that fit a socket's buffer", async () => {
    const { game, gateway, sent } = await gameOn(await newArchive());
    gateway.fault = onResults(() => "down");
    const scores = [...Array(52).keys()];
    const playing = game.start(`
      yield(play_runs(${outcomesOf(scores)}), "completed")
      yield(until_told("online"), "completed")
      yield(Personas.flush(), "completed")`);
    await playing.waitsAt("online");
    gateway.fault = () => undefined;
    playing.go("online");
    const { verdicts, output } = await playing.reports();
    expect(fates(verdicts)).toEqual(scores.map((score) => [score, score < 2 ? "queue_full" : "accepted"]));
    expect(output).toMatch(/WARNING.*dropped a result/);
    expect(Math.max(...sent("/personas/results").map(({ body }) => body.length))).toBeLessThan(16_000);
  });

  test("is the oldest beyond queue_limit", async () => {
    const { game } = await withWaiting([1, 2, 3], { queue_limit: 1 });
    expect(fates((await game.play(FLUSH)).verdicts)).toEqual([[3, "accepted"]]);
  });

  test("is reported when its epoch has ended", async () => {
    const { archive, game } = await withWaiting([1]);
    await archive.post("/personas/epoch");
    const { verdicts } = await game.play(`  yield(play_runs(${outcomesOf([2])}), "completed")`);
    expect(fates(verdicts)).toEqual([
      [1, "stale_epoch"],
      [2, "accepted"],
    ]);
  });

  test("does not take the rest of a refused batch with it", async () => {
    const { game, gateway } = await withWaiting([1, 2, 3]);
    gateway.fault = ({ body }) =>
      body.includes('"survival_s":2') ? { status: 413, body: "<html>" } : undefined;
    expect(fates((await game.play(FLUSH)).verdicts)).toEqual([
      [1, "accepted"],
      [2, "too_large"],
      [3, "accepted"],
    ]);
  });

  test("is one that crashes the Worker three times while others pass", async () => {
    const { game, gateway } = await withWaiting([1]);
    gateway.fault = ({ body }) => (body.includes('"survival_s":1') ? failure(500, "internal") : undefined);
    const { verdicts, left } = await game.play(`
      for _each in 5:
        report("left", yield(Personas.flush(), "completed"))
      yield(play_runs(${outcomesOf([2, 3, 4])}), "completed")
      yield(until_verdicts(4), "completed")`);
    expect(left).toBe(1);
    expect(fates(verdicts).sort()).toEqual([
      [1, "internal"],
      ...[2, 3, 4].map((score) => [score, "accepted"]),
    ]);
  });
});
