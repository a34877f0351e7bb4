import { expect, test } from "vitest";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { seededRandom } from "../../model/math/random.ts";
import { freshSpec } from "../../model/spec.ts";
import { seatOf } from "../../model/versus.ts";
import { search, taskOf } from "./in-memory.ts";

const UNIT = { min: 0, max: 1, default: 0.2 };
const spec = freshSpec(DEFAULT_SPEC, {
  roles: ["bot"],
  skills: ["s"],
  genes: { a: UNIT, b: UNIT, c: UNIT },
  versus: {},
});

/** By group, how many more of its jobs had seat 0 than seat 1. */
function leans(jobs, groupOf) {
  const groups = new Map();
  for (const job of jobs)
    groups.set(groupOf(job), (groups.get(groupOf(job)) ?? 0) + 1 - 2 * seatOf(job.seed));
  return [...groups.values()].map(Math.abs);
}

test("a genome's runs and its audits take the seats in turn, and twins keep one seed", async () => {
  // The best genome lies inside the ranges. At a corner many children would be one genome, each on a random seed of its own.
  const play = ({ genome: { genes }, seed }) =>
    300 -
    200 * Math.hypot(genes.a - 0.6, genes.b - 0.5, genes.c - 0.7) -
    30 * seatOf(seed) +
    20 * seededRandom(seed).gaussian();
  const { played } = await search(taskOf(spec, play), 1500);
  const audits = played.filter(({ job }) => job === "audit");
  const contested = new Set(played.filter(({ job }) => job === "candidate").map((job) => job.genome_hash));
  const contests = played.filter((job) => job.job !== "audit" && contested.has(job.genome_hash));
  for (const found of [leans(audits, (job) => job.genome_hash), leans(contests, (job) => job.genome_hash)]) {
    expect(found.length).toBeGreaterThan(4);
    expect(found.filter((lean) => lean > 1).length).toBe(0);
  }
  expect(played.filter(({ sharesSeed }) => sharesSeed)).toEqual([]);
  const twins = played.filter(({ job, purpose }) => job === "mutate" && purpose.startsWith("antithetic"));
  expect(twins.length).toBeGreaterThan(20);
  expect(new Set(twins.map(({ seed }) => seed)).size).toBe(Math.ceil(twins.length / 2));
});
