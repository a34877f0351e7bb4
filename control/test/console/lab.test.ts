import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { browserTest } from "../programs.ts";
import { useWorker } from "../served.ts";
import { learn, openTab, SEEDED } from "./browsing.ts";

const newArchive = useWorker();

async function downloaded(tab, button) {
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.click(button)]);
  return readFileSync(await download.path(), "utf8");
}

browserTest(
  "a snapshot is taken, forked, downloaded, imported and compared, and another tab sees each",
  async () => {
    const archive = await newArchive();
    await archive.crown("tank:weak", { kite: 1.5 });
    const [tab, other] = [await openTab(archive, "snapshots"), await openTab(archive, "snapshots")];
    await other.shows("Live");
    await tab.ask("Take snapshot", { Name: "before the nerf" });
    await other.shows("before the nerf");
    await tab.ask(/^Fork snapshot/, { "New archive": "what-if" });
    await other.shows("what-if", other.role("combobox", "Archive"));

    const text = await downloaded(tab, /^Download snapshot/);
    await tab.click("Import");
    const dialog = tab.role("dialog");
    await dialog.getByLabel("New archive").fill("copy");
    const send = async (saved) => {
      await dialog
        .getByLabel("File")
        .setInputFiles({ name: "saved.json", mimeType: "application/json", buffer: saved });
      await tab.role("button", "Import", dialog).click();
    };
    await send(Buffer.from(text.replace("before the nerf", "altered")));
    await tab.shows("checksum", dialog);
    await send(Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"));
    await tab.shows("Created the archive copy");

    await archive.crown("tank:weak", { kite: 2 }, 150);
    await tab.open("Compare");
    await tab.page.getByLabel("Second archive").selectOption("what-if");
    await tab.shows(/differ in 1 cell.*−50\.0 s \(−50\.0 to −50\.0\) beyond noise.*1 differ/s);
    await tab.shows(/differ in 1 cell \(tank:weak\) and 1 run record\..*only one archive has: 1\./s);
    expect(
      await tab
        .role("table", "Cells")
        .getByText(/who holds it|its bot's runs/)
        .allInnerTexts(),
    ).toEqual(["who holds it"]);
    await tab.page.getByLabel("First archive").selectOption("copy");
    await tab.shows("copy and what-if are identical");

    await tab.open("Personas");
    await tab.role("combobox", "Archive").selectOption("what-if");
    await tab.shows("100.0?", tab.cell("tank:weak"));
    await other.ask(/^Delete snapshot/);
    await other.shows("None yet.");
  },
);

browserTest("a replay shows its steps with their digests, and an experiment its results", async () => {
  const archive = await newArchive(SEEDED);
  await archive.post("/snapshots", { name: "start" });
  await learn(archive, 50);
  const tab = await openTab(archive, "replays");
  await tab.ask("New replay");
  await tab.shows(/done.*Exact\s+[5-9]\d\s+Approximate\s+0\s+Diverged\s+0/s);
  await tab.role("table", "Steps").locator("summary").nth(1).click();
  await tab.shows(/"recorded": \{.*"mean_s".*"replayed": \{/s);

  await tab.open("Experiments");
  await tab.click("New experiment");
  await tab.click("Add an expectation");
  for (const [label, value] of Object.entries({
    Name: "stricter",
    "Runs needed to win a cell": "500",
    Value: "1",
  })) {
    await tab.page.getByLabel(label, { exact: true }).fill(value);
  }
  await tab.click("Define");
  await tab.click("Run");
  await tab.shows(/Cells filled: at least 1\s+0\s+not met/, tab.role("region", "stricter"));
  expect(parse(await downloaded(tab, "Export CSV"), { bom: true, columns: true })).toContainEqual(
    expect.objectContaining({ subject: "runs", value: "50" }),
  );
  expect(JSON.parse(await downloaded(tab, "Export JSON")).definition.overrides).toEqual({
    rules: { min_samples: 500 },
  });
});

browserTest("a download that ends early is not saved, and says so", async () => {
  const archive = await newArchive();
  const { id } = (await archive.post("/snapshots", { name: "whole" })).snapshot;
  const tab = await openTab(archive, "snapshots");
  const saved = [];
  tab.page.on("download", (download) => saved.push(download));
  await tab.page.route("**/download*", async (route) =>
    route.fulfill({ body: (await (await route.fetch()).text()).slice(0, 1000) }),
  );
  await tab.click(`Download snapshot ${id}`);
  await tab.shows("cut short or damaged");
  expect(saved).toEqual([]);
});

browserTest("Cancel takes an import back, and is disabled for what cannot be taken back", async () => {
  const archive = await newArchive();
  const { id } = (await archive.post("/snapshots", { name: "whole" })).snapshot;
  const buffer = Buffer.from(JSON.stringify(await archive.get(`/snapshots/${id}/download`)));
  const tab = await openTab(archive, "snapshots");
  const held = [];
  await tab.page.route(/snapshots(\/import)?\?/, (route) =>
    route.request().method() === "POST" ? held.push(route) : route.continue(),
  );
  await tab.click("Import");
  await tab
    .role("dialog")
    .getByLabel("File")
    .setInputFiles({ name: "saved.json", mimeType: "application/json", buffer });
  await tab.page.getByLabel("New archive").fill("regretted");
  await tab.page.keyboard.press("Enter");
  await expect.poll(() => held.length).toBe(1);
  await tab.click("Cancel");
  await held[0].continue();
  await tab.shows("Cancelled. No archive was made.");
  expect((await archive.get("/archives")).archives.map(({ name }) => name)).not.toContain("regretted");

  await tab.ask("Take snapshot", { Name: "for good" });
  await expect.poll(() => tab.role("button", "Cancel").isDisabled()).toBe(true);
});

browserTest(
  "an experiment is checked, edited, duplicated and imported from its export, and says what it found",
  async () => {
    const archive = await newArchive();
    await archive.crown("tank:weak", { kite: 1.5 });
    const { id } = (await archive.post("/snapshots", { name: "start" })).snapshot;
    await archive.crown("tank:weak", { kite: 2 }, 200);
    const { id: fresh } = (await archive.post("/snapshots", { name: "just now" })).snapshot;
    await (await newArchive()).post("/snapshots", { name: "another game's" });
    const tab = await openTab(archive, "experiments");
    const dialog = tab.role("dialog");
    await tab.click("New experiment");
    expect(await dialog.getByLabel("Snapshot").first().inputValue()).toBe(String(id));
    await dialog.getByLabel("Name", { exact: true }).fill("first");
    await tab.click("Add an expectation");
    await tab.role("combobox", "Of").selectOption("samples");
    await tab.role("combobox", "Cell").fill("tnak:weak");
    await dialog.getByLabel("Value").fill("4");
    await tab.click("Define");
    await tab.shows(/^Cell .*tnak/, tab.role("alert"));
    await tab.click("Remove");
    await tab.click("Define");
    await tab.click("Run");
    await tab.shows(/tank:weak\s+changed hands/, tab.role("table", "Holders"));
    await tab.shows(/done\s+it has none/, tab.role("table", "All experiments"));

    const buffer = Buffer.from(await downloaded(tab, "Export JSON"));
    await tab.click("Duplicate");
    await dialog.getByLabel("Snapshot").first().selectOption(String(fresh));
    await tab.shows("Nothing has happened since this snapshot", dialog);
    await tab.click("Define");
    await tab.role("heading", "first, again").waitFor();
    await tab.ask("Edit", { "Runs needed to win a cell": "8" });
    await tab.shows("runs needed to win a cell: 8");
    await tab.click("Run");
    await tab.shows("No run was fed in");
    await tab.click("From a file");
    await dialog
      .getByLabel("File")
      .setInputFiles({ name: "export.json", mimeType: "application/json", buffer });
    await tab.click("Define");
    await expect
      .poll(async () => (await archive.get("/experiments")).experiments.map(({ name }) => name))
      .toEqual(["first", "first, again", "first"]);

    const overrides = { rules: { n1_cv_prior: 0.1 } };
    const [{ cell, genome_hash }] = (await archive.get("/personas")).elites;
    const expectations = [8, 1].map((digits) => ({
      metric: "holder",
      cell,
      equals: genome_hash.slice(0, digits),
    }));
    const { experiment, warnings } = await archive.post("/experiments", {
      snapshot_id: id,
      overrides,
      expectations,
    });
    await archive.post(`/experiments/${experiment.id}/run`);
    const metrics = async () =>
      (await archive.get(`/experiments/${experiment.id}`)).experiment.results?.metrics;
    await expect.poll(metrics, { timeout: 30_000 }).toMatchObject({ n1_cv_prior: 0.1 });
    expect(warnings[0]).toContain("changes no cell");
    await tab.open(`Experiment ${experiment.id}`);
    await tab.shows(/is \w{8}\s+\w+\s+met.*is \w\s+\w+\s+not met/s, tab.role("table", "Expectations"));

    await tab.open("Snapshots");
    await tab.click(`Delete snapshot ${fresh}`);
    await tab.shows("Without it, “first, again” can no longer be run", dialog);
  },
);

browserTest("Compare speaks in words, and shows no gap that is only rounding", async () => {
  const [a, b] = [
    await newArchive(),
    await newArchive({ skills: ["weak", "strong"], rules: { min_samples: 3 } }),
  ];
  await a.crown("tank:weak", { kite: 1.5 }, 0.1 + 0.2);
  await b.crown("tank:weak", { kite: 1.5 }, 0.3);
  const tab = await openTab(a, `compare?b=${b.name}`);
  await tab.shows(
    /the same score.*runs needed to win a cell\s+4\s+3.*skills\s+weak, median, strong\s+weak, strong/s,
  );
  expect(await tab.page.locator("main").innerText()).not.toMatch(/[[{"]|e-\d/);
});
