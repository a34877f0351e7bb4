import { expect, test } from "vitest";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { seededRandom } from "../../model/math/random.ts";
import { plan } from "../../search/planner.ts";
import { breedingShare, drawSource } from "../../search/sources.ts";
import { newPlanner } from "../../search/state.ts";

const spec = DEFAULT_SPEC;
const VIEW = { elites: [], candidates: [], seeds: [], defaultAudits: [], running: [], coefficients: [] };
const planWith = (planner, outcomes = [], seed = 1) =>
  plan(spec, planner, VIEW, outcomes, 200, seededRandom(seed));

/** A planner that has seen one source's entrants beat the children by `gain`, and the others' by 1. */
function afterSeeing(source, gain) {
  const planner = newPlanner(spec, []);
  const outcome = (purpose, seed, score) => ({
    purpose,
    seed,
    target: "tank:weak",
    cell: "tank:weak",
    genome_hash: "",
    survival_s: score * (seed % 2 ? 70 : 130),
  });
  const children = Array.from({ length: 40 }, (_, seed) => outcome("plus", seed, 1));
  const entrants = Array.from({ length: 60 }, (_, seed) =>
    ["settled", "recent", "bred", "recheck"].map((name) => outcome(name, seed, name === source ? gain : 1)),
  );
  planWith(planner, [...children, ...entrants.flat()]);
  return planner;
}

test.for(["settled", "recent", "bred", "recheck"])(
  "the source %s gets the entries once its entrants do best",
  (source) => {
    const [planner, random] = [afterSeeing(source, 1.6), seededRandom(1)];
    const draws = Array.from({ length: 100 }, () => drawSource(planner, random));
    expect(draws.filter((drawn) => drawn === source).length).toBeGreaterThan(90);
    expect(breedingShare(planner, random)).toBeCloseTo(["bred", "recheck"].includes(source) ? 0.5 : 0.04, 1);
  },
);

test("a planner that was stored as JSON plans as the one in memory does", () => {
  const planner = afterSeeing("recent", 2);
  expect(planWith(JSON.parse(JSON.stringify(planner)), [], 2)).toEqual(planWith(planner, [], 2));
});

test("a child's role gene stands clear of the other role genes", () => {
  for (const { cell, birth } of planWith(newPlanner(spec, [])).children) {
    const [role] = cell.split(":");
    const others = spec.roles
      .filter((other) => other !== role)
      .map((other) => birth.genome.genes[`w_${other}`]);
    expect(birth.genome.genes[`w_${role}`] - Math.max(...others)).toBeGreaterThan(0.47);
  }
});

test("twins share a seed and mirror each other around their role's old elite", () => {
  const genome = { ...defaultGenome(spec), weapon_pref: { cannon: 0.1 } };
  const planner = newPlanner(spec, [{ cell: "tank:weak", genome }]);
  const { children } = planWith(planner);
  const at = children.findIndex((child) => child.purpose === "plus");
  const [plus, minus] = children.slice(at, at + 2);
  expect([minus.purpose, minus.seed, minus.cell]).toEqual(["minus", plus.seed, plus.cell]);
  expect(plus.birth.genome.weapon_pref.cannon + minus.birth.genome.weapon_pref.cannon).toBeCloseTo(0.2, 2);
});
