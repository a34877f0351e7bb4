import { expect, test } from "vitest";
import { numbered, specOf } from "../../bench/search/tasks/spec.ts";
import { seededRandom } from "../../model/math/random.ts";
import { aggregateOf } from "../../model/math/statistics.ts";
import { search, taskOf } from "./in-memory.ts";

const spec = specOf({
  roles: ["a", "b", "c"],
  skills: ["x", "y"],
  genes: numbered(4, { min: 0, max: 1, default: 0.5 }),
  objective: { min: -99, max: 99 },
});
const luckOf = ({ seed, genome_hash }) => seededRandom(seed, genome_hash).gaussian();

test("on pure noise, leaders are believed to be within a third of a standard deviation of the truth", async () => {
  const { server } = await search(taskOf(spec, luckOf), 3000);
  expect(Math.abs(aggregateOf(server.planner.cells.map(({ level }) => level)).mean)).toBeLessThan(0.33);
});

test("a race makes no new bots, ends by itself, and leaves each cell to the one that is believed best", async () => {
  const task = taskOf(spec, (job) => 3 * job.genome.genes.g0 + luckOf(job));
  const { server } = await search(task, 1500);
  const raced = [];
  for (let jobs = server.claim(32, true); jobs.length > 0; jobs = server.claim(32, true)) {
    for (const [index, run] of (await task.play(jobs)).entries()) server.finish(jobs[index], run);
    raced.push(...jobs);
  }
  // One child may have been left in the queue.
  expect(raced.slice(1).filter(({ job }) => job === "mutate")).toEqual([]);
  expect(raced.length).toBeGreaterThan(20);
  expect(server.archive.elites.map(({ genome_hash }) => genome_hash).sort()).toEqual(
    server.planner.cells.map(({ members }) => members[0].genome_hash).sort(),
  );
});

test("where straying from a role scores more, its nominees and its elites still play it", async () => {
  // The higher its first gene, the more it scores, and the more often it plays "a".
  const task = taskOf(spec, (job) => {
    const { g0 } = job.genome.genes;
    const role = seededRandom(job.seed, "role").chance(g0 ** 2) ? "a" : job.cell[0];
    return { cell: role + job.cell.slice(1), survival_s: 5 * g0 + luckOf(job) };
  });
  const { played, server } = await search(task, 4000);
  const strays = played
    .filter(({ cell, purpose }) => cell[0] !== "a" && purpose === "antithetic:best")
    .map(({ genome }) => genome.genes.g0 ** 2);
  expect(strays.length).toBeGreaterThan(100);
  expect(aggregateOf(strays).mean).toBeLessThan(0.35);
  const held = server.archive.elites.filter(({ cell }) => cell[0] !== "a");
  expect(held.map(({ genome }) => genome.genes.g0 ** 2 < 0.5)).toEqual([true, true, true, true]);
});

test("a stray that scores far more loses its cell within a few claims, and is not played there again", async () => {
  const task = taskOf(spec, luckOf);
  const { server } = await search(task, 1000);
  const stray = { ...server.archive.elites.find(({ cell }) => cell === "b:x") };
  const aimed = { ...stray, target_cell: "b:x" };
  for (let run = 0; run < 50; run++) server.archive.add(aimed, 90);
  for (let run = 0; run < 500; run++) server.archive.add({ ...aimed, cell: "c:x" }, -90);
  const { played } = await search(task, 200, server);
  expect(server.archive.elites.map(({ genome_hash }) => genome_hash)).not.toContain(stray.genome_hash);
  // The first claim may hand out jobs that were queued before it strayed.
  const replays = played
    .slice(32)
    .filter(({ job, genome_hash }) => job !== "audit" && genome_hash === stray.genome_hash);
  expect(replays).toEqual([]);
});
