import { expect } from "vitest";
import { SPECS } from "../any-bot/specs.ts";
import { browserTest } from "../programs.ts";
import { KEY, useWorker } from "../served.ts";
import { openTab, wireTo } from "./browsing.ts";

const newArchive = useWorker();

browserTest("a wrong key is refused, and the right one signs in until the tab signs out", async () => {
  const tab = await openTab(await newArchive(), "personas", { key: "" });
  const signIn = async (key) => {
    await tab.page.getByLabel("Key").fill(key);
    await tab.page.keyboard.press("Enter");
  };
  await signIn("wrong");
  await tab.shows("That key is not valid", tab.role("alert"));
  await signIn(KEY);
  await tab.shows(/No runs yet.*personactl evolve .*--url http/s);
  expect(await tab.page.evaluate("localStorage.length")).toBe(0);
  await tab.page.reload();
  await tab.click("Sign out");
  await tab.page.reload();
  await tab.shows("Sign in with a key");
});

browserTest(
  "a link signs in and leaves the address bar, replaces no stored key, and says so if its own is wrong",
  async () => {
    const archive = await newArchive();
    const tab = await openTab(archive);
    await tab.shows("Live", tab.role("status", "Connection"));
    expect(tab.page.url()).toBe(`${archive.url}/#/personas?archive=${archive.name}`);
    const { key } = await archive.post("/keys", { name: "a guest", scope: "read", archive: archive.name });
    await tab.page.goto(`${tab.page.url()}&key=${key}`);
    await tab.shows(/read-only.*Live.*Only this tab uses the link's key/s);
    expect(await tab.page.evaluate("Object.values(localStorage)")).toEqual([KEY]);
    await tab.page.goto(`${archive.url}/#key=wrong`);
    await tab.shows("That key is not valid");
    expect(tab.page.url()).not.toContain("wrong");
  },
);

browserTest(
  "a promotion appears without a reload, and looks like skill only once audits have verified it",
  async () => {
    const archive = await newArchive();
    const tab = await openTab(archive);
    await tab.shows("Live", tab.role("status", "Connection"));
    const run = { epoch: 1, cell: "tank:weak", genome: { v: 1, genes: { kite: 1.5 } }, finder: "soak" };
    await archive.post("/personas/result", { ...run, seed: 9, survival_s: 500 });
    await tab.shows(/Candidate.*500\.0\?.*1 of 4 runs/s, tab.cell("tank:weak"));
    await archive.crown("tank:weak", { kite: 1.5 }, 500);
    await tab.shows(/Tank-Weak #0.*500\.0\?.*unverified/s, tab.cell("tank:weak"));
    await archive.post("/personas/results", {
      results: [90, 110].map((survival_s) => ({ ...run, job: "audit", seed: survival_s, survival_s })),
    });
    await tab.shows(/100\.0 \d+\.\d+ to [\d.]+.*2 audits/s, tab.cell("tank:weak"));
    await tab.shows(/Mean\s+500\.0.*Runs\s+5.*kite\s+1\.5\s+–\s+1/s, tab.role("region", "Tank-Weak #0"));
  },
);

browserTest("a pin and a new epoch are events in the ledger, which another tab sees", async () => {
  const archive = await newArchive();
  await archive.crown("support:weak", { kite: 1.5 });
  const [tab, other] = [await openTab(archive), await openTab(archive)];
  let pins = 0;
  tab.page.on("request", (request) => (pins += Number(request.url().includes("/personas/pin"))));
  await tab.role("button", "Pin").dblclick({ delay: 150 });
  await other.shows("Support-Weak #0 is pinned for support:weak");
  expect(pins).toBe(1);
  expect(await archive.events("pin")).toMatchObject([{ cell: "support:weak" }]);

  await tab.click("New epoch");
  await tab.shows("It also clears the pin for support:weak", tab.role("dialog"));
  await tab.click("Cancel");
  await other.click("New epoch");
  await tab.ask("New epoch", { Note: "nerfed kiting" });
  await other.shows("Epoch 2 · 0 of 12");
  for (const each of [tab, other]) await each.shows("The pin for support:weak ended with its epoch");
  await other.shows("Seed", other.cell("support:weak"));
  // Its confirmation was for epoch 1.
  await other.click("Start epoch 2");
  await other.shows(/epoch/, other.role("alert"));
  expect(await archive.events("epoch")).toMatchObject([{ epoch: 2, note: "nerfed kiting" }]);

  await tab.open("Ledger");
  await tab.shows(/Epoch 2 began: nerfed kiting.*Pinned \w{8} for support:weak/s);
  const kinds = () => tab.role("table", "Events").locator(".badge").allInnerTexts();
  await tab.page.getByLabel("Text").fill("promotion");
  await expect.poll(kinds, { timeout: 30_000 }).toEqual(["promotion"]);
  await tab.page.getByLabel("Text").fill("support-weak #0");
  await expect.poll(kinds, { timeout: 30_000 }).toEqual(["pin", "promotion", ...Array(4).fill("result")]);
});

browserTest("a grid of 256 cells is one stop for Tab, and arrow keys move in it", async () => {
  const names = (prefix) => Array.from({ length: 16 }, (_, index) => `${prefix}${index}`);
  const genes = { g: { min: 0, max: 1, default: 0 } };
  const archive = await newArchive({
    roles: names("r"),
    skills: names("s"),
    genes,
    objective: { min: -1e7, max: 100 },
  });
  await archive.crown("r1:s2", { g: 1 }, -42);
  await archive.crown("r2:s2", { g: 1 }, -1_234_567);
  const tab = await openTab(archive, "personas?cell=r0:s0");
  await tab.shows("−1.23M?", tab.cell("r2:s2"));
  const score = tab.cell("r2:s2").locator(".score");
  expect(await score.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  await tab.shows("−42.0?", tab.cell("r1:s2"));
  expect(await tab.page.locator("button.cell").count()).toBe(256);
  await tab.page.locator("button.cell[tabindex='0']").focus();
  for (const key of ["ArrowUp", "ArrowDown", "ArrowRight", "ArrowRight", "Tab"])
    await tab.page.keyboard.press(key);
  await tab.role("heading", "R1-S2 #0").waitFor();
  expect(tab.page.url()).toContain("cell=r1%3As2");
  expect(await tab.page.evaluate("document.activeElement.textContent")).toBe("Pin");
});

browserTest("after a dropped connection the page says that it is stale, and then catches up", async () => {
  const archive = await newArchive();
  const wire = await wireTo(archive.url);
  const tab = await openTab({ ...archive, url: wire.url }, "ledger");
  await tab.shows(/Live.*It holds 1 event/s);
  wire.cut();
  await tab.shows(/Stale.*Not live\.\s+This is the archive as of/s);
  await archive.crown("tank:weak", { kite: 1.5 });
  wire.isCut = false;
  await tab.shows("Caught up on 5 events, with 1 promotion.");
  await tab.shows(/Live.*Tank-Weak #0 took tank:weak/s);
  expect(await tab.role("alert").count()).toBe(0);
});

browserTest("an address of an archive that is not there says so", async () => {
  const archive = await newArchive();
  await (await openTab({ ...archive, name: "absent" })).shows('There is no archive named "absent"');
  await (await openTab({ ...archive, name: "No Name" })).shows("archive must be 1 to 63");
});

browserTest(
  "a view starts afresh when its archive is made again, and tries a failed reading again",
  async () => {
    const archive = await newArchive();
    const tab = await openTab(archive, "ledger?before=9&kind=epoch");
    await tab.shows(/Live.*No event here matches/s);
    await tab.page.route("**/personas/events*", (route) => route.fulfill({ status: 503 }), { times: 1 });
    await fetch(`${archive.url}/archives/${archive.name}?key=${KEY}`, { method: "DELETE" });
    await archive.post("/archives", { name: archive.name });
    await tab.shows("answered 503");
    await archive.post("/personas/epoch", { note: "second life" });
    await tab.shows(/Live.*second life/s);
  },
);

browserTest("measures are the grid's axes, and an elite shows its typed genes and its interval", async () => {
  const archive = await newArchive(SPECS["win targets with measures"]);
  const run = {
    epoch: 1,
    cell: "shy-range1:hard",
    genome: { v: 1, genes: { opening: "turtle" } },
    finder: "soak",
    measures: { fights: 0.9, range: 30 },
    metrics: { kills: 7 },
  };
  await archive.post("/personas/results", {
    results: Array.from({ length: 16 }, (_, seed) => ({
      ...run,
      seed,
      value: seed % 4 > 0,
      job: seed < 8 ? "mutate" : "audit",
    })),
  });
  const tab = await openTab(archive);
  await tab.shows(
    /range →.*fights ↓.*0 to 20.*bold.*bold-range2:hard/s,
    tab.role("table", "fights by range, hard, target 70%"),
  );
  await tab.shows(/75%\s+41% to 93%.*target unsure/s, tab.cell("bold-range2:hard"));
  await tab.shows(
    "At hard, the target of 70%, give or take 5 points, is unsure, until there are more audits, for bold-range2.",
  );
  await tab.shows(/75%\s*95%: 41% to 93%, 8\saudits.*Plays its style.*100%.*kills.*7\.00.*opening.*turtle/s);
});

browserTest("the learning curve follows the audits without a reload, and names the emitters", async () => {
  const archive = await newArchive();
  const tab = await openTab(archive);
  await tab.shows("It starts with the first audit");
  await archive.crown("tank:weak", { kite: 1.5 }, 500);
  await archive.post("/personas/jobs/claim", { worker: "w" });
  const audit = {
    epoch: 1,
    cell: "tank:weak",
    genome: { v: 1, genes: { kite: 1.5 } },
    finder: "soak",
    job: "audit",
  };
  const results = [290, 300, 310].map((value) => ({ ...audit, seed: value, value }));
  await archive.post("/personas/results", { results });
  await tab.shows(/After 7 runs: 300\.0.s \(2\d\d\.\d to 3\d\d\.\d\) over 1 cell.*these emitters: .*%/s);
  expect(
    await tab
      .role("img", /verified score and its interval/)
      .locator("canvas")
      .count(),
  ).toBe(1);
});
