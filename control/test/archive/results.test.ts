import { expect, test } from "vitest";
import { genome, newArchive } from "../harness.ts";

test("one run is one sample, and 7 and '7' are one seed", async () => {
  const archive = await newArchive();
  await archive.result({ seed: 7 });
  for (const seed of [7, "7", "007"]) {
    const repeat = await archive.result({ seed, survival_s: 999 });
    expect(repeat).toMatchObject({ duplicate: true, promoted: false, samples: 1, mean_s: 100 });
  }
  for (const other of [{ finder: "ios" }, { cell: "tank:weak" }, { genome: genome(2) }]) {
    expect(await archive.result({ seed: 7, ...other })).toMatchObject({ duplicate: false });
  }
});

test("64-bit seeds that one double would confuse stay apart", async () => {
  const archive = await newArchive();
  const seeds = ["18446744073709551615", "18446744073709551614", "-9223372036854775808"];
  await archive.results(seeds.map((seed) => ({ seed })));
  expect((await archive.personas()).recent.map((sample) => sample.seed).reverse()).toEqual(seeds);
});

test("a second result with one job_id is a repeat, whatever its finder, cell or genome", async () => {
  const archive = await newArchive();
  await archive.result({ job_id: "j1" });
  const repeat = await archive.result({
    job_id: "j1",
    finder: "ios",
    cell: "damage:weak",
    genome: genome(2),
  });
  expect(repeat).toMatchObject({ duplicate: true, samples: 0 });
  expect([await archive.count("samples"), await archive.count("genomes")]).toEqual([1, 1]);
});

test("repeating the result that won a cell promotes nothing and writes nothing", async () => {
  const archive = await newArchive();
  await archive.play([1, 2, 3]);
  expect(await archive.result({ seed: 0 })).toMatchObject({ promoted: true });
  const { body, cost } = await archive.request("POST", "/personas/result", archive.run({ seed: 0 }));
  expect(body).toMatchObject({ duplicate: true, promoted: false });
  expect(cost.written).toBe(0);
});

test("32 clients that post the same 20 runs at once leave 20 samples, and none is refused", async () => {
  const archive = await newArchive();
  const runs = Array.from({ length: 20 }, (_, seed) => ({ seed, survival_s: seed }));
  const clients = Array.from({ length: 32 }, () => Promise.all(runs.map(archive.result)));
  const answers = (await Promise.all(clients)).flat();

  expect(answers.filter((answer) => !answer.duplicate)).toHaveLength(20);
  expect(answers.filter((answer) => answer.promoted)).toHaveLength(1);
  expect(await archive.count("samples")).toBe(20);
  expect(await archive.events("kind=result")).toHaveLength(20);
  expect((await archive.personas()).elites).toMatchObject([{ samples: 20, mean_s: expect.closeTo(9.5, 9) }]);
});

test("one bad item does not stop the rest of a batch, or cost it a trip", async () => {
  const archive = await newArchive();
  const deep = JSON.parse(`${"[".repeat(50)}${"]".repeat(50)}`);
  const items = [{ seed: 1 }, { survival_s: -3 }, { epoch: 9 }, { extra: deep }, { seed: 1 }, {}].map(
    archive.run,
  );
  const { body, cost } = await archive.request("POST", "/personas/results", { results: [...items, null] });
  expect(body.results).toMatchObject([
    { ok: true, samples: 1 },
    { ok: false, code: "invalid", field: "survival_s" },
    { ok: false, code: "stale_epoch", epoch: 1 },
    { ok: false, code: "invalid", field: "extra" },
    { ok: true, duplicate: true },
    { ok: true, samples: 2 },
    { ok: false, code: "invalid", field: "results.6" },
  ]);
  expect(cost.trips).toBe(1);
});

test("a batch holds 0 to 200 results", async () => {
  const archive = await newArchive();
  const batch = (length) => ({ results: Array.from({ length }, () => archive.run()) });
  const tooMany = await archive.request("POST", "/personas/results", batch(201));
  expect(tooMany).toMatchObject({ status: 413, body: { code: "too_large", field: "results" } });
  expect(await archive.post("/personas/results", batch(0))).toEqual({ ok: true, results: [] });
  expect((await archive.post("/personas/results", batch(200))).results.at(-1).samples).toBe(200);
});

test("the server computes the hash, and a posted one is only checked for its form", async () => {
  const archive = await newArchive();
  const plain = await archive.result({ genome: { v: 1, genes: { w_tank: 0.5 } } });
  const dressed = await archive.result({
    genome: { v: 1, genes: { kite: 1, w_tank: 0.50004 }, weapon_pref: { cannon: 0 } },
    genome_hash: "0123456789abcdef",
  });
  expect(dressed).toMatchObject({ genome_hash: plain.genome_hash, samples: 2 });
});

test("what the spec lacks is kept as posted, with warnings", async () => {
  const archive = await newArchive();
  const posted = { v: 1, genes: { kite: 9, constructor: 0.25 }, weapon_pref: { flail: 0.5 } };
  const answer = await archive.result({ genome: posted });
  expect(answer.warnings).toEqual([
    'gene "kite" is 9, outside its range of 0.5 to 2',
    'gene "constructor" is not in the spec',
    'weapon "flail" is not in the spec',
  ]);
  expect((await archive.personas()).candidates[0].genome).toMatchObject(posted);
});

test("users' text comes back as it went in", async () => {
  const archive = await newArchive();
  const texts = { worker: "'); DROP TABLE samples; -- @cell ?1", build: "123", patch_id: '<b>"é\\🎮\n</b>' };
  await archive.result(texts);
  expect((await archive.personas()).recent).toMatchObject([texts]);
  expect(await archive.events("kind=result")).toMatchObject([{ data: texts }]);
});

test("a job_id of an earlier epoch does not swallow a new run", async () => {
  const archive = await newArchive();
  await archive.result({ job_id: "1" });
  await archive.newEpoch();
  expect(await archive.result({ job_id: "1" })).toMatchObject({ duplicate: false });
});

test("genes in the wrong place get a warning", async () => {
  const answer = await (await newArchive()).result({ genome: { v: 1, w_tank: 1.5 } });
  expect(answer.warnings).toEqual(['the genome has no "genes", and its "w_tank" is ignored']);
});
