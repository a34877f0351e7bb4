import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { deskFor } from "../cli/personactl.ts";
import { studio } from "../cli/studio.ts";
import { browserTest } from "../programs.ts";
import { useWorker } from "../served.ts";
import { learn, newPage, openTab, SEEDED, tabOf } from "./browsing.ts";

const newArchive = useWorker();
const MARKUP = '</script><!--<img src=x onerror="document.title=1">';

async function crash(archive) {
  const [{ job_id }] = (await archive.post("/personas/jobs/claim", { worker: "w" })).jobs;
  await archive.post("/personas/jobs/release", { worker: "w", job_ids: [job_id], error: MARKUP });
}

/** Opens a file, which may ask for nothing else. */
async function openFile(desk, name) {
  const { href } = pathToFileURL(join(desk.dir, name));
  const page = await newPage({ viewport: { width: 390, height: 800 } }, (address) => address === href);
  await page.goto(href);
  const tab = tabOf(page);
  expect(await tab.axeFaults()).toEqual([]);
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  return tab;
}

browserTest("a report is one file with the findings, the grid, the curve and the bots", async () => {
  const archive = await newArchive(SEEDED);
  const desk = deskFor(archive);
  expect(await desk.json("report")).toMatchObject({ exit: 2, error: expect.stringContaining("no elites") });
  await learn(archive, 1200);
  await crash(archive);
  await desk.run("report", "--out", "bots.html");
  const tab = await openFile(desk, "bots.html");
  await tab.shows(`1 job failed: ${MARKUP}`);
  await tab.shows(/Tank-Weak #\d+/, tab.role("table", "Each bot"));
  expect(await tab.page.locator("main").innerText()).not.toContain("kite");
  const grid = await tab.role("table", "Roles by skills").boundingBox();
  expect(grid.width).toBeLessThanOrEqual((await tab.role("group", "Roles by skills").boundingBox()).width);
  await tab.cell("tank:weak").click();
  await tab.shows("kite", tab.role("table", "Genes"));
  expect(await tab.page.locator("button.cell").count()).toBe(12);
  expect(await tab.page.locator("canvas").count()).toBe(1);

  await desk.run("pin", "tank:weak");
  expect((await archive.post("/personas/epoch")).warnings[0]).toContain("The pin for tank:weak ended");
  expect(await desk.json("report")).toMatchObject({ exit: 2, error: expect.stringContaining("--epoch 1") });
  await desk.run("report", "--epoch", "1", "--out", "bots.html");
  await tab.page.reload();
  await tab.shows(/Epoch 1 has ended.*Tank-Weak #\d+/s);
  expect(await tab.page.locator("main").innerText()).not.toMatch(/No crash|Learning curve/);
});

browserTest("a patch report is one file too", async () => {
  const { desk, builds } = await studio(newArchive);
  // It crashes on one seed only, since each crash starts the game again.
  const patch = `power.archer /= 2;
    writeFileSync("seeds", seed + " ", { flag: "a" });
    if (readFileSync("seeds", "utf8").startsWith(seed + " ")) throw new Error(${JSON.stringify(MARKUP)})`;
  await desk.run("balance", ...builds(patch));
  const tab = await openFile(desk, "out.html");
  await tab.shows(/Archer-S #0\s.*worse.*Knight-S #0\s.*same/s, tab.role("table", "Each bot"));
  await tab.shows(MARKUP);
});

browserTest(
  "the console shows findings as text, excludes an exploit, and sets an earlier epoch beside this one",
  async () => {
    const archive = await newArchive(SEEDED);
    await learn(archive, 300);
    await crash(archive);
    await archive.crown("tank:strong", { kite: 0.5 }, 80_000);
    const tab = await openTab(archive);
    await tab.shows(MARKUP);
    await tab.page.getByText("Possible exploit").click();
    await tab.ask(/^Exclude the genome/, { Reason: "wall glitch" });
    await expect.poll(() => tab.page.getByText("Possible exploit").count(), { timeout: 30_000 }).toBe(0);

    await archive.post("/personas/epoch", { note: "a nerf" });
    await tab.open("Epochs");
    await tab.shows(/Epoch 1 beside epoch 2.*tank:strong.*empty.*Epoch 1 as it ended.*a nerf/s);
    expect(await tab.axeFaults()).toEqual([]);
  },
);
