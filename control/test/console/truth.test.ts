// What a designer reads off the first view and the epochs.
import { expect } from "vitest";
import { browserTest } from "../programs.ts";
import { KEY, useWorker } from "../served.ts";
import { openTab } from "./browsing.ts";

const newArchive = useWorker();

/** Gives a cell an elite whose audits lie close around `score`. */
async function verify(archive, cell, kite, score, epoch = 1) {
  await archive.crown(cell, { kite }, 900, epoch);
  const audit = { epoch, cell, genome: { v: 1, genes: { kite } }, finder: "soak", job: "audit" };
  const results = [-2, -1, 0, 0, 1, 2].map((by, index) => ({
    ...audit,
    seed: 10 + index,
    value: score + by,
  }));
  await archive.post("/personas/results", { results });
}

browserTest(
  "the first view says which bots are ahead or behind, what has changed, and what broke",
  async () => {
    const archive = await newArchive();
    await verify(archive, "tank:weak", 1.1, 300);
    await archive.post("/personas/epoch");
    for (const [role, kite, score] of [
      ["tank", 1.1, 200],
      ["damage", 1.2, 210],
      ["support", 1.3, 50],
    ])
      await verify(archive, `${role}:weak`, kite, score, 2);
    const { jobs } = await archive.post("/personas/jobs/claim", { worker: "w" });
    await archive.post("/personas/jobs/release", {
      worker: "w",
      job_ids: [jobs[0].job_id],
      error: "null ship",
    });
    const tab = await openTab(archive);
    await tab.shows(
      /The bots may still be improving.*The support bot, scoring 50\.0 s \(.*\), is behind all the others.*Since epoch 1, the bots do worse in tank:weak.*1 finding/s,
      tab.role("region", "In short"),
    );
  },
);

browserTest(
  "only the pinned genome is marked, a second pin asks first, and the focus stays on the page",
  async () => {
    const archive = await newArchive();
    await archive.crown("tank:weak", { kite: 1.5 });
    const tab = await openTab(archive);
    await tab.click("Pin");
    await tab.shows("pinned", tab.cell("tank:weak"));
    await tab.page.setViewportSize({ width: 390, height: 800 });
    await tab.cell("tank:weak").getByText("pinned").hover({ timeout: 10_000 });
    await archive.crown("tank:weak", { kite: 2 }, 200);
    await tab.shows("200.0?", tab.cell("tank:weak"));
    expect(await tab.cell("tank:weak").innerText()).not.toContain("pinned");

    expect(await tab.ask("Pin")).toBe(`Replace the pin of ${archive.name}?`);
    await tab.shows(/Pinned Tank-Weak-6a4dc4 #0, in place of \w{8} for tank:weak/);
    const focused = () => tab.page.evaluate("document.activeElement.tagName");
    await expect.poll(focused).toMatch(/BUTTON|SECTION/);
    await tab.click("Clear pin");
    await tab.role("button", "Clear pin").waitFor({ state: "detached" });
    await expect.poll(focused).toBe("MAIN");
  },
);

browserTest(
  "after a new epoch a seed keeps its name and not its flattered mean, and old results keep their unit",
  async () => {
    const archive = await newArchive();
    await verify(archive, "tank:weak", 1.5, 120);
    await archive.post("/personas/epoch", {
      spec: { objective: { label: "score", unit: "pts", min: 0, max: 1000 } },
    });
    const tab = await openTab(archive);
    await tab.shows(/Tank-Weak #0\s+–\s+Seed, not played yet/, tab.cell("tank:weak"));
    await tab.shows(/held this cell in epoch 1, with a verified score of 120\.0.s/);
    expect(await tab.page.locator("main").innerText()).not.toMatch(/\b900\b/);
    await tab.open("Ledger");
    await tab.shows(/900\.0.s in tank:weak/);
  },
);

browserTest(
  "a new epoch warns of pruning and takes a snapshot, and its builds show and can be added to",
  async () => {
    const archive = await newArchive();
    await archive.post("/personas/epoch");
    const tab = await openTab(archive);
    await tab.click("New epoch");
    await tab.shows(
      "This deletes the runs of epoch 1",
      tab.role("dialog", `End epoch 2 of ${archive.name}?`),
    );
    await tab.page.getByLabel("Builds to accept").fill("x".repeat(65));
    await tab.click("Start epoch 3");
    await tab.shows("Builds to accept must be at most 64 characters");
    await tab.page.getByLabel("Builds to accept").fill("1.4");
    await tab.click("Start epoch 3");
    await tab.shows(/only build 1\.4.*--build 1\.4/s);
    const { snapshots } = await archive.get("/snapshots");
    expect(snapshots).toMatchObject([{ name: "The end of epoch 2" }]);
    await fetch(`${archive.url}/snapshots/${snapshots[0].id}?key=${KEY}`, { method: "DELETE" });

    await tab.open("Epochs");
    await tab.click("Accept a build");
    // The epoch takes every patch, and naming one would shut the others out.
    expect(await tab.role("dialog").locator("label").allInnerTexts()).toEqual([
      expect.stringMatching(/^Builds/),
    ]);
    await tab.click("Cancel");
    expect(await tab.ask("Accept a build", { "Builds to accept": "$(1.5)" })).toBe(
      `Accept more in epoch 3 of ${archive.name}`,
    );
    await tab.shows("1.4, $(1.5)", tab.role("region", "What epoch 3 accepts"));
    await tab.open("Personas");
    await tab.shows("--build YOUR_BUILD");
  },
);

browserTest(
  "an epoch that accepts every build offers no way to narrow that, and shows its tick limit",
  async () => {
    const archive = await newArchive();
    const tab = await openTab(archive, "epochs");
    const card = tab.role("region", "What epoch 1 accepts");
    await tab.shows(/Builds\s+any.*Tick limit\s+none/s, card);
    expect(await tab.role("button", undefined, card).allInnerTexts()).toEqual([]);
    await archive.post("/personas/jobs/claim", { worker: "w", max_ticks: 1200 });
    await tab.shows(/Tick limit\s+1,200/, card);
  },
);

browserTest(
  "a command names its Worker and its archive, and a build that starts with a dash is no flag",
  async () => {
    const archive = await newArchive();
    await archive.post("/personas/epoch", { builds: ["-rc1"] });
    const place = `--archive ${archive.name} --url ${archive.url}`;
    const tab = await openTab(archive);
    await tab.shows(`personactl evolve --runs 2000 --build=-rc1 ${place}`);

    const [{ job_id }] = (await archive.post("/personas/jobs/claim", { worker: "w", build: "-rc1" })).jobs;
    await archive.post("/personas/jobs/release", { worker: "w", job_ids: [job_id], error: "null ship" });
    await tab.page.route("**/personas/findings*", async (route) =>
      route.fulfill({ body: (await (await route.fetch()).text()).replaceAll(job_id, "-job") }),
    );
    await tab.page.reload();
    await tab.page.getByText("null ship").first().click();
    await tab.shows(`personactl rerun --evaluator "YOUR GAME" ${place} -- -job`);
  },
);
