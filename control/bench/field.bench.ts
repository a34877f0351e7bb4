// Whether the intervals of a game of two sides hold, and how even `tune --even --field` leaves the starter. It prints the tables of docs/benchmarks.md, or the one that is named.
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { readArchiveFile } from "../cli/files/elites.ts";
import { serveWorker } from "../cli/server/local-worker.ts";
import { knobsText } from "../model/knobs.ts";
import { sum } from "../model/math/vector.ts";
import type { Knobs } from "../protocol/knobs.ts";
import type { Bot } from "../questions/question.ts";
import { isChanged } from "../questions/statistics/effect.ts";
import type { TuneReport } from "../questions/tune/report.ts";
import { type Circle, chanceOf, circleElites, circleGame } from "./questions/field-game.ts";
import { simulateBalance } from "./questions/simulation.ts";
import { printTable, shareOf } from "./shared/table.ts";

const REPORTS = 300;
const TODAY: Circle = [0.95, 0.9, 0.9];
const PATCHES: Record<string, Circle> = { none: TODAY, "turns the circle round": [0.1, 0.2, 0.1] };

function intervals(): void {
  const rows = [true, false].flatMap((field) =>
    Object.entries(PATCHES).map(([name, patched]) => {
      const elites = { ...circleElites(), field };
      const moved = (own: string, others: string[]): number =>
        sum(others.map((other) => chanceOf(patched, own, other) - chanceOf(TODAY, own, other))) /
        others.length;
      const reports = Array.from({ length: REPORTS }, (_, n) => {
        const game = circleGame(
          elites,
          ({ build }) => (build === "after" ? patched : TODAY),
          ({ build }) => `${n} ${build}`,
        );
        // Each report has other seeds, as each bot of an archive does.
        const shift = 1200 * n;
        return simulateBalance(elites, { mostRuns: 1200 }, (trial) =>
          game({ ...trial, seed: trial.seed + shift }),
        );
      });
      const covers = ({ low, high }: { low: number | null; high: number | null }, truth: number): boolean =>
        (low ?? 1) <= truth && truth <= (high ?? -1);
      const metBy = (cell: string): string[] =>
        elites.spec.roles.filter((role) => !field || role !== cell[0]);
      const pairs = reports.flatMap(({ matchups = [] }) => matchups);
      return [
        field ? "the field" : "three opponents of the epoch",
        name,
        shareOf(
          reports.flatMap(({ cells }) => cells.map((bot) => covers(bot, moved(bot.cell, metBy(bot.cell))))),
        ),
        field ? shareOf(pairs.map((pair) => covers(pair, moved(pair.a, [pair.b])))) : "",
        patched === TODAY
          ? shareOf(
              reports.map(({ overall, cells, defaults, matchups = [] }) =>
                [overall, ...cells, ...defaults, ...matchups].some(isChanged),
              ),
            )
          : "",
      ];
    }),
  );
  printTable(
    ["bots meet", "patch", "a bot's interval covers", "a matchup's", "reports with a false verdict"],
    rows,
  );
}

const ARCHIVES = 10;
const PLAIN_GAMES = 10_000;

/** How each bot does against the next, with no part of personactl between it and the game. */
function plainCircle(dir: string, bots: Bot[], knobs: Knobs): number[] {
  const jobs = bots.flatMap(({ genome }, at) =>
    Array.from({ length: PLAIN_GAMES }, (_, n) =>
      JSON.stringify({
        genome,
        opponent: bots[(at + 1) % bots.length],
        seat: n % 2,
        seed: at * PLAIN_GAMES + n,
        knobs,
      }),
    ),
  );
  const input = jobs.join("\n");
  const answers = execFileSync(process.execPath, ["evaluator.mjs"], {
    cwd: dir,
    input,
    encoding: "utf8",
    maxBuffer: 1e8,
  });
  const values = answers
    .trim()
    .split("\n")
    .map((line): number => JSON.parse(line).value);
  return bots.map(() => sum(values.splice(0, PLAIN_GAMES)) / PLAIN_GAMES);
}

async function starter(): Promise<void> {
  const [dir, worker] = [mkdtempSync(join(tmpdir(), "field-")), await serveWorker({ key: "bench" })];
  const percents = (shares: number[]): string => shares.map((share) => (100 * share).toFixed(1)).join(", ");
  const records = (circle: number[]): number[] =>
    circle.map((wins, at) => (wins + 1 - (circle.at(at - 1) ?? 0)) / 2);
  const rows: string[][] = [];
  try {
    for (let n = 0; n < ARCHIVES; n++) {
      const env = { ...process.env, CONTROL_URL: worker.url, CONTROL_KEY: "bench", CONTROL_ARCHIVE: `a${n}` };
      const run = (...words: string[]): Promise<{ stdout: string }> =>
        promisify(execFile)(process.execPath, [resolve("dist/bin/personactl.js"), ...words], {
          cwd: dir,
          env,
        });
      const evaluator = ["--evaluator", "node evaluator.mjs"];
      if (n === 0) await run("init", "--versus", "--engine", "node");
      await run("spec", "apply", "spec.json");
      await run("evolve", "--runs", "1500", ...evaluator);
      await run("export", "--out", `a${n}.json`);
      await run("tune", "--even", "--field", "--knobs", "knobs.json", "--out", "tune", ...evaluator);
      const { patch, goals }: TuneReport = JSON.parse(readFileSync(join(dir, "tune.json"), "utf8"));
      const { elites } = readArchiveFile(join(dir, `a${n}.json`));
      const bots = ["knights", "militia", "ogres"].flatMap((role) =>
        elites.filter(({ cell }) => cell.startsWith(role)),
      );
      const [before, after] = [plainCircle(dir, bots, {}), plainCircle(dir, bots, patch)];
      rows.push([
        ...[before, records(before), records(after)].map(percents),
        knobsText(patch),
        goals[0]?.status ?? "",
      ]);
      console.error(rows.at(-1)?.join(" | "));
    }
  } finally {
    await worker.stop();
    rmSync(dir, { recursive: true, force: true });
  }
  printTable(["each beats the next", "records today", "records with the patch", "patch", "status"], rows);
}

for (const [name, table] of Object.entries({ intervals, starter }))
  if ((process.argv[2] ?? name) === name) await table();
