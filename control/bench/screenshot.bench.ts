// Takes the manual's pictures. It types the manual's own commands on the two starters, so each picture is of a real report.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import sharp from "sharp";
import { serveWorker } from "../cli/server/local-worker.ts";
import { packagePath } from "../cli/system/package-path.ts";
import { launchChromium } from "./shared/programs.ts";

const card = (place: number): string => `.card >> nth=${place}`;
/** For each starter's page, the pages that ask a question of it, and the last part of the report that their picture shows. */
const PICTURES = {
  "own-game": {
    results: card(2),
    balance: card(1),
    gate: card(0),
    worth: "tbody tr >> nth=7",
    tune: card(2),
  },
  versus: { matchups: card(1) },
};
const GATE_FAILED = 7;
const WIDTH = 1120;
const KEY = "picture";

const blocksOf = (name: string): string[] =>
  readFileSync(packagePath(`docs/${name}.md`), "utf8").match(/(?<=```sh\n).*?(?=```)/gs) ?? [];

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: WIDTH, height: 600 } });

/** Keeps the page from its top to the end of `last`. A palette makes the file about a third as large. */
async function takePicture(name: string, last: string): Promise<void> {
  const box = await page.locator(last).boundingBox();
  if (!box) throw new Error(`The page of ${name} does not show ${last}.`);
  const clip = { x: 0, y: 0, width: WIDTH, height: box.y + box.height + 4 };
  const picture = await page.screenshot({ fullPage: true, clip });
  await sharp(picture)
    .png({ palette: true, dither: 0 })
    .toFile(packagePath(`docs/${name}.png`));
}

for (const [starter, questions] of Object.entries(PICTURES)) {
  const worker = await serveWorker({ key: KEY });
  const cwd = mkdtempSync(join(tmpdir(), "persona-control-"));
  const CLI = packagePath("dist/bin/personactl.js");
  const env = { PATH: process.env.PATH, HOME: cwd, CONTROL_URL: worker.url, CONTROL_KEY: KEY, CLI };
  const type = (commands: string): Promise<void> =>
    new Promise((resolve, reject) => {
      const script = commands.replace("npx personactl serve", "").replaceAll("npx personactl", 'node "$CLI"');
      execFile("sh", ["-ec", script], { cwd, env }, (error) =>
        error && error.code !== GATE_FAILED ? reject(error) : resolve(),
      );
    });

  await type(blocksOf(starter).slice(0, 2).join(""));
  const game = readFileSync(join(cwd, "evaluator.py"), "utf8");
  writeFileSync(join(cwd, "patched.py"), game.replace('"potion_heal": 20', '"potion_heal": 5'));
  for (const [name, last] of Object.entries(questions)) {
    const [commands = ""] = blocksOf(name);
    await type(commands);
    await page.goto(pathToFileURL(join(cwd, `${commands.match(/(?<=--out )\w+/g)?.at(-1)}.html`)).href);
    await takePicture(name, last);
  }
  if (starter === "own-game") {
    await page.goto(`${worker.url}/#key=${KEY}`);
    await page.locator(".link.live").waitFor();
    await page.getByRole("table", { name: "Lineage" }).waitFor();
    await takePicture("console", card(1));
  }
  await worker.stop();
  rmSync(cwd, { recursive: true });
}
await browser.close();
