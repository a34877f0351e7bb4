import { expect, test } from "vitest";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { seededRandom } from "../../model/math/random.ts";
import { EMITTER_PURPOSES, EMITTERS } from "../../search/emitters/index.ts";
import { plan } from "../../search/planner.ts";
import { drawSource, scheduleEmitters } from "../../search/scheduler.ts";
import { PURPOSES, SOURCE_NAMES } from "../../search/sources.ts";
import { newPlanner, parsePlanner } from "../../search/state.ts";

const spec = DEFAULT_SPEC;
const VIEW = { elites: [], candidates: [], seedGenomes: [], defaultAudits: [], running: [], judge: [] };
const planWith = (planner, outcomes = [], seed = 1) =>
  plan(spec, planner, VIEW, outcomes, 200, seededRandom(seed));
const finished = (job, survival_s) => ({ ...job, played: job.cell, survival_s });

/** A planner that has seen one source's entrants beat the children by `gain`, and the others' by 1. */
function afterSeeing(source, gain) {
  const planner = newPlanner(spec, []);
  const outcome = (job, purpose, seed, score) =>
    finished({ job, purpose, seed, cell: "tank:weak", genome_hash: "" }, score * (seed % 2 ? 70 : 130));
  const children = Array.from({ length: 40 }, (_, seed) => outcome("mutate", "plus", seed, 1));
  const entrants = Array.from({ length: 60 }, (_, seed) =>
    SOURCE_NAMES.map((name) => outcome("candidate", name, seed, name === source ? gain : 1)),
  );
  planWith(planner, [...children, ...entrants.flat()]);
  return planner;
}

test.for(["settled", "recent", "bred", "recheck"])(
  "the source %s gets the entries once its entrants do best",
  (source) => {
    const [planner, random] = [afterSeeing(source, 1.6), seededRandom(1)];
    const draws = Array.from({ length: 100 }, () => drawSource(spec, planner, random));
    expect(draws.filter((drawn) => drawn === source).length).toBeGreaterThan(90);
    const emitters = Array.from({ length: 4000 }, scheduleEmitters(spec, planner, random));
    const bredShare = emitters.filter(({ name }) => name === "breeding").length / emitters.length;
    expect(bredShare).toBeCloseTo(["bred", "recheck"].includes(source) ? 0.5 : 0.04, 1);
  },
);

test("a planner that was stored as JSON plans as the one in memory does", () => {
  const planner = afterSeeing("recent", 2);
  expect(planWith(parsePlanner(spec, JSON.stringify(planner)), [], 2)).toEqual(planWith(planner, [], 2));
});

test("an emitter that a stored state lacks starts with the next claim", () => {
  const planner = { ...newPlanner(spec, []), emitters: {} };
  expect(planWith(planner)).toEqual(planWith(newPlanner(spec, [])));
});

test("no two emitters share a purpose", () => {
  const purposes = EMITTERS.flatMap(({ emitter }) => [
    ...Object.keys(emitter.children),
    ...Object.keys(emitter.sources),
  ]);
  expect(purposes).toEqual(EMITTER_PURPOSES);
  expect(new Set(PURPOSES).size).toBe(PURPOSES.length);
});

test("a child's role gene stands clear of the other role genes", () => {
  for (const { cell, child } of planWith(newPlanner(spec, [])).children) {
    const [role] = cell.split(":");
    const others = spec.roles
      .filter((other) => other !== role)
      .map((other) => child.genome.genes[`w_${other}`]);
    expect(child.genome.genes[`w_${role}`] - Math.max(...others)).toBeGreaterThan(0.47);
  }
});

test("twins share a seed and mirror each other around their role's old elite", () => {
  const genome = { ...defaultGenome(spec), weapon_pref: { cannon: 0.1 } };
  const { children } = planWith(newPlanner(spec, [{ cell: "tank:weak", genome }]));
  const at = children.findIndex((job) => job.purpose === "plus");
  const [plus, minus] = children.slice(at, at + 2);
  expect([minus.purpose, minus.seed, minus.cell]).toEqual(["minus", plus.seed, plus.cell]);
  expect(plus.child.genome.weapon_pref.cannon + minus.child.genome.weapon_pref.cannon).toBeCloseTo(0.2, 2);
});

test("children that an excluded worker played teach nothing, and then teach as if an honest one had played them first", () => {
  const [direct, detoured] = [newPlanner(spec, []), newPlanner(spec, [])];
  const [{ children }] = [planWith(direct), planWith(detoured)];
  const genomes = new Map(children.map(({ child }) => [child.hash, child.genome]));
  const honestly = (job) => finished(job, 100 * genomes.get(job.genome_hash).genes.kite);

  const excluded = children.map((job) => ({ ...finished(job, 5000), excluded: true }));
  const again = planWith(detoured, excluded).dependent.filter(({ job }) => job === "mutate");
  expect(detoured).toMatchObject({ runs: 0, typical: 0, emitters: direct.emitters });
  expect(again.map(({ genome_hash }) => genome_hash)).toEqual(children.map(({ genome_hash }) => genome_hash));

  planWith(direct, children.map(honestly));
  planWith(detoured, again.map(honestly));
  expect(direct.emitters.gaussian.strategy.pairs).toBeGreaterThan(80);
  expect(detoured.emitters).toEqual(direct.emitters);
});
