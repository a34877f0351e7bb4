// Questions on the fleet, with real commands and a real Worker. It prints the tables of docs/benchmarks.md, or those that are named.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, promisify } from "node:util";
import { serveWorker } from "../cli/server/local-worker.ts";
import { packagePath } from "../cli/system/package-path.ts";
import { shellWord } from "../cli/system/shell.ts";
import { Api } from "../client/api.ts";
import { median } from "../model/math/vector.ts";
import { answer } from "../protocol/fields.ts";
import type { Elites } from "../questions/question.ts";
import { DUELS, duellists, findsAll } from "./questions/duels.ts";
import { KINDS } from "./questions/games.ts";
import { gapOf, KNOB_SPECS, truthOf } from "./questions/knob-games.ts";
import { madeUpElites } from "./questions/simulation.ts";
import { printTable, shareOf } from "./shared/table.ts";
import { serveTapped } from "./shared/tapped-worker.ts";

const key = "bench";
const dir = mkdtempSync(join(tmpdir(), "fleet-bench-"));
const PROGRAM = packagePath("dist/bin/personactl.js");
const TWELVE_BOTS = madeUpElites(KINDS.normal.objective, 4, 3);
const PATCH = "balance --fleet --build b --set k0=2";

const game = (sleepMs: number): string[] => [
  "--evaluator",
  [process.execPath, packagePath("dist/bench/fleet-game.bench.js"), `${sleepMs}`].map(shellWord).join(" "),
];
const placeOf = (url: string) => ({
  cwd: dir,
  env: { ...process.env, XDG_DATA_HOME: dir, CONTROL_URL: url, CONTROL_KEY: key },
});

async function run(url: string, words: string, ...more: string[]) {
  const args = [PROGRAM, ...words.split(" "), ...more, "--json"];
  return JSON.parse((await promisify(execFile)(process.execPath, args, placeOf(url))).stdout);
}

function fileOf(bots: Elites): string {
  writeFileSync(join(dir, "bots.json"), JSON.stringify(bots));
  return "--archive-file bots.json --out out";
}

/** The learners are waiting before `work` begins, as a fleet's would be. */
async function withLearners<Value>(
  url: string,
  count: number,
  flags: string[],
  work: () => Promise<Value>,
): Promise<Value> {
  const learners = Array.from({ length: count }, (_, n) => {
    const args = [
      PROGRAM,
      "evolve",
      "--only-questions",
      "--build",
      "b",
      "--worker",
      `w${n}`,
      "--spool",
      `spool${n}`,
      ...flags,
    ];
    return spawn(process.execPath, args, { ...placeOf(url), stdio: ["ignore", "ignore", "pipe"] });
  });
  await Promise.all(learners.map(({ stderr }) => once(stderr.resume(), "data")));
  await sleep(1000);
  return work().finally(() =>
    Promise.all(learners.map((learner) => learner.kill() && once(learner, "close"))),
  );
}

async function speed(): Promise<void> {
  const { url, stop } = await serveWorker({ key });
  const rows = [];
  for (const [sleepMs, runs] of [
    [250, 1200],
    [50, 3000],
  ] as const) {
    const seconds: number[] = [];
    for (const learners of [1, 8])
      await withLearners(url, learners, [...game(sleepMs), "--jobs", "1"], async () => {
        const began = performance.now();
        await run(url, `${PATCH} --runs ${runs} ${fileOf(TWELVE_BOTS)}`);
        seconds.push((performance.now() - began) / 1000);
      });
    const [one = 0, eight = 0] = seconds;
    rows.push([
      `${sleepMs} ms`,
      runs,
      `${one.toFixed(0)} s`,
      `${eight.toFixed(0)} s`,
      (one / eight).toFixed(1),
    ]);
  }
  printTable(["a run sleeps", "runs", "one learner", "eight", "times as fast"], rows);
  await stop();
}

async function cost(): Promise<void> {
  const [runs, flags] = [3000, [...game(250), "--jobs", "8"]];
  const used = { requests: 0, read: 0, written: 0, bytes: 0 };
  const { url, stop } = await serveTapped({ key }, (report) => {
    if (report.moment === "request") used.requests++;
    if (report.moment === "after")
      Object.assign(used, {
        read: used.read + report.read,
        written: used.written + report.written,
        bytes: report.bytes,
      });
    return undefined;
  });
  const rowOf = async (name: string, work: () => Promise<unknown>): Promise<string[]> => {
    // The first time takes up the room that an archive needs whatever its runs.
    await work();
    const before = Object.values(used);
    await work();
    const each = Object.values(used).map((total, at) => (total - (before[at] ?? 0)) / runs);
    return [name, ...each.map((figure) => figure.toFixed(figure < 2 ? 2 : figure < 50 ? 1 : 0))];
  };
  await new Api(url, key).post("/personas/epoch", { spec: TWELVE_BOTS.spec }, answer({}));
  printTable(
    ["a run of", "requests", "rows read", "rows written", "bytes kept"],
    [
      await rowOf("learning", () => run(url, `evolve --runs ${runs}`, ...flags)),
      await withLearners(url, 1, flags, () =>
        rowOf("a patch report", () => run(url, `${PATCH} --runs ${runs} --out out`)),
      ),
    ],
  );
  await stop();
}

/** The games of bench:tune and bench:matchups, on other luck. */
async function answers(): Promise<void> {
  const { url, stop } = await serveWorker({ key });
  const askEach = async (words: string, games: number[]) => {
    const reports = [];
    for (const number of games) {
      const asked = `${words} --max-ticks ${number}`;
      const [fleet, here] = await Promise.all([
        run(url, `${asked} --fleet --build b`),
        run(url, `${asked} --jobs 1`, ...game(0)),
      ]);
      const { date, evaluator, question_id } = fleet;
      reports.push({
        number,
        report: fleet,
        isSame: isDeepStrictEqual({ evaluator, ...fleet }, { ...here, date, evaluator, question_id }),
      });
    }
    return { reports, same: `${reports.filter(({ isSame }) => isSame).length} of ${games.length}` };
  };
  const games = Array.from({ length: 30 }, (_, n) => 1000 + n);
  writeFileSync(join(dir, "knobs.json"), JSON.stringify(KNOB_SPECS));
  await withLearners(url, 2, [...game(0), "--jobs", "1"], async () => {
    const tuned = await askEach(
      `tune --even --knobs knobs.json --runs 4000 ${fileOf(madeUpElites(KINDS.normal.objective, 4))}`,
      games,
    );
    const gap = median(
      tuned.reports.map(({ number, report }) => gapOf(truthOf("smooth", number)(report.patch))),
    );
    const met = await askEach(
      `matchups --runs 6000 ${fileOf(duellists(DUELS.wins.objective))}`,
      games.slice(0, 20),
    );
    printTable(
      ["question", "the same report as locally", "its figure"],
      [
        ["`tune --even`", tuned.same, `a median gap of ${(100 * gap).toFixed(1)}%`],
        [
          "`matchups`",
          met.same,
          `all three facts in ${shareOf(met.reports.map(({ report }) => findsAll(report)))}`,
        ],
      ],
    );
  });
  await stop();
}

const named = process.argv.slice(2);
for (const [name, print] of Object.entries({ speed, cost, answers }))
  if (named.length === 0 || named.includes(name)) await print();
rmSync(dir, { recursive: true, force: true });
