import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Game } from "../../cli/evaluator/game.ts";
import { type CheckedOutcome, playInSlots } from "../../cli/evaluator/slots.ts";
import { LeasedJobs } from "../../cli/learner/leased-jobs.ts";
import { Ending } from "../../cli/terminal/ending.ts";
import type { Api } from "../../client/api.ts";
import { type Assignment, type PostedResult, resultOf } from "../../client/assignment.ts";
import { sum } from "../../model/math/vector.ts";
import { BatchAnswer } from "../../protocol/results.ts";
import { SpecAnswer } from "../../protocol/spec.ts";
import { printTable } from "../shared/table.ts";
import { ORIGIN, runLearner, sleeper } from "./sleeper.ts";

const SLOTS = 8;
const RUNS = 1200;
const ROUND = 60;

export async function measureSlots(newArchive: () => Promise<Api>, dir: string): Promise<void> {
  const methods: Record<string, (api: Api, game: Game) => Promise<unknown>> = {
    "`evolve`": (api, game) => runLearner({ api, game, runs: RUNS, spool: dir }),
    "`evolve --picker classic`": (api, game) =>
      runLearner({ api, game, runs: RUNS, spool: dir, classic: { children: 12, seeds: 5 } }),
    [`rounds of ${ROUND}, each waiting for its last run`]: playInRounds,
  };
  const rows = [];
  for (const [name, play] of Object.entries(methods)) {
    const api = await newArchive();
    const diary = join(dir, `${api.archive}.diary`);
    await play(api, sleeper(SLOTS, diary));
    rows.push([name, ...busyShares(diary).map((share) => `${(100 * share).toFixed(1)}%`)]);
  }
  printTable(["learner", "busy until the last run starts", "until it ends"], rows);
}

/** By the evaluators' own clocks, so that every moment spent in the learner or in a pipe counts as idle. */
function busyShares(diary: string): number[] {
  const runs = readFileSync(diary, "utf8")
    .trim()
    .split("\n")
    .map((line) => {
      const [start = 0, end = 0] = line.split(" ").map(Number);
      return { start, end };
    });
  const starts = runs.map(({ start }) => start);
  const first = Math.min(...starts);
  return [Math.max(...starts), Math.max(...runs.map(({ end }) => end))].map(
    (last) => sum(runs.map(({ start, end }) => Math.min(end, last) - start)) / (SLOTS * (last - first)),
  );
}

/** The baseline: the same slots and evaluators, with a barrier after each round. */
async function playInRounds(api: Api, game: Game): Promise<void> {
  const source = new LeasedJobs(api, ORIGIN, await api.get("/personas/spec", SpecAnswer));
  const results: PostedResult[] = [];
  let ready: Assignment[] = [];
  let rounds = RUNS / ROUND;
  let atBarrier: (() => void)[] = [];
  const take = async (): Promise<Assignment[]> => {
    if (ready.length > 0 || rounds < 0) return ready.splice(0, 1);
    if (atBarrier.length < SLOTS - 1) await new Promise<void>((pass) => atBarrier.push(pass));
    else {
      await api.post("/personas/results", { results: results.splice(0) }, BatchAnswer);
      ready = --rounds < 0 ? [] : await source.fetch(ROUND, ROUND);
      for (const pass of atBarrier) pass();
      atBarrier = [];
    }
    return take();
  };
  const finished = (job: Assignment, outcome: CheckedOutcome): void => {
    results.push(resultOf(job, outcome, ORIGIN));
  };
  await playInSlots(game, { take, finished, failed() {}, unplayed() {} }, new Ending(), console.error);
  await source.close();
}
