// @module-tag long
// An archive that is too large for one transaction to copy or to recount.
import { expect, test, vi } from "vitest";
import { TABLE_NAMES } from "../../snapshot/tables.ts";
import { cron, genome, interceptedD1, newArchive, WAKE } from "../harness.ts";
import { compare, download, imported, rowsOf, verdictsSince } from "./lab.ts";

const GENE = { min: 0, max: 2, default: 0 };

let made;

function large() {
  made ??= (async () => {
    const archive = await newArchive({
      genes: { w_tank: GENE, w_drone: GENE },
      weapons: [],
      rules: { search_seed: 7 },
    });
    const run = (n) => ({ genome: genome(n % 19_000), worker: n % 20 ? "most" : "few", survival_s: n % 97 });
    await archive.results(Array.from({ length: 21_400 }, (_, n) => run(n)));
    await archive.play([500, 501, 502, 503], { genome: genome(30_000), worker: "most" });
    await archive.play([400, 401, 402, 403], { genome: genome(30_001), worker: "few" });
    return archive;
  })();
  return made;
}

test("a snapshot that is copied in steps, while results arrive, holds one moment", async () => {
  const archive = await large();
  let trips = 0;
  const DB = interceptedD1(async (send) => {
    if ((await archive.events("kind=snapshot")).length === 0 && ++trips > 3) {
      await archive.play([trips], { genome: genome(trips) });
      await archive.finish(await archive.claim(4), () => ({ worker: "few" }));
    }
    return send();
  });
  const { snapshot } = (await archive.request("POST", "/snapshots", { name: "busy" }, { bindings: { DB } }))
    .body;
  expect(trips).toBeGreaterThan(7);
  expect(snapshot.counts).toMatchObject({
    samples: await archive.count("samples"),
    stats: await archive.count("stats"),
    audits: await archive.count("audits"),
    promotions: await archive.count("promotions"),
  });
  const copy = await imported(await download(snapshot));
  expect((await compare(archive, copy)).identical).toBe(true);
  const others = TABLE_NAMES.filter((table) => !["samples", "stats", "genomes", "inherited"].includes(table));
  expect(await rowsOf(copy, others)).toEqual(await rowsOf(archive, others));
});

test("a page of a backup reads only its own rows, however deep it lies", async () => {
  const archive = await large();
  for (let after = ""; after !== null; ) {
    const { body, cost } = await archive.request(
      "GET",
      `/personas/backup/rows?since=999999${after && `&after=${after}`}`,
    );
    expect(cost.read).toBeLessThan(2100);
    after = body.next;
  }
});

test("a large exclusion goes in parts, is finished by the wake, and replays exactly", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const archive = await large();
  const { body, cost } = await archive.request("POST", "/snapshots", { name: "before" });
  const { snapshot } = body;
  // A few reads for each row, however many rows come before it.
  expect(cost.read).toBeLessThan(10 * Object.values(snapshot.counts).reduce((a, b) => a + b));
  const DB = interceptedD1(async (send) =>
    (await archive.events("kind=exclusion")).length < 2 ? send() : Promise.reject(new Error("killed")),
  );
  await archive.request(
    "POST",
    "/personas/exclusions",
    { worker: "most", reason: "a test" },
    { bindings: { DB } },
  );
  for (const [path, fields] of [
    ["/snapshots", { name: "half" }],
    ["/personas/epoch", {}],
  ])
    expect((await archive.request("POST", path, fields)).body.error).toContain("still being applied");
  expect((await archive.request("GET", "/personas/backup")).body.error).toContain("still being applied");
  await archive.play([404], { genome: genome(30_001), worker: "few" });
  await cron(WAKE);

  const events = await archive.events("kind=exclusion");
  expect([events.length, events.reduce((total, { data }) => total + data.samples, 0)]).toEqual([3, 20_334]);
  const elite = (await archive.personas()).elites.find(({ cell }) => cell === "tank:strong");
  expect(elite).toMatchObject({ genome: genome(30_001), samples: 5 });
  expect((await archive.get("/personas/doctor/statistics")).faults).toEqual([]);
  expect(new Set(await verdictsSince(snapshot))).toEqual(new Set(["exact"]));
});
