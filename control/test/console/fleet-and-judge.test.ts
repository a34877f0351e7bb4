import { expect } from "vitest";
import { deskFor } from "../cli/personactl.ts";
import { browserTest } from "../programs.ts";
import { useWorker } from "../served.ts";
import { learn, openTab, SEEDED } from "./browsing.ts";

const newArchive = useWorker();

browserTest(
  "a challenger is approved, a judge that is rolled back to is champion since then, and only the champion's guess is drawn",
  async () => {
    const archive = await newArchive({
      rules: { approve_judges: true, calibrate_every: 1e6, search_seed: 1 },
    });
    await learn(archive, 400);
    await archive.post("/personas/calibrate");
    await learn(archive, 150);
    const tab = await openTab(archive, "judge", { timezoneId: "UTC" });
    await tab.click("Calibrate now");
    await tab.shows(
      /Awaits approval.*Tested on\s+1\d\d.*Share of its step taken/s,
      tab.role("region", "Challenger: judge 2"),
    );
    await tab.shows("The champion has no guess yet");

    await tab.click("Approve");
    await tab.role("heading", "Champion: judge 2").waitFor();
    await tab.shows(/^kite/, tab.role("figure").first());
    const rolledBackMs = Date.now();
    expect(await tab.ask("Roll back to judge 1")).toBe(`Crown judge 1 of ${archive.name} again?`);
    await tab.role("heading", "Champion: judge 1").waitFor();
    const { crowned_ms } = (await archive.get("/personas/judges")).judges.find(({ id }) => id === 1);
    expect(crowned_ms).toBeGreaterThanOrEqual(rolledBackMs);
    await tab.shows(`champion since ${new Date(crowned_ms).toISOString().slice(11, 19)}`);
    expect(await archive.events("approval")).toEqual([{ judge_id: 2 }]);
    expect(await archive.events("judge_rollback")).toEqual([{ judge_id: 1 }]);
    await tab.open("Ledger");
    await tab.page.getByLabel("Text").fill("judge");
    await tab.shows(/Went back to judge 1.*Judge 2 became the champion.*Approved judge 2/s);
  },
);

browserTest(
  "the fleet follows the archive and calls no untested worker honest, and the ledger filters, pauses and pages",
  async () => {
    const archive = await newArchive(SEEDED);
    const tab = await openTab(archive, "fleet");
    await learn(archive, 100, { worker: "alpha" });
    await archive.post("/personas/jobs/claim", { worker: "beta", count: 3 });
    await tab.shows(/Jobs leased\s+3.*Runs to calibrate on\s+100.*alpha\s+100.*beta\s+0\s+–\s+3 jobs/s);
    await tab.shows("Too few runs to test", tab.role("table", "Results by worker"));
    await tab.shows(/is 0% full.*days? left/s, tab.role("region", "Storage"));

    await tab.open("Ledger");
    const events = tab.role("table", "Events");
    await tab.page.getByLabel("Kind").selectOption("claim");
    await tab.shows(/beta leased 3 jobs.*alpha leased 50 jobs/s, events);
    await tab.page.getByLabel("Text").fill("BETA");
    await expect.poll(() => events.locator("tbody tr").count()).toBe(1);
    await tab.open("Pause");
    await archive.post("/personas/jobs/claim", { worker: "beta", count: 7 });
    await tab.open("Follow");
    await tab.shows("beta leased 7 jobs", events);

    await tab.open("Ledger");
    await tab.shows("by alpha", events);
    for (let page = 0; page < 3; page++) {
      const oldest = await events.locator("tbody tr:last-child td").first().innerText();
      await tab.open("Older");
      await tab.shows(new RegExp(`^${oldest - 1}\\b`), events.locator("tbody"));
    }
    await tab.shows(`Created the archive ${archive.name}`, events);
    await tab.page.getByLabel("Kind").selectOption("claim");
    await tab.shows(/Latest events.*beta leased 7 jobs/s);
  },
);

browserTest("a worker and a build are excluded, one is undone, and the doctor finds nothing", async () => {
  const archive = await newArchive(SEEDED);
  await learn(archive, 50, { worker: "<b>bad" });
  const tab = await openTab(archive, "fleet");
  expect(await tab.ask("Exclude <b>bad", { Reason: "<i>skewed" })).toBe(
    `Exclude the worker <b>bad from ${archive.name}?`,
  );
  await tab.shows(/worker <b>bad\s+active\s+50.*<i>skewed/s, tab.role("table", "Exclusions"));
  await tab.shows(/<b>bad\s+All runs excluded/, tab.role("table", "Results by worker"));
  expect((await deskFor(archive).run("workers")).output).toMatch(/<b>bad.*all excluded/);

  await tab.click("New exclusion");
  await tab.shows(`Exclude results from ${archive.name}?`);
  await tab.page.locator("select[name=field]").selectOption("key_id");
  await tab.page.getByLabel("Name or id").fill("9.9");
  await tab.page.getByLabel("Reason").fill("broken");
  await tab.click("Exclude");
  await tab.shows(/^Name or id must be a key's id/, tab.role("alert"));
  await tab.page.locator("select[name=field]").selectOption("build");
  await tab.click("Exclude");
  await tab.shows('No sample of epoch 1 had the build "9.9"');
  expect(await tab.ask("Undo exclusion 1")).toBe(`Undo exclusion 1 of ${archive.name}?`);
  await tab.shows(/build 9.9\s+active.*worker <b>bad\s+undone/s, tab.role("table", "Exclusions"));

  await tab.click("Run the checks");
  await tab.shows(/statistics\s+ok.*50 samples.*ledger\s+ok/s, tab.role("table", "Checks"));
  expect(await tab.axeFaults()).toEqual([]);
  await tab.open("Ledger");
  await tab.shows(/Undid exclusion 1 of worker <b>bad, and put back 50 samples.*took out 50 samples/s);
});
