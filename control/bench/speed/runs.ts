import { cellsOf } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { seededRandom } from "../../model/math/random.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Server } from "./servers.ts";

const CELLS = cellsOf(DEFAULT_SPEC);
const RUNS_PER_GENOME = 5;
const GENOMES_IN_FLIGHT = 40;

/** A fleet's runs without end: whole genomes of the default spec, each played about five times among others. */
export function runMaker(seed: string): () => object {
  const random = seededRandom(seed);
  const drawn = (min: number, max: number): number => Math.round(random.between(min, max) * 1000) / 1000;
  const newGenome = () => ({
    cell: random.pick(CELLS),
    genome: {
      v: 1,
      genes: Object.fromEntries(
        Object.entries(DEFAULT_SPEC.genes).map(([name, { min, max }]) => [name, drawn(min, max)]),
      ),
      weapon_pref: Object.fromEntries(DEFAULT_SPEC.weapons.map((id) => [id, drawn(-1, 1)])),
    },
  });
  const running = Array.from({ length: GENOMES_IN_FLIGHT }, newGenome);
  return () => {
    if (random.below(RUNS_PER_GENOME) === 0) running[random.below(running.length)] = newGenome();
    return {
      ...random.pick(running),
      epoch: 1,
      seed: random.below(2 ** 31),
      survival_s: 100 * Math.exp(0.55 * random.gaussian()),
      finder: "soak",
      worker: `device-${random.below(10)}`,
    };
  };
}

export function batchOf(nextRun: () => object): object {
  return { results: Array.from({ length: LIMITS.batchResults }, nextRun) };
}

export async function fill(server: Server, samples: number): Promise<void> {
  const nextRun = runMaker("fill");
  for (let posted = 0; posted < samples; posted += LIMITS.batchResults)
    await server.send("/personas/results", batchOf(nextRun));
}
