import { gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { browserTest } from "../programs.ts";
import { useWorker } from "../served.ts";
import { learn, openTab, SEEDED } from "./browsing.ts";
import { moved, SCALE, storeReport } from "./stored-reports.ts";

const newArchive = useWorker();

const MARKUP = '<img src=x onerror="document.title=1">';
let archive;
let views;

beforeAll(async () => {
  archive = await newArchive(SEEDED);
  const { snapshot } = await archive.post("/snapshots", { name: MARKUP, note: MARKUP });
  await learn(archive, 400, { worker: MARKUP });
  await archive.post("/personas/calibrate");
  await archive.post("/personas/jobs/claim", { worker: MARKUP, count: 2 });
  const { replay } = await archive.post("/replays", { snapshot_id: snapshot.id, to_seq: 8 });
  const expectations = [{ metric: "runs", equals: 20 }];
  const { experiment } = await archive.post("/experiments", {
    snapshot_id: snapshot.id,
    name: MARKUP,
    expectations,
    duration: { runs: 20 },
  });
  await archive.post(`/experiments/${experiment.id}/run`);
  const [{ genome_hash, cell }] = (await archive.get("/personas")).elites;
  const by_style = ["tank", "damage", "support"].map((role) => ({ role, ...moved(-20, "worse") }));
  const change = { before: "1.4", after: "1.5", scale: SCALE, overall: moved(2, "same"), by_style };
  const report = await storeReport(archive, { note: MARKUP }, { change });
  await archive.post("/personas/questions", { kind: "tune", builds: ["1.5"] });
  /** Each with a text that shows once it has loaded. */
  views = {
    personas: "Lineage",
    [`watch?speed=0&genome=${genome_hash}&cell=${cell}`]: "Playing as",
    reports: "From build to build",
    [`reports?id=${report}`]: "In short",
    epochs: "What epoch 1 accepts",
    fleet: MARKUP,
    keys: "All keys",
    archives: /days? left/,
    judge: "All judges",
    ledger: MARKUP,
    snapshots: MARKUP,
    [`replays?id=${replay.id}`]: "Decided",
    [`experiments?id=${experiment.id}`]: "In real life",
    "compare?b=main": "differ in",
  };
});

browserTest.for([
  ["light", 1280],
  ["dark", 390],
])(
  "in %s at %i pixels, no view has a fault for axe, hides a column, scrolls sideways or runs markup",
  async ([colorScheme, width]) => {
    const tab = await openTab(archive, "personas", { colorScheme, viewport: { width, height: 800 } });
    const check = async (where) => {
      expect(await tab.axeFaults(), where).toEqual([]);
      expect(await tab.page.evaluate("document.documentElement.scrollWidth"), where).toBe(width);
      const cut = () =>
        tab.page.$$eval(".rows", (tables) =>
          tables
            .filter(({ parentElement: box }) => box.scrollWidth > box.clientWidth + 1)
            .map(({ ariaLabel }) => ariaLabel),
        );
      await expect.poll(cut, { message: where }).toEqual([]);
      expect(await tab.page.locator("img[src=x]").count(), where).toBe(0);
      // Genes keep the names that their game gave them.
      expect(await tab.page.locator("main").innerText(), where).not.toMatch(
        /\w_(s|id|ids|hash|seq|samples|promotion)\b|\b(mutate|Seq|Finder|Unconsumed|Shadowed)\b/,
      );
    };
    for (const [view, text] of Object.entries(views)) {
      await tab.page.goto(`${archive.url}/#/${view}${view.includes("?") ? "&" : "?"}archive=${archive.name}`);
      await tab.shows(text);
      await check(view);
      if (view !== "personas") continue;
      const places = await tab
        .role("table", "Genes")
        .locator("td:last-child")
        .evaluateAll((cells) => cells.map((cell) => cell.offsetLeft));
      expect(new Set(places).size, "the genes' figures stand in columns").toBe(1);
      expect(await tab.page.locator("main").innerText()).toMatch(
        /\d\u00a0verified.*unverified, \d+\u00a0runs/s,
      );
    }
    await tab.open("Experiments");
    await tab.click("New experiment");
    await tab.click("Add an expectation");
    await check("a dialog");
    await tab.page.keyboard.press("Escape");
    await tab.click("Sign out");
    await check("signing in");
  },
);

browserTest("markup in a gene's name, a role or a note stays text", async () => {
  const marked = await newArchive({ roles: [MARKUP], genes: { [MARKUP]: { min: 0, max: 1, default: 0 } } });
  await marked.post("/personas/epoch", { note: MARKUP });
  await marked.crown(`${MARKUP}:weak`, { [MARKUP]: 1 }, 100, 2);
  const tab = await openTab(marked);
  await tab.shows(MARKUP, tab.role("table", "Genes"));
  await tab.shows(MARKUP, tab.role("table", "Roles by skills"));
  await tab.open("Ledger");
  await tab.shows(`Epoch 2 began: ${MARKUP}`);
  await tab.page.goto(`${marked.url}/#/watch?archive=${marked.name}`);
  await tab.shows("this archive is another game's");
  expect(await tab.page.locator("img[src=x]").count()).toBe(0);
});

browserTest("the first view, with its data, is under 150 KB gzipped", async () => {
  const tab = await openTab(archive);
  const bodies = [];
  tab.page.on("response", (response) => bodies.push(response.body().catch(() => "")));
  await tab.page.route("**", (route) => route.continue());
  await tab.page.reload();
  await tab.shows(/Live.*Lineage/s);
  const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  expect(bytes).toBeGreaterThan(30_000);
  expect(bytes).toBeLessThan(150_000);
});

test("the page needs no key, and may load and run nothing but its own files", async () => {
  const policy = (await fetch(archive.url)).headers.get("Content-Security-Policy");
  expect(policy).toContain("default-src 'none'; script-src 'self'; style-src 'self'");
  expect(policy).not.toMatch(/unsafe|\*|https?:|data:/);
});
