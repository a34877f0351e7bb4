// @module-tag long
import { expect, test } from "vitest";
import { useWorker } from "../served.ts";
import { deskFor, SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();
const HANDS = ["rock", "paper", "scissors"];
const SPEC = {
  versus: {},
  roles: ["bot"],
  skills: ["s"],
  genes: { hand: { type: "choice", options: HANDS, default: "rock" } },
  objective: { kind: "win" },
  rules: { search_seed: 1 },
};

/** It logs each run, and kills the command that started it at the run that the file `stop` names. */
const GAME = `import { createInterface } from "node:readline";
import { appendFileSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
const hands = ${JSON.stringify(HANDS)};
for await (const line of createInterface({ input: process.stdin })) {
  const { job_id, genome, opponent } = JSON.parse(line);
  appendFileSync("runs", ".");
  const [at, pid, signal] = existsSync("stop") ? JSON.parse(readFileSync("stop", "utf8")) : [];
  if (statSync("runs").size === at) process.kill(pid, signal);
  const [own, other] = [genome, opponent.genome].map(({ genes }) => hands.indexOf(genes.hand));
  console.log(JSON.stringify({ job_id, value: [0.5, 1, 0][(3 + own - other) % 3] }));
}`;
const RUNS = 600;

test("a league finds the even mix of rock, paper and scissors, and goes on after Ctrl-C and after a kill", async () => {
  const archive = await newArchive(SPEC);
  const desk = deskFor(archive);
  desk.write("game.mjs", GAME);
  const flags = ["league", "--evaluator", "node game.mjs", "--jobs", 1, "--rounds", 3, "--runs", RUNS];
  // The first stop comes while the second round learns, and the next among its matches.
  for (const [at, signal] of [
    [RUNS + 150, "SIGINT"],
    [2 * RUNS - 60, "SIGKILL"],
  ]) {
    const started = desk.start(...flags);
    desk.write("stop", [at, started.child.pid, signal]);
    expect((await started.ended).code).not.toBe(0);
  }
  const { rounds, mix, ...rest } = await desk.json(...flags);
  expect(rest).toEqual({ ok: true, exit: 0 });
  expect(rounds.map(({ epoch, best_reply }) => [epoch - rounds[0].epoch, best_reply.mean])).toEqual([
    [0, 1],
    [1, 1],
    [2, expect.closeTo(0.5, 0)],
  ]);
  expect(rounds[0]).toMatchObject({ best_reply: { high: 1 }, gain: { mean: 0.5, high: 0.5 } });
  expect(mix.map(({ genome }) => genome.genes.hand).sort()).toEqual(HANDS.toSorted());
  for (const { share } of mix) expect(share).toBeCloseTo(1 / 3, 1);
  expect(desk.read("runs").length).toBeLessThan(3 * RUNS + 60);

  const { epoch, spec } = await archive.get("/personas/spec");
  expect([epoch, spec.versus.opponents]).toEqual([rounds[2].epoch + 1, mix]);
  expect((await archive.get("/personas")).elites).toHaveLength(1);
  const played = desk.read("runs");
  expect(await desk.json(...flags)).toMatchObject({ rounds, mix });
  expect(desk.read("runs")).toBe(played);
});

test("a game of one side, too few runs and a key that cannot start epochs are refused before any run", async () => {
  const [plain, versus] = [await newArchive(SMALL_SPEC), await newArchive(SPEC)];
  const { key } = await versus.post("/keys", { name: "device", scope: "learn" });
  for (const [archive, more, error] of [
    [plain, [], '"versus": {}'],
    [versus, ["--runs", 20], "needs at least"],
    [versus, ["--key", key], "A league starts epochs"],
  ])
    expect(
      await deskFor(archive).json("league", "--evaluator", "false", "--rounds", 1, "--runs", RUNS, ...more),
    ).toMatchObject({
      ok: false,
      error: expect.stringContaining(error),
    });
});
