import { expect, test } from "vitest";
import { meetingOf } from "../../model/versus.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { genome, newArchive } from "../harness.ts";
import { compare, download, fork, imported, snapshotOf, verdictsSince } from "../lab/lab.ts";

const opponents = [1, 2, 3].map((number) => ({ genome: genome(number), share: number }));
const versus = { versus: true };

test("an archive of two sides refuses every claim that would drop the opponent and the seat", async () => {
  const archive = await newArchive({ versus: {} });
  for (const only of [undefined, "audit", "limit"]) {
    const { body } = await archive.request("POST", "/personas/jobs/claim", { worker: "w", only });
    expect(body).toMatchObject({ code: "stale_build", field: "versus" });
  }
  expect(await archive.count("jobs")).toBe(0);
});

test("children, pins and audits carry the opponent and the seat of their seed, and one side's jobs have neither", async () => {
  const archive = await newArchive({ versus: { opponents } });
  const { spec } = await archive.get("/personas/spec");
  await archive.play([100, 101, 102, 103, 104]);
  await archive.post("/personas/pin", { cell: "tank:strong", genome: genome(9) });
  const jobs = [
    ...(await archive.claim(4, { ...versus, only: "audit" })),
    ...(await archive.claim(200, { ...versus, pins: true })),
  ];
  expect(jobs.map(({ job }) => job)).toEqual(expect.arrayContaining(["audit", "pinned", "mutate"]));
  for (const { cell, seed, opponent, seat } of jobs)
    expect({ opponent, seat }).toEqual(meetingOf(spec, cell, seed));

  const [alone] = await (await newArchive()).claim(1, versus);
  expect(alone).not.toHaveProperty("opponent");
  expect(alone).not.toHaveProperty("seat");
});

test("a client's own pick is refused in an archive of two sides", async () => {
  const archive = await newArchive({ versus: {} });
  const { body } = await archive.request("POST", "/personas/result", archive.run({ job_id: "local-1" }));
  expect([body.code, await archive.count("samples")]).toEqual(["stale_build", 0]);
});

test("an archive of two sides replays exactly, and its copies have its opponents and go on learning", async () => {
  const archive = await newArchive({ versus: { opponents } });
  const learn = async (on) =>
    on.finish(await on.claim(100, versus), ({ seat, seed }) => ({
      survival_s: 100 + 20 * seat + (seed % 30),
    }));
  const first = await snapshotOf(archive);
  for (const spec of [{ genome_version: 2, skills: ["strong"] }, { versus: { opponents: [] } }]) {
    await learn(archive);
    await archive.newEpoch({ spec });
  }
  await archive.newEpoch({ spec: { versus: { opponents: [{ genome: { ...genome(5), v: 2 }, share: 1 }] } } });
  await learn(archive);
  await learn(archive);
  expect(new Set(await verdictsSince(first))).toEqual(new Set(["exact"]));
  const last = await snapshotOf(archive);
  for (const copy of [await fork(last), await imported(await download(last))]) {
    expect(await compare(archive, copy)).toMatchObject({ identical: true });
    expect(await learn(copy)).toHaveLength(100);
  }
});

test("the most opponents, of nearly the largest genomes, fit a request, a row and a snapshot", async () => {
  const names = Array.from({ length: LIMITS.genes }, (_, index) => String(index).padStart(53, "g"));
  const genes = Object.fromEntries(names.map((name) => [name, { min: 0, max: 1, default: 0.123 }]));
  const many = Array.from({ length: LIMITS.opponents }, (_, index) => ({
    genome: { v: 1 },
    share: 1 + index,
  }));
  const archive = await newArchive({ genes, versus: { opponents: many } });
  const { spec } = await archive.get("/personas/spec");
  expect(JSON.stringify(spec).length).toBeGreaterThan(1e6);
  await archive.newEpoch({ spec });
  const copy = await imported(await download(await snapshotOf(archive)));
  expect((await copy.get("/personas/spec")).spec).toEqual(spec);
  const more = { spec: { versus: { opponents: [...many, many[0]] } } };
  expect((await archive.request("POST", "/personas/epoch", more)).body.field).toBe("spec.versus.opponents");
});
