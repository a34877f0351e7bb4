import { expect } from "vitest";
import { playArena } from "../../arena/run.ts";
import { splitCell } from "../../model/cell.ts";
import { browserTest } from "../programs.ts";
import { useWorker } from "../served.ts";
import { useTabs } from "./browsing.ts";

const newArchive = useWorker();
const openTab = useTabs();

browserTest(
  "a learning tab posts what a learner would have, shows the verdict and goes on; the run can be watched again",
  async () => {
    const archive = await newArchive();
    const tab = await openTab(archive, "watch?speed=10000");
    await tab.page.getByLabel("Most ticks").fill("900");
    await tab.click("Start learning");
    const panel = tab.role("region", "This run");
    await tab.shows(/#\d+.*:\w+ · [A-Z].*Playing as.*Last pick.*Survival.*no elite yet.*Counted/s, panel);

    const [result] = await archive.events("result");
    const { survival_s, gold, role, capped } = playArena({
      ...result,
      ...splitCell(result.target_cell),
      max_ticks: 900,
    });
    expect(result).toMatchObject({
      survival_s,
      gold,
      capped,
      finder: "web",
      cell: expect.stringContaining(`${role}:`),
    });
    await expect
      .poll(async () => (await archive.events("result")).length, { timeout: 30_000 })
      .toBeGreaterThan(1);

    await tab.open("Personas");
    await tab.role("link", "Watch", tab.role("table", "Latest runs")).last().click();
    await tab.page.getByLabel("Speed").selectOption("Fastest");
    await tab.shows(
      new RegExp(`A recorded run on seed ${result.seed}.*It ended exactly as recorded`, "s"),
      panel,
    );
  },
);

browserTest("taking over hands the job back and posts nothing, and so does leaving", async () => {
  const archive = await newArchive();
  const tab = await openTab(archive, "watch?mode=learn&max_ticks=60&speed=0");
  const panel = tab.role("region", "This run");
  await tab.shows(/(\w+ *\s+\S+ → \S+\s+){3}Playing as|The same as/, panel);
  await tab.page.keyboard.press("ArrowLeft");
  await tab.shows("Nothing was posted. You took over.", panel);
  await expect.poll(() => archive.events("release")).toHaveLength(1);

  await tab.page.getByLabel("Speed").selectOption("1×");
  // The first cards are free, and the game waits for a person to choose.
  for (let card = 0; card < 2; card++) await tab.page.locator(".offer button").first().click();
  await tab.shows(/Survival\s+3\.00/, panel);
  await tab.page.getByLabel("Speed").selectOption("Paused");
  await expect.poll(() => archive.events("claim"), { timeout: 30_000 }).toHaveLength(2);
  await tab.open("Fleet");
  await expect.poll(() => archive.events("release")).toHaveLength(2);
  expect(await archive.events("result")).toEqual([]);
});

browserTest(
  "an elite is drawn on the canvas, under a panel whose corner and opacity can be set",
  async () => {
    const archive = await newArchive();
    await archive.crown("tank:weak", { kite: 1.5 });
    const tab = await openTab(archive);
    await tab.role("link", "Watch", tab.role("region", "Tank-Weak #0")).first().click();
    const panel = tab.role("region", "This run");
    await tab.shows(/Tank-Weak #0.*kite\s+1 → 1\.5.*The elite's mean\s+100\.0/s, panel);
    const picture = () => tab.page.evaluate("document.querySelector('canvas').toDataURL()");
    await expect.poll(picture).not.toBe(await picture());

    const before = await panel.boundingBox();
    await tab.page.getByLabel("Panel corner").selectOption("bottom right");
    await tab.page.getByLabel("Panel opacity").fill("0.5");
    await expect.poll(() => panel.evaluate((element) => element.style.opacity)).toBe("0.5");
    const after = await panel.boundingBox();
    expect([after.x > before.x + 100, after.y > before.y + 100]).toEqual([true, true]);
    expect(await archive.events("claim")).toEqual([]);
  },
);

browserTest("bad ticks claim nothing, and a run that a new epoch overtakes is not counted", async () => {
  const archive = await newArchive();
  const tab = await openTab(archive, "watch?mode=learn&max_ticks=-5&speed=0");
  await tab.shows("Most ticks must be a whole number");
  expect(await archive.events("claim")).toEqual([]);
  await tab.click("Stop learning");
  await tab.page.getByLabel("Most ticks").fill("60");
  await tab.click("Start learning");
  await tab.shows("Playing as");
  await archive.post("/personas/epoch");
  await tab.page.getByLabel("Speed").selectOption("Fastest");
  await tab.shows(/Not counted\..*epoch/, tab.role("region", "This run"));
});
