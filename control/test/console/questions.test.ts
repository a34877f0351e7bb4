import { expect } from "vitest";
import { reportLink } from "../../model/command-line.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { studio } from "../cli/studio.ts";
import { browserTest } from "../programs.ts";
import { useWorker } from "../served.ts";
import { newPage, openTab, tabOf } from "./browsing.ts";
import { moved, SCALE, storeReport } from "./stored-reports.ts";

const newArchive = useWorker();
const MARKUP = '<img src=x onerror="document.title=1">';

browserTest(
  "a designer with a read key follows the link of a running question, and on to its report",
  async () => {
    const { archive, desk, build } = await studio(newArchive);
    const { key } = await archive.post("/keys", { name: "designer", scope: "read", archive: archive.name });
    const learn = (name, patch) =>
      desk.start("evolve", "--only-questions", "--build", name, "--evaluator", build(patch), "--jobs", 1);
    learn("1.4");
    const asker = desk.start(
      "balance",
      "--fleet",
      "--before-build",
      "1.4",
      "--after-build",
      "1.5",
      "--runs",
      300,
      "--note",
      "bow nerf",
    );
    await expect.poll(() => archive.events("question"), { timeout: 30_000 }).toHaveLength(1);
    const [{ id }] = await archive.events("question");

    const link = reportLink(archive.url, archive.name, id);
    const page = await newPage(
      { permissions: ["clipboard-read", "clipboard-write"] },
      (address) => !address.includes(key),
    );
    await page.goto(link);
    const tab = tabOf(page);
    await page.getByLabel("Key").fill(key);
    await tab.click("Sign in");
    await tab.shows(
      /bow nerf.*so far\s+[1-9].*1 learner.*No learner has build 1\.5.*evolve --only-questions --build 1\.5 /s,
    );
    expect(await page.locator("main").innerText()).not.toContain("build 1.4");
    expect(await tab.role("button", `Cancel question ${id}`).isDisabled()).toBe(true);
    await tab.click("Copy link");
    await tab.shows("Copied the link");
    expect(await page.evaluate("navigator.clipboard.readText()")).toBe(link);

    learn("1.5", "power.archer /= 2");
    await tab.shows(/What the patch did.*bow nerf.*Archer-S #0\s.*worse/s);
    expect(await asker.ended).toMatchObject({ code: 0, output: expect.stringContaining(link) });
    await tab.open("Reports");
    await tab.shows(
      /1\.4 → 1\.5 report.*worse −.*worse −.* 0\.0 s/s,
      tab.role("table", "From build to build"),
    );
    await tab.open("Ledger");
    await tab.shows(
      new RegExp(`Patch report #${id} was answered after 300 runs.*#${id} was asked: bow nerf`, "s"),
    );
    await tab.open("Report");
    await tab.shows("What the patch did");
  },
);

browserTest(
  "a question whose asker is away says how to resume it, and then shows its progress again",
  async () => {
    const archive = await newArchive();
    const { id } = await archive.post("/personas/questions", { kind: "tune", builds: ["1.5"] });
    const exchange = (more) =>
      archive.post(`/personas/questions/${id}/trials`, { trials: [], after: 0, ...more });
    await exchange({ leaving: true });
    const tab = await openTab(archive, "reports");
    await tab.shows(new RegExp(`is away.*personactl tune --resume ${id} --archive`, "s"));
    expect(await tab.page.locator("main").innerText()).not.toContain("No learner");
    await archive.post("/personas/jobs/claim", { worker: "attic", build: "1.5", questions: true });
    await exchange({ share: 0.25, left_ms: 300_000 });
    await tab.shows(/at most 5 minutes.*1 learner\s+attic/s);
    expect(await tab.role("progressbar", "Progress").getAttribute("value")).toBe("0.25");
  },
);

browserTest(
  "Reports gives each patch its own change, marks an excluded worker's, and lets an admin cancel",
  async () => {
    const archive = await newArchive();
    const tab = await openTab(archive, "reports");
    await tab.shows(/No reports yet.*personactl balance --fleet/s);
    const patch = (before, after, by_style, more) =>
      storeReport(
        archive,
        { builds: [before, after] },
        { change: { before, after, scale: SCALE, overall: moved(0, "same"), by_style }, ...more },
      );
    await patch("1.3", "1.4", [{ role: "archer", ...moved(30, "better") }]);
    const players = [{ worker: "attic", key_id: null }];
    await patch(
      "1.4",
      "1.5",
      [
        { role: "knight", ...moved(1, "unsure") },
        { role: "archer", ...moved(-20, "worse") },
      ],
      { players },
    );
    const exclusion = await archive.post("/personas/exclusions", { worker: "attic", reason: "overclocked" });
    const { id } = await archive.post("/personas/questions", { kind: "tune", builds: ["1.5"] });

    await tab.ask(`Cancel question ${id}`);
    await tab.shows(
      /Numbers to change #\d+\s+cancelled.*rests on an excluded worker/s,
      tab.role("table", "Answers"),
    );
    const rows = await tab.role("table", "From build to build").locator("tr").allInnerTexts();
    expect(
      rows.map((row) =>
        row
          .replace(/\s+/g, " ")
          .replace(/ report \d+/, "")
          .trim(),
      ),
    ).toEqual([
      "Patch All elites Knight Archer",
      "1.4 → 1.5 excluded worker same 0.0 s −5.00 to +5.00 unsure +1.00 s −4.00 to +6.00 worse −20.0 s −25.0 to −15.0",
      "1.3 → 1.4 same 0.0 s −5.00 to +5.00 – better +30.0 s +25.0 to +35.0",
    ]);
    await tab.open("1.4 → 1.5");
    await tab.shows("This report rests on runs of attic, which is excluded now.");
    await archive.delete(`/personas/exclusions/${exclusion.id}`);
    await tab.page.getByText("which is excluded now").waitFor({ state: "detached" });
    await tab.page.goBack();
    await tab.open(`Numbers to change #${id}`);
    await tab.shows("after 0 runs, and has no report");
  },
);

browserTest("a full page of questions leads to the older ones", async () => {
  const archive = await newArchive();
  const id = await storeReport(archive, { note: "the first of all" });
  const tab = await openTab(archive, "ledger");
  const {
    questions: [first],
  } = await archive.get("/personas/questions");
  const questions = Array.from({ length: LIMITS.questionsPerPage }, (_, place) => ({
    ...first,
    note: null,
    id: id + LIMITS.questionsPerPage - place,
  }));
  const isLatest = ({ pathname, searchParams }) =>
    pathname === "/personas/questions" && !searchParams.has("before");
  await tab.page.route(isLatest, (route) => route.fulfill({ json: { ok: true, questions } }));
  await tab.open("Reports");
  await tab.click(`Show all ${questions.length} questions`);
  await tab.shows(`Patch report #${id + 1}\t`);
  await tab.open("Older");
  await tab.shows("the first of all");
});

browserTest("markup in any field of a question stays text, and an odd sheet is still drawn", async () => {
  const archive = await newArchive();
  const [text, huge] = [MARKUP, Number.MAX_VALUE];
  const bar = { diff: huge, low: -1, high: 1, verdict: "worse" };
  const entries = [text, { text, heat: huge }, { bar }, { verdict: "same" }];
  const columns = ["name", "number", "wide"].map((kind) => ({ head: text, kind }));
  const table = { title: text, about: text, columns, rows: [[], entries, entries.toReversed(), [text]] };
  const values = [0, 0, huge].map((at) => ({ text, at, mark: text }));
  const lines = [[], [null], [{ y: huge }, { y: -huge, low: huge }, { y: 0 }, { y: 1 }]].map((points) => ({
    name: text,
    points,
  }));
  const plots = [true, false].flatMap((isOrdered) => [
    { title: text, isOrdered, values, lines },
    { title: "", isOrdered, values: [], lines: [] },
    { title: "", isOrdered, values: [], lines: [{ name: "", points: [{ y: huge }] }] },
  ]);
  const scale = { ...SCALE, unit: "<img src=x>" };
  const sheet = {
    title: text,
    facts: [text, text, ""],
    sentences: [text, "", "x".repeat(5000), text],
    tables: [table, { ...table, isHeatMap: true }, { title: "", columns: [], rows: [[]] }],
    plots: [{ title: text, about: text, scale, plots }],
    next: { about: text, command: text },
    method: [text, "The end."],
  };
  const change = {
    before: text,
    after: text,
    scale,
    overall: moved(huge, "better"),
    by_style: [{ role: text, ...moved(-huge, "worse") }],
  };
  const asked = { note: text, builds: [text, "$(reboot)"] };
  const odd = await storeReport(archive, asked, { sheet, change, players: [{ worker: text, key_id: null }] });
  const empty = await storeReport(
    archive,
    {},
    { sheet: { title: "", facts: [], sentences: [], tables: [], method: [] } },
  );
  await archive.post("/personas/exclusions", { worker: text, reason: "odd" });
  await archive.post("/personas/questions", { kind: "worth", ...asked });
  await archive.post("/personas/jobs/claim", { worker: `${text}!`, build: text, questions: true });

  const tab = await openTab(archive, "reports", { viewport: { width: 390, height: 800 } });
  for (const [view, shown] of [
    ["reports?", /onerror.*No learner has build \$\(reboot\).*--build YOUR_BUILD.*From build to build/s],
    [`reports?id=${odd}&`, /rests on runs of <img.*The end\./s],
    [`reports?id=${empty}&`, /Asked by.*In short/s],
    ["reports?id=999&", "has no question 999"],
    ["ledger?", `was asked: ${text}`],
  ]) {
    await tab.page.goto(`${archive.url}/#/${view}archive=${archive.name}`);
    await tab.shows(shown);
    expect(await tab.page.locator("main img").count(), view).toBe(0);
    expect(await tab.page.evaluate("document.documentElement.scrollWidth"), view).toBe(390);
  }
});
