// Takes the README's picture of the console, after the arena's bots have really learned.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GAME_DEFAULTS, gameOf } from "../cli/evaluator/game.ts";
import { serveWorker } from "../cli/server/local-worker.ts";
import { packagePath } from "../cli/system/package-path.ts";
import { Api } from "../client/api.ts";
import { runLearner } from "./learner/sleeper.ts";
import { launchChromium } from "./shared/programs.ts";

const RUNS = 8000;

const worker = await serveWorker({ key: "picture" });
const spool = mkdtempSync(join(tmpdir(), "persona-control-"));
await runLearner({ api: new Api(worker.url, "picture"), game: gameOf(GAME_DEFAULTS), runs: RUNS, spool });

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
await page.goto(`${worker.url}/#key=picture`);
await page.locator(".link.live").waitFor();
await page.getByRole("table", { name: "Lineage" }).waitFor();
await page.screenshot({ path: packagePath("docs/console.png") });

await browser.close();
await worker.stop();
rmSync(spool, { recursive: true });
