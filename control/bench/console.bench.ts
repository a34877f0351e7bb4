// What ten open tabs cost a learner that posts as fast as it can, and how those tabs respond meanwhile.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { serveWorker } from "../cli/local-worker.ts";
import { Api } from "../client/api.ts";
import { aggregateOf, intervalAround, standardError } from "../src/core/statistics.ts";
import { launchChromium } from "./browser.ts";
import { runLearner, sleeper } from "./learner/sleeper.ts";
import { printTable } from "./table.ts";

const RUNS = 15_000;
const PAIRS = 8;
const VIEWS = [
  "personas",
  "personas",
  "personas",
  "personas",
  "fleet",
  "fleet",
  "judge",
  "judge",
  "ledger",
  "ledger",
];

const worker = await serveWorker({ key: "bench" });
const api = new Api(worker.url, "bench");
const spool = mkdtempSync(join(tmpdir(), "persona-control-"));
const browser = await launchChromium();
const context = await browser.newContext();

async function rate(): Promise<number> {
  return RUNS / (await runLearner({ api, game: sleeper(2), runs: RUNS, spool })).seconds;
}

async function withTabs<T>(views: string[], work: (pages: Page[]) => Promise<T>): Promise<T> {
  const pages: Page[] = [];
  for (const view of views) {
    const page = await context.newPage();
    await page.goto(`${worker.url}/#/${view}?key=bench`);
    await page.locator(".link.live").waitFor();
    pages.push(page);
  }
  // Until the browser has finished starting them.
  await sleep(10_000);
  return work(pages).finally(() => Promise.all(pages.map((page) => page.close())));
}

/** From a click on a cell until the frame after it has been drawn. */
const CLICK = `new Promise((resolve) => {
  const cells = document.querySelectorAll("button.cell[aria-pressed=false]");
  const began = performance.now();
  cells[Math.floor(Math.random() * cells.length)].click();
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
})`;

async function clickTimes([page]: Page[], work: Promise<unknown>): Promise<string[]> {
  await page?.bringToFront();
  const times: number[] = [];
  for (const ended = work.then(() => true); !(await Promise.race([ended, sleep(100)])); ) {
    times.push(Number(await page?.evaluate(CLICK)));
  }
  times.sort((a, b) => a - b);
  return [0.5, 0.95, 1].map((share) => (times[Math.ceil(share * times.length) - 1] ?? 0).toFixed(0));
}

await rate();
const rates = { alone: [] as number[], watched: [] as number[] };
for (let pair = 0; pair < PAIRS; pair++) {
  // The order alternates, so that the archive's growth favours neither.
  for (const isWatched of pair % 2 ? [true, false] : [false, true]) {
    rates[isWatched ? "watched" : "alone"].push(await withTabs(isWatched ? VIEWS : [], rate));
  }
}
const ratio = aggregateOf(rates.watched.map((watched, pair) => watched / (rates.alone[pair] ?? 1)));
const { low, high } = intervalAround(ratio.mean, standardError(ratio) ?? 0, PAIRS - 1);
printTable(
  ["runs a second, alone", "with ten tabs", "ratio (95% interval)"],
  [
    [
      ...[rates.alone, rates.watched].map((each) => aggregateOf(each).mean.toFixed(0)),
      `${ratio.mean.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`,
    ],
  ],
);
console.log();
printTable(
  ["click to frame (ms)", "median", "95th percentile", "longest"],
  await withTabs(VIEWS, async (pages) => [
    ["no learner", ...(await clickTimes(pages, sleep(10_000)))],
    ["learner at full speed", ...(await clickTimes(pages, rate()))],
  ]),
);

await browser.close();
await worker.stop();
rmSync(spool, { recursive: true });
