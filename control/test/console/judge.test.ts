import { expect } from "vitest";
import { browserTest } from "../programs.ts";
import { useWorker } from "../served.ts";
import { learn, useTabs } from "./browsing.ts";

const newArchive = useWorker();
const openTab = useTabs();

browserTest(
  "a challenger is approved and rolled back, and the picture shows the gene that matters first",
  async () => {
    const archive = await newArchive({ rules: { approve_judges: true, calibrate_every: 1e6 } });
    await learn(archive, 400);
    await archive.post("/personas/calibrate");
    await learn(archive, 150);
    const tab = await openTab(archive, "judge");
    await tab.click("Calibrate now");
    await tab.shows(
      /Awaits approval.*Shadowed\s+1\d\d.*Drift factor.*kite\s+linear/s,
      tab.role("region", "Challenger: judge 2"),
    );
    await tab.shows(/^kite\s+100%/, tab.role("figure").first());

    await tab.click("Approve");
    await tab.role("heading", "Champion: judge 2").waitFor();
    await tab.ask("Roll back to judge 1");
    await tab.role("heading", "Champion: judge 1").waitFor();
    expect(await archive.events("approval")).toEqual([{ judge_id: 2 }]);
    expect(await archive.events("judge_rollback")).toEqual([{ judge_id: 1 }]);
  },
);

browserTest(
  "the fleet and the ledger follow the archive, and the ledger filters, pauses and pages",
  async () => {
    const archive = await newArchive();
    const tab = await openTab(archive, "fleet");
    await learn(archive, 100, { worker: "alpha" });
    await archive.post("/personas/jobs/claim", { worker: "beta", count: 3 });
    await tab.shows(/Jobs leased\s+3.*Unconsumed outcomes\s+100.*alpha\s+100.*beta\s+0\s+–\s+3 jobs/s);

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
    await tab.shows(`name: ${archive.name}`, events);
  },
);
