import { beforeAll, expect, test } from "vitest";
import { cellsOf } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { seededRandom } from "../../model/math/random.ts";
import { genome, newArchive } from "../harness.ts";

const CELLS = cellsOf(DEFAULT_SPEC);
let archive;

// As costly a state as 30,000 samples of 6,000 genomes make: every list is full, the elites top the
// rankings, and there are seeds, audits and a pin.
beforeAll(async () => {
  const random = seededRandom("cost");
  archive = await newArchive();
  const runs = Array.from({ length: 6000 }, (_, n) =>
    Array.from({ length: Math.floor(n / 12) % 2 ? 9 : 1 }, () => ({
      genome: genome(n),
      cell: CELLS[n % 12],
      survival_s: n + random.between(0, 100),
    })),
  ).flat();
  await archive.results(runs);
  expect([await archive.count("samples"), await archive.count("genomes")]).toEqual([30_000, 6000]);

  const { elites } = await archive.personas();
  await archive.results(
    elites.flatMap(({ cell, genome }) =>
      [genome, { v: 1 }].map((played) => ({ cell, genome: played, job: "audit" })),
    ),
  );
  await archive.post("/personas/seeds", { seeds: CELLS.map((cell) => ({ cell, genome: genome(7000) })) });
  await archive.post("/personas/pin", { cell: CELLS[0], genome: genome(7000) });
});

test("GET /personas reads at most 600 rows in one trip, and a 304 at most 5", async () => {
  const { body, cost, headers } = await archive.request("GET", "/personas");
  expect([body.elites.length, body.candidates.length, body.history.length]).toEqual([12, 32, 100]);
  expect(cost).toMatchObject({ trips: 1, written: 0 });
  expect(cost.read).toBeLessThanOrEqual(600);

  const again = await archive.request("GET", "/personas", undefined, {
    headers: { "If-None-Match": headers.get("ETag") },
  });
  expect(again.status).toBe(304);
  expect(again.cost.read).toBeLessThanOrEqual(5);
});

test("any result takes one trip, reads at most 46 rows and writes at most 15", async () => {
  const star = { genome: genome(7000), cell: CELLS[0], target_cell: CELLS[1], survival_s: 9000 };
  const job = (await archive.claim(20)).find(({ job }) => job === "mutate");
  const runs = {
    "a leased job": job,
    "a new genome": { genome: genome(8000), job_id: "1" },
    "a duplicate": { genome: genome(8000), job_id: "1" },
    "an audit": { genome: genome(8000), job: "audit" },
    "a seed's first sample": star,
    "its second": star,
    "its third": star,
    "a promotion that also misses a seed and clears the pin": {
      ...star,
      job: "pinned",
      job_id: "pinned-1000-1",
      generation: 1,
    },
    "an elite's refresh": star,
  };
  for (const [what, run] of Object.entries(runs)) {
    const { body, cost } = await archive.request("POST", "/personas/result", archive.run(run));
    expect(body.promoted, what).toBe(what.startsWith("a promotion"));
    expect(cost.trips, what).toBe(1);
    expect(cost.read, what).toBeLessThanOrEqual(46);
    expect(cost.written, what).toBeLessThanOrEqual(15);
  }
});

test("a batch of 200 is one trip", async () => {
  const results = Array.from({ length: 200 }, (_, n) => archive.run({ genome: genome(n * 30) }));
  const { cost } = await archive.request("POST", "/personas/results", { results });
  expect(cost.trips).toBe(1);
  expect(cost.read).toBeLessThanOrEqual(200 * 40);
});

test("a genome and a page of rare events are found without a scan", async () => {
  const [{ genome_hash }] = (await archive.personas()).elites;
  for (const path of [
    `/personas/genomes/${genome_hash}`,
    "/personas/events?kind=pin",
    "/personas/events?after=9000&limit=10",
  ]) {
    expect((await archive.request("GET", path)).cost.read, path).toBeLessThan(100);
  }
});

test("a claim of 200 takes two trips, like a claim of 2", async () => {
  for (const count of [2, 200]) {
    const { cost } = await archive.request("POST", "/personas/jobs/claim", { worker: "w", count });
    expect(cost.trips).toBe(2);
  }
});
