// No region, start or bound at which a game fails, is flat, or is wildly out of scale may stall the search.

import { expect, test } from "vitest";
import { MemoryServer } from "../../bench/search/memory-server.ts";
import { HAZARDS } from "../../bench/search/tasks/hazards.ts";
import { numbered, specOf } from "../../bench/search/tasks/spec.ts";
import { seededRandom } from "../../model/math/random.ts";
import { search, taskOf, usualQuality } from "./in-memory.ts";

// The best that the hill allows is 0.92 where g0 must stay below 0.6, and 0.91 on the slant.
test.for([
  ["crash above 0.6", 0.75],
  ["crash on a slant", 0.75],
  ["crash at the start", 0.9],
  ["crash at a bound", 0.9],
  ["better but crashing", 1],
])("with a %s, under a fifth of late attempts fail, and the elite is sound", async ([name, least]) => {
  // A single search can fail more than that, so it is the mean of three.
  let failures = 0;
  for (const seed of [1, 2, 3]) {
    const task = HAZARDS[name];
    const { played, quality } = await search(task, 2000, new MemoryServer(task.spec, seededRandom(seed)));
    failures += played.slice(-500).filter(({ hasFailed }) => hasFailed).length;
    expect(quality).toBeGreaterThanOrEqual(least);
  }
  expect(failures / 1500).toBeLessThan(0.2);
});

test.for([
  ["crash on any tenth seed", 0.9],
  ["penalty of 100", 0.8],
  ["penalty of a million", 0.8],
  ["tiny scores", 0.9],
  ["flat start", 0.9],
  ["no wins at the start", 0.65],
  ["shared role", 0.98],
])("with %s, 1,000 runs reach %f", async ([name, least]) => {
  expect(await usualQuality(HAZARDS[name], 1000)).toBeGreaterThanOrEqual(least);
});

test("a game that never fails has no walls, and one that fails at random builds none", async () => {
  for (const name of ["plain hill", "crash on any tenth seed"])
    expect((await search(HAZARDS[name], 1000)).server.planner.walls[0].standing).toEqual([]);
});

test("a wall falls once the crash behind it is mended", async () => {
  const { server } = await search(HAZARDS["crash above 0.6"], 1000);
  expect(server.planner.walls[0].standing).not.toEqual([]);
  const mended = {
    ...HAZARDS["plain hill"],
    play: async (jobs) =>
      (await HAZARDS["plain hill"].play(jobs)).map((run) => ({ ...run, survival_s: 100 * run.survival_s })),
  };
  const { played } = await search(mended, 3000, server);
  expect(played.slice(-1000).filter(({ genome }) => genome.genes.g0 > 0.7).length).toBeGreaterThan(200);
});

const TWO_SKILLS = {
  skills: ["broken", "sound"],
  genes: numbered(3, { min: 0, max: 1, default: 0.4 }),
  objective: { min: -9, max: 9 },
};
const crashingIf = (crashes) =>
  taskOf(specOf(TWO_SKILLS), ({ cell, genome: { genes }, seed }) =>
    cell.endsWith("broken") && crashes(genes)
      ? undefined
      : -((genes.g0 - 0.8) ** 2) + 0.02 * seededRandom(seed, genes.g0).gaussian(),
  );

test.for([
  ["always", () => true],
  ["above 0.5", ({ g0 }) => g0 > 0.5],
])("a skill that crashes %s takes few runs, and holds no other back", async ([, crashes]) => {
  const { server, played } = await search(crashingIf(crashes), 2000);
  expect(played.slice(-500).filter(({ hasFailed }) => hasFailed).length).toBeLessThan(100);
  expect(server.archive.elites.find(({ cell }) => cell === "bot:sound").genome.genes.g0).toBeGreaterThan(
    0.68,
  );
});
