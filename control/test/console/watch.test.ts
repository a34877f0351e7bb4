import { expect } from "vitest";
import { playArena } from "../../arena/run.ts";
import { splitCell } from "../../model/cell.ts";
import { browserTest } from "../programs.ts";
import { useWorker } from "../served.ts";
import { learn, openTab, SEEDED } from "./browsing.ts";

const newArchive = useWorker();
const limitedTo = (max_ticks) => newArchive({ rules: { ...SEEDED.rules, max_ticks } });

browserTest(
  "a learning tab plays its learners' tick limit, shows the verdict and goes on; the run can be watched again",
  async () => {
    const archive = await newArchive(SEEDED);
    await archive.post("/personas/jobs/claim", { worker: "first", only: "limit", max_ticks: 200 });
    const tab = await openTab(archive, "watch?speed=10000");
    await tab.click("Start learning");
    const panel = tab.role("region", "This run");
    await tab.shows(
      /(#\d+|default bot).*:\w+ · [A-Z].*Playing as.*Last pick.*Survival.*no elite yet.*Counted/s,
      panel,
    );

    const [result] = await archive.events("result");
    const { survival_s, gold, role } = playArena({
      ...result,
      ...splitCell(result.target_cell),
      max_ticks: 200,
    });
    expect(result).toMatchObject({
      survival_s,
      gold,
      capped: true,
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
  const archive = await limitedTo(60);
  const tab = await openTab(archive, "watch?mode=learn&speed=0");
  const panel = tab.role("region", "This run");
  await tab.shows(/(\w+ *\s+\S+ → \S+\s+){3}Playing as|The same as/, panel);
  // Until the game has the focus, the keys are the page's.
  for (const key of ["ArrowDown", "s"]) await tab.page.keyboard.press(key);
  expect(await panel.innerText()).not.toContain("took over");
  await tab.page.locator("canvas").click();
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
  await tab.shows("Learning has stopped, since you left Watch");
  await expect.poll(() => archive.events("release")).toHaveLength(2);
  expect(await archive.events("result")).toEqual([]);
  await tab.page.goBack();
  await tab.shows("Playing as");
  expect(await tab.role("log", "Notices").innerText()).not.toContain("Learning has stopped");
});

browserTest(
  "an elite is drawn on the canvas, above its panel, and a new seed ends at the epoch's tick limit",
  async () => {
    const archive = await limitedTo(60);
    await archive.crown("tank:weak", { kite: 1.5 });
    const tab = await openTab(archive);
    await tab.role("link", "Watch", tab.role("region", "Tank-Weak #0")).first().click();
    const panel = tab.role("region", "This run");
    await tab.shows(/Tank-Weak #0.*kite\s+1 → 1\.5.*The elite, verified\s+too few audits/s, panel);
    const audit = { epoch: 1, cell: "tank:weak", finder: "soak", job: "audit" };
    const audits = [
      [{ kite: 1.5 }, 39],
      [{ kite: 1.5 }, 41],
      [{}, 20],
    ];
    await archive.post("/personas/results", {
      results: audits.map(([genes, value]) => ({ ...audit, genome: { v: 1, genes }, seed: value, value })),
    });
    await tab.shows(/The elite, verified\s+40\.0/, panel);
    const picture = () => tab.page.evaluate("document.querySelector('canvas').toDataURL()");
    await expect.poll(picture).not.toBe(await picture());

    const game = await tab.page.locator("canvas").boundingBox();
    expect((await panel.boundingBox()).y).toBeGreaterThanOrEqual(game.y + game.height - 1);
    await tab.page.getByLabel("Speed").selectOption("Fastest");
    await tab.click("On another seed");
    await tab.shows(/A new run.*Survival\s+3\.00.s.*The run is over/s, panel);
    expect(await archive.events("claim")).toEqual([]);

    await tab.open("Personas");
    const marked = tab.role("table", "Latest runs").locator("tr", { hasText: "audit of the default bot" });
    await tab.role("link", "Watch", marked).click();
    await tab.role("heading", "The default bot", panel).waitFor();
  },
);

browserTest("a run that a new epoch overtakes is not counted", async () => {
  const archive = await limitedTo(60);
  const tab = await openTab(archive, "watch?mode=learn&speed=0");
  await tab.shows("Playing as");
  await archive.post("/personas/epoch");
  await tab.page.getByLabel("Speed").selectOption("Fastest");
  await tab.shows(/Not counted\..*epoch/, tab.role("region", "This run"));
});

browserTest("an elite's Watch plays one of its own runs, and ends at that score", async () => {
  const archive = await newArchive();
  const order = { genome: { v: 1, genes: {}, weapon_pref: {} }, role: "tank", skill: "weak", max_ticks: 600 };
  const results = [1, 2, 3, 4].map((seed) => ({
    ...playArena({ ...order, seed }),
    ...order,
    seed,
    epoch: 1,
    cell: "tank:weak",
    finder: "soak",
  }));
  await archive.post("/personas/results", { results });
  const tab = await openTab(archive);
  await tab.role("link", "Watch", tab.role("region", "Tank-Weak #0")).first().click();
  await tab.page.getByLabel("Speed").selectOption("Fastest");
  await tab.shows(/A recorded run on seed 4.*It ended exactly as recorded/s);

  // A pruned epoch's genomes are left only in the ledger.
  await tab.page.route("**/personas/genomes/**", (route) => route.fulfill({ status: 404 }));
  await tab.open("Ledger");
  await tab.role("link", "Watch", tab.role("table", "Events")).last().click();
  await tab.shows("A recorded run on seed 1");
});

browserTest("another game gets no Watch, and no arena runs even with the arena's spec", async () => {
  const twin = await newArchive(SEEDED);
  await learn(twin, 50);
  const tab = await openTab(twin, "watch?mode=learn&speed=10000");
  await tab.shows("This tab will not learn here");
  expect((await twin.events("claim")).filter(({ worker }) => worker !== "w")).toEqual([]);

  const other = await newArchive({ roles: ["tank"], genes: { kite: { min: 0, max: 9, default: 1 } } });
  await tab.page.goto(`${other.url}/#/epochs?archive=${other.name}`);
  await tab.shows("What epoch 1 accepts");
  await expect.poll(() => tab.role("link", "Watch").count()).toBe(0);
});

browserTest(
  "a reload hands the job back, and a result that an outage held up is sent after Stop",
  async () => {
    const archive = await limitedTo(60);
    const tab = await openTab(archive, "watch?mode=learn&speed=0");
    await tab.shows("Playing as");
    await tab.page.reload();
    await expect.poll(() => archive.events("release"), { timeout: 30_000 }).toHaveLength(1);

    await tab.shows("Playing as");
    await tab.page.route("**/personas/results*", (route) => route.abort());
    await tab.page.getByLabel("Speed").selectOption("Fastest");
    await tab.shows("Queued, until the Worker answers");
    await tab.click("Stop learning");
    await tab.open("Fleet");
    await tab.page.reload();
    await tab.page.unrouteAll();
    await tab.shows(/Sent \d+ results? that had been waiting/);
    expect((await archive.events("result")).length).toBeGreaterThan(0);
  },
);
