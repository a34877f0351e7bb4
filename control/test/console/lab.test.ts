import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { browserTest } from "../programs.ts";
import { useWorker } from "../served.ts";
import { learn, useTabs } from "./browsing.ts";

const newArchive = useWorker();
const openTab = useTabs();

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
    await tab.shows(/differ in 1 cell.*−50\.0 beyond noise.*1 differ/s);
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
  const archive = await newArchive();
  await archive.post("/snapshots", { name: "start" });
  await learn(archive, 200);
  const tab = await openTab(archive, "replays");
  await tab.ask("New replay");
  await tab.shows(/done.*Exact\s+2\d\d\s+Approximate\s+0\s+Diverged\s+0/s);
  await tab.role("table", "Steps").locator("summary").nth(1).click();
  await tab.shows(/"recorded": \{.*"mean_s".*"replayed": \{/s);

  await tab.open("Experiments");
  await tab.click("New experiment");
  await tab.click("Add an expectation");
  for (const [label, value] of Object.entries({ Name: "stricter", min_samples: "500", Value: "1" })) {
    await tab.page.getByLabel(label, { exact: true }).fill(value);
  }
  await tab.click("Define");
  await tab.click("Run");
  await tab.shows(/filled_cells at least 1\s+0\s+not met/, tab.role("region", "stricter"));
  expect(parse(await downloaded(tab, "Export CSV"), { bom: true, columns: true })).toContainEqual(
    expect.objectContaining({ subject: "runs", value: "200" }),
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
