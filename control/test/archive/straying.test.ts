import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { strays } from "../../model/promotion.ts";
import { correctionsOf } from "../../model/revisions.ts";
import { Result } from "../../protocol/results.ts";
import { postResults } from "../../src/features/results/post.ts";
import { genome, invocationAt, newArchive } from "../harness.ts";
import { snapshotOf, verdictsSince } from "../lab/lab.ts";

const [TANK, OTHER] = ["tank:strong", "support:strong"];
const HIT = { genome: genome(1), cell: TANK, target_cell: TANK, survival_s: 110 };
const MISS = { ...HIT, cell: OTHER };
const LOYAL = { ...HIT, genome: genome(2), survival_s: 100 };
const times = (count, run) => Array(count).fill(run);
const heldWith = async (archive) =>
  (await archive.personas()).elites.find(({ cell }) => cell === TANK).mean_s;

test.for([
  ["misses most of its runs", true, [...times(5, MISS), ...times(4, HIT)]],
  ["misses half of them", false, [...times(4, MISS), ...times(4, HIT)]],
  ["misses only in audits", false, [...times(9, { ...MISS, job: "audit" }), ...times(4, HIT)]],
  [
    "plays the cell now and then by accident",
    true,
    [...times(9, MISS), ...times(4, HIT)].map((run) => ({ ...run, target_cell: OTHER })),
  ],
  ["always plays it, though aimed elsewhere", false, times(4, { ...HIT, target_cell: OTHER })],
  [
    "plays whichever role it is given",
    false,
    [...times(9, { ...MISS, target_cell: OTHER }), ...times(4, HIT)],
  ],
  [
    "has runs with no target",
    false,
    [...times(9, MISS), ...times(4, HIT)].map(({ target_cell, ...run }) => run),
  ],
])("a better genome that %s is kept from a held cell: %s", async ([, isStray, runs]) => {
  expect(
    strays(
      TANK,
      runs.filter(({ job }) => job !== "audit"),
    ),
  ).toBe(isStray);
  const archive = await newArchive();
  await archive.results([...times(4, LOYAL), ...runs]);
  expect(await heldWith(archive)).toBe(isStray ? 100 : 110);
});

test("a stray fills an empty cell, yields it, and wins it back once it hits half its runs, in a batch as singly", async () => {
  const runs = [...times(6, MISS), ...times(4, HIT), ...times(4, LOYAL), HIT, HIT, MISS, LOYAL];
  const [singly, batched] = [await newArchive(), await newArchive()];
  const snapshot = await snapshotOf(singly);
  const answers = [];
  for (const run of runs) answers.push(await singly.result(run));
  expect(answers.flatMap(({ promoted }, run) => (promoted ? run : []))).toEqual([3, 9, 13, 15, 17]);
  expect(await batched.results(runs)).toEqual(answers);
  expect((await singly.get("/personas/doctor/statistics")).faults).toEqual([]);
  expect(new Set(await verdictsSince(snapshot))).toEqual(new Set(["exact"]));
});

test("excluding a genome's misses gives it the cell that they kept from it, and undoing that takes it away", async () => {
  const archive = await newArchive();
  const snapshot = await snapshotOf(archive);
  await archive.results([...times(4, LOYAL), ...times(5, { ...MISS, worker: "bad" }), ...times(4, HIT)]);
  const { id } = await archive.post("/personas/exclusions", {
    worker: "bad",
    reason: "names the wrong role",
  });
  expect(await heldWith(archive)).toBe(110);
  await archive.request("DELETE", `/personas/exclusions/${id}`);
  expect(await heldWith(archive)).toBe(100);
  expect(new Set(await verdictsSince(snapshot))).toEqual(new Set(["exact"]));
});

test("a ledger from before this rule, in which a stray won by its score, replays exactly", async () => {
  const archive = await newArchive();
  const snapshot = await snapshotOf(archive);
  await archive.results([...times(4, LOYAL), ...times(5, MISS), ...times(3, HIT)]);
  const earlier = {
    ...invocationAt(Date.now() + 1000),
    revision: correctionsOf([{ data: { revision: 4 } }]),
  };
  await postResults(earlier, archive.name, [Result.parse(archive.run(HIT))]);
  expect(await heldWith(archive)).toBe(110);
  expect(new Set(await verdictsSince(snapshot))).toEqual(new Set(["exact"]));
});

test("a genome that plays every role it is given costs a contest no more rows as its runs grow", async () => {
  const archive = await newArchive();
  await archive.results([...times(4, HIT), ...times(4, LOYAL)]);
  const rowsRead = async () =>
    (await archive.request("POST", "/personas/result", archive.run(LOYAL))).cost.read;
  const before = await rowsRead();
  await archive.results(times(100, { ...MISS, target_cell: OTHER }));
  expect(await rowsRead()).toBeLessThan(before + 5);
});

test("in an epoch from before the list of wanderers, a stray is still found", async () => {
  const archive = await newArchive();
  await archive.results([...times(5, MISS), ...times(4, HIT)]);
  for (const sql of ["UPDATE epochs SET metric_names = NULL", "DELETE FROM wanderers"])
    await env.DB.prepare(`${sql} WHERE archive_id = ?`).bind(archive.id).run();
  await archive.results(times(4, LOYAL));
  expect(await heldWith(archive)).toBe(100);
});

test("leased jobs soon give a stray's cell to a genome that plays the role", async () => {
  const archive = await newArchive({ roles: ["tank", "support"], skills: ["strong"] });
  const { genome_hash } = (await archive.results([...times(90, MISS), ...times(40, HIT)]))[0];
  for (let claim = 0; claim < 4; claim++) {
    const jobs = await archive.claim(16);
    await archive.results(
      jobs.map((job) => ({ ...job, ...(job.genome_hash === genome_hash ? MISS : { survival_s: 50 }) })),
    );
  }
  expect(await heldWith(archive)).toBe(50);
});
