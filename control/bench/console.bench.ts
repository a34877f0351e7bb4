// What ten open tabs cost a learner that posts as fast as it can, and how those tabs respond meanwhile.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { serveWorker } from "../cli/server/local-worker.ts";
import { Api } from "../client/api.ts";
import { intervalAround } from "../model/math/intervals.ts";
import { aggregateOf, standardError } from "../model/math/statistics.ts";
import { runLearner, sleeper } from "./learner/sleeper.ts";
import { launchChromium } from "./shared/programs.ts";
import { printTable } from "./shared/table.ts";

const RUNS = 12_000;
const ROUNDS = 6;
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

/** Playwright shows every page. In a real window all tabs but one are hidden, and this tells a page that it is. */
const HIDE = 'Object.defineProperty(document, "hidden", { value: true })';

async function withTabs<T>(count: number, shown: number, work: (pages: Page[]) => Promise<T>): Promise<T> {
  const pages: Page[] = [];
  for (const view of VIEWS.slice(0, count)) {
    const page = await context.newPage();
    if (pages.length >= shown) await page.addInitScript(HIDE);
    await page.goto(`${worker.url}/#/${view}?key=bench`);
    await page.locator(".link.live").waitFor();
    pages.push(page);
  }
  // Until the browser has finished starting them.
  await sleep(count > 0 ? 8000 : 1000);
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
const setups = [
  { name: "none", count: 0, shown: 0 },
  { name: "ten, one in front", count: 10, shown: 1 },
  { name: "ten, all drawing", count: 10, shown: 10 },
].map((setup) => ({ ...setup, rates: [] as number[] }));
for (let round = 0; round < ROUNDS; round++) {
  // The order alternates, so that the archive's growth favours none.
  for (const { count, shown, rates } of round % 2 ? setups.toReversed() : setups)
    rates.push(await withTabs(count, shown, rate));
}
printTable(
  ["tabs", "runs a second", "ratio (95% interval)"],
  setups.map(({ name, count, rates }) => {
    const ratio = aggregateOf(rates.map((each, round) => each / (setups[0]?.rates[round] ?? 1)));
    const { low, high } = intervalAround(ratio.mean, standardError(ratio) ?? 0, ROUNDS - 1);
    return [
      name,
      aggregateOf(rates).mean.toFixed(0),
      count > 0 ? `${ratio.mean.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})` : "",
    ];
  }),
);
console.log();
printTable(
  ["click to frame (ms)", "median", "95th percentile", "longest"],
  await withTabs(10, 10, async (pages) => [
    ["no learner", ...(await clickTimes(pages, sleep(10_000)))],
    ["learner at full speed", ...(await clickTimes(pages, rate()))],
  ]),
);

await browser.close();
await worker.stop();
rmSync(spool, { recursive: true });
