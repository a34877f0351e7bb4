import { seededRandom } from "../../model/math/random.ts";

export const GENES = {
  rate: { min: 0.00001, max: 0.1, default: 0.0003, scale: "log" },
  nudge: { min: 0, max: 0.002, default: 0.0003, step: 0.000001 },
  depth: { type: "int", min: 1, max: 8, default: 3 },
  items: { type: "bool", default: true },
  opening: { type: "choice", options: ["rush", "eco", "turtle"], default: "eco" },
};

export const MEASURES = {
  range: { min: 0, max: 40, bins: 2 },
  fights: { min: 0, max: 1, bins: 3, labels: ["shy", "wary", "bold"] },
};

const COMMON = { skills: ["easy", "hard"], genes: GENES };
const TARGETS = { easy: 0.3, hard: 0.7 };

export const SPECS = {
  "a cost with measures": { ...COMMON, measures: MEASURES, objective: { goal: "min", min: 0, max: 1 } },
  "win targets with measures": {
    ...COMMON,
    measures: MEASURES,
    objective: { kind: "win", goal: "target", targets: TARGETS },
  },
  "measures, placed by run": {
    ...COMMON,
    measures: MEASURES,
    objective: { min: 0, max: 1 },
    rules: { placement: "run" },
  },
  "wins with roles, placed by genome": {
    ...COMMON,
    roles: ["a", "b", "c"],
    objective: { kind: "win" },
    rules: { placement: "genome" },
  },
};

export const withDepth = (depth) => ({ v: 1, genes: { depth } });

/** Runs of a few genomes whose styles lie near the edges of cells, so that they often change cells. */
export function wanderingRuns(spec, count) {
  const random = seededRandom("wandering");
  return Array.from({ length: count }, (_, seed) => {
    const depth = 1 + random.below(8);
    const strength = depth / 10 + 0.2 * random.uniform();
    return {
      seed,
      genome: withDepth(depth),
      cell: `${random.pick(spec.roles ?? ["shy-range1"])}:${random.pick(spec.skills)}`,
      survival_s: spec.objective.kind === "win" ? Number(random.chance(strength)) : strength,
      measures: spec.measures && {
        fights: 0.33 + 0.3 * random.gaussian(),
        range: 20 + 10 * random.gaussian(),
      },
      metrics: random.chance(0.7) ? { kills: random.below(9) } : undefined,
      gold: random.uniform(),
      job: random.chance(0.15) ? "audit" : "mutate",
      worker: random.pick(["a", "b", "bad"]),
    };
  });
}
