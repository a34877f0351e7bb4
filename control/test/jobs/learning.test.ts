import { expect, test } from "vitest";
import { GAMES } from "../../bench/goals/games.ts";
import { makeWorld, WORLDS } from "../../bench/search/tasks/worlds.ts";
import { MemoryArchive } from "../../bench/shared/memory-archive.ts";
import { cellsOf } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { seededRandom } from "../../model/math/random.ts";
import { classicPick } from "../../search/classic/classic-picker.ts";
import { claimJobs } from "../../src/features/jobs/claim.ts";
import { faultsOf } from "../doctor/faults.ts";
import { invocationAt, newArchive } from "../harness.ts";

/** Plays `runs` leased jobs with seeded planning, and gives them all. */
async function learn(archive, runs, play, seed = "") {
  const played = [];
  while (played.length < runs) {
    const { jobs } = await claimJobs(
      invocationAt(0),
      archive.name,
      { worker: "w", count: 50, lease_s: 60, pins: false },
      `${seed}${played.length}`,
    );
    await archive.finish(jobs, play);
    played.push(...jobs);
  }
  return played;
}

const share = (list, matches) => list.filter(matches).length / list.length;

test("2,000 leased runs take a noisy world from 0.4 to above 0.6, and audits verify its elites", async () => {
  const world = makeWorld(WORLDS.smooth, "test");
  const archive = await newArchive({ rules: { calibrate_every: 200 } });
  const jobs = await learn(archive, 2000, (job) => world.play(job.genome, job.cell, job.seed));

  const { elites } = await archive.personas();
  const worths = elites.map(({ genome, cell }) => world.worth(world.truth(genome, cell), cell));
  expect(worths.reduce((a, b) => a + b) / 12).toBeGreaterThan(0.6);
  expect(share(jobs, (job) => job.job === "audit")).toBeCloseTo(0.05, 1.7);
  expect(share(elites, (elite) => elite.verified_s !== null)).toBeGreaterThan(0.7);
  expect(
    (await archive.get("/personas/judges")).judges.find((judge) => judge.status === "champion").id,
  ).toBeGreaterThan(1);
});

test("a game with no noise, no role genes and a negative objective is solved closely", async () => {
  const genes = Object.fromEntries([..."abcdef"].map((name) => [name, { min: -10, max: 10, default: 0 }]));
  const archive = await newArchive({
    roles: ["only"],
    skills: ["one"],
    genes,
    objective: { min: -1e6, max: 0 },
  });
  const cost = (genome) => Object.values(genome.genes).reduce((sum, value, n) => sum + (value - n) ** 2, 0);
  await learn(archive, 2000, (job) => ({ survival_s: -cost(job.genome) }), "learning ");
  // The default genome costs 55.
  expect((await archive.personas()).elites[0].mean_s).toBeGreaterThan(-0.5);
});

test("a cell that the game cannot reach gets a small part of the budget", async () => {
  const archive = await newArchive();
  const play = ({ cell, seed }) => ({ cell: cell.replace("utility", "tank"), survival_s: 50 + (seed % 100) });
  const late = (await learn(archive, 3000, play)).slice(2000);
  // Its even share would be a quarter.
  expect(share(late, (job) => job.cell.startsWith("utility"))).toBeLessThan(0.06);
  expect((await archive.personas()).elites).toHaveLength(9);
});

test("devices that pick their own jobs keep working beside leased ones, and rank as the benchmark's baselines do", async () => {
  const world = makeWorld(WORLDS.smooth, "devices");
  const archive = await newArchive();
  const memory = new MemoryArchive(DEFAULT_SPEC);
  const random = seededRandom("devices");
  for (let round = 0; round < 60; round++) {
    const pick = classicPick(DEFAULT_SPEC, await archive.personas(), random);
    const leased = await archive.claim(2);
    const orders = [...Array.from({ length: 5 }, () => ({ ...pick, seed: random.below(1e9) })), ...leased];
    const runs = orders.map((order) => ({
      ...order,
      target_cell: order.cell,
      ...world.play(order.genome, order.cell, order.seed),
    }));
    await archive.results(runs);
    for (const run of runs.filter(({ job }) => job !== "audit")) memory.add(run, run.survival_s);
  }
  const { elites, candidates } = await archive.personas();
  const holders = (list) => Object.fromEntries(list.map((elite) => [elite.cell, elite.genome_hash]));
  expect(elites.length).toBeGreaterThan(8);
  expect(holders(elites)).toEqual(holders(memory.elites));
  expect(candidates[0].ucb_s).toBeCloseTo(Math.max(...memory.candidates.map((member) => member.ucb_s)), 6);
});

test.for([1, 40])(
  "a device's outstanding find with %i samples takes the cell, and the search goes on from it",
  async (samples) => {
    const genes = Object.fromEntries([..."abcdef"].map((name) => [name, { min: 0, max: 1, default: 0 }]));
    const archive = await newArchive({ roles: ["tank"], skills: ["strong"], genes });
    const isPeak = (genome) => Object.values(genome.genes).every((value) => value > 0.6);
    const play = ({ genome, seed }) => ({
      survival_s: (isPeak(genome) ? 1000 : 10) * (1 + (seed % 10) / 50 + genome.genes.a / 100),
    });
    await learn(archive, 200, play);
    const peak = { v: 1, genes: Object.fromEntries([..."abcdef"].map((name) => [name, 0.9])) };
    await archive.play(Array(samples).fill(1000), { genome: peak });

    const jobs = await learn(archive, 1200, play);
    expect(isPeak((await archive.personas()).elites[0].genome)).toBe(true);
    expect(share(jobs.slice(100, 400), (job) => isPeak(job.genome))).toBeGreaterThan(0.3);
  },
);

test.for(Object.keys(GAMES))("the search finds the answer to %s", async (name) => {
  const game = GAMES[name](seededRandom("test"));
  const archive = await newArchive(game.spec);
  await learn(archive, game.runs, (job) => ({ survival_s: undefined, ...game.play(job) }));
  const { elites } = await archive.personas();
  expect(elites).toHaveLength(cellsOf((await archive.get("/personas/spec")).spec).length);
  expect(elites.filter((elite) => game.miss(elite) > 1)).toEqual([]);
  expect(await faultsOf(archive)).toEqual([]);
});
