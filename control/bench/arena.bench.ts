// Measures the arena: time and spread of a run, how far a genome can beat the default, and the roles.
import { playArena, type RunOutcome } from "../arena/run.ts";
import { DEFAULT_SPEC } from "../model/default-spec.ts";
import { buildGenome, canonicalGenome } from "../model/genes/genome.ts";
import { seededRandom } from "../model/math/random.ts";
import { aggregateOf } from "../model/math/statistics.ts";
import type { Genome } from "../protocol/genome.ts";
import { printTable } from "./shared/table.ts";

const RUNS = 1000;

function withGenes(genes: Genome["genes"]): () => Genome {
  return () => canonicalGenome(DEFAULT_SPEC, { v: 1, genes });
}

function measure(label: string, skill: string, genomeFor: () => Genome): (string | number)[] {
  const started = performance.now();
  const runs = Array.from({ length: RUNS }, (_, seed) =>
    playArena({ genome: genomeFor(), role: "", skill, seed }),
  );
  const milliseconds = (performance.now() - started) / RUNS;
  const { mean, m2 } = aggregateOf(runs.map((run) => run.survival_s));
  const percent = (matches: (run: RunOutcome) => boolean): number =>
    Math.round((100 * runs.filter(matches).length) / RUNS);
  return [
    label,
    skill,
    mean.toFixed(0),
    `${Math.round((100 * Math.sqrt(m2 / (RUNS - 1))) / mean)}%`,
    milliseconds.toFixed(1),
    DEFAULT_SPEC.roles.map((role) => percent((run) => run.role === role)).join(" / "),
  ];
}

const random = seededRandom("arena bench");
const tuned = { w_damage: 1, new_weapon_bias: 0.5, engage_seek: 1.5, orbit: 0.6 };
printTable(
  ["genome", "skill", "mean (s)", "SD / mean", "ms a run", `% ${DEFAULT_SPEC.roles.join(" / ")}`],
  [
    ...DEFAULT_SPEC.skills.map((skill) => measure("default", skill, withGenes({}))),
    ...DEFAULT_SPEC.roles.map((role) =>
      measure(`w_${role} 0.6`, "median", withGenes({ [`w_${role}`]: 0.6 })),
    ),
    measure("random", "median", () => buildGenome(DEFAULT_SPEC, (gene) => gene.decode([random.uniform()]))),
    measure("four genes tuned", "median", withGenes(tuned)),
  ],
);
