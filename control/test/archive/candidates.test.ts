import { expect, test } from "vitest";
import { genome, newArchive } from "../harness.ts";

test("candidates are the 20 highest upper bounds, one-sample and many-sample ones merged", async () => {
  const archive = await newArchive();
  const range = Array.from({ length: 25 }, (_, n) => n);
  await archive.results(range.map((n) => ({ genome: genome(n), survival_s: 100 + 5 * n })));
  await archive.results(
    range.flatMap((n) => [100, 201 + 6 * n].map((survival_s) => ({ genome: genome(100 + n), survival_s }))),
  );

  // Two samples have the higher one as their upper bound.
  const bounds = range.flatMap((n) => [(100 + 5 * n) * 1.6, 201 + 6 * n]).sort((a, b) => b - a);
  const { candidates } = await archive.personas();
  expect(candidates.map((c) => c.ucb_s)).toEqual(
    bounds.slice(0, 20).map((bound) => expect.closeTo(bound, 9)),
  );
});

test("neither an elite nor a genome at the sample cap is a candidate, and a deposed elite is one again", async () => {
  const archive = await newArchive();
  const first = await archive.play([100, 100, 100, 100], { genome: genome(1) });
  await archive.play(Array(11).fill(50), { genome: genome(2) });
  expect((await archive.personas()).candidates).toMatchObject([{ samples: 11 }]);

  await archive.play([50], { genome: genome(2) });
  expect(await archive.personas()).toMatchObject({ candidates: [], cell_candidates: [] });

  await archive.play([200, 200, 200, 200], { genome: genome(3) });
  expect((await archive.personas()).candidates).toMatchObject([{ genome_hash: first.genome_hash }]);
});

test("each cell shows its best candidate, and more samples break a tie", async () => {
  const archive = await newArchive();
  await archive.play([100], { genome: genome(1) });
  await archive.play([160, 160, 160], { genome: genome(2) });
  await archive.play([160, 160], { genome: genome(3) });
  await archive.play([1], { genome: genome(2), cell: "damage:weak" });
  expect((await archive.personas()).cell_candidates).toMatchObject([
    { cell: "tank:strong", samples: 3 },
    { cell: "damage:weak", samples: 1 },
  ]);
});

test("recent holds the last 50 runs, newest first, and history the last 100 promotions, oldest first", async () => {
  const archive = await newArchive({ rules: { min_samples: 2 } });
  await archive.results(
    Array.from({ length: 220 }, (_, n) => ({ genome: genome(n >> 1), survival_s: n >> 1 })),
  );
  const { recent, history } = await archive.personas();
  expect([recent.length, recent[0].survival_s, recent.at(-1).survival_s]).toEqual([50, 109, 85]);
  expect([history.length, history[0].mean_s, history.at(-1).mean_s]).toEqual([100, 10, 109]);
});

test("the ETag holds until something happens", async () => {
  const archive = await newArchive();
  const since = (etag) =>
    archive.request("GET", "/personas", undefined, { headers: { "If-None-Match": etag } });
  const changes = [
    () => archive.result({ seed: 1 }),
    () => archive.post("/personas/pin", { cell: "tank:weak", genome: genome(2) }),
    () => archive.request("DELETE", "/personas/pin"),
    () => archive.post("/personas/seeds", { seeds: [{ cell: "tank:weak", genome: genome(3) }] }),
    () => archive.post("/personas/calibrate"),
    () => archive.newEpoch(),
  ];
  let etag = (await archive.request("GET", "/personas")).headers.get("ETag");
  for (const change of changes) {
    const unchanged = await since(`"other", W/${etag}`);
    expect([unchanged.status, unchanged.body, unchanged.headers.get("ETag")]).toEqual([304, undefined, etag]);
    await change();
    const changed = await since(etag);
    expect(changed.status).toBe(200);
    etag = changed.headers.get("ETag");
  }
});
