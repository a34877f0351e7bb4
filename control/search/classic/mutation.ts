import { genesOf, valueIn } from "../../model/genes/gene-space.ts";
import { buildGenome } from "../../model/genes/genome.ts";
import type { Random } from "../../model/math/random.ts";
import type { Genome } from "../../protocol/genome.ts";
import type { Spec } from "../../protocol/spec.ts";

/** Both are shares of a gene's range. */
export interface MutationSteps {
  /** The standard deviation of a gene's step. */
  step: number;
  /** How far the target role's gene rises. */
  roleStep: number;
}

export const DEFAULT_STEPS: MutationSteps = { step: 0.15, roleStep: 0.15 };

/** Two or three genes take a Gaussian step, and the genes of the target role rise. */
export function mutate(
  spec: Spec,
  parent: Genome,
  targetRole: string,
  random: Random,
  { step, roleStep }: MutationSteps = DEFAULT_STEPS,
): Genome {
  const stepping = random.sample([...genesOf(spec).keys()], 2 + random.below(2));
  return buildGenome(spec, (gene, index) => {
    const noise = stepping.includes(index) ? step * random.gaussian() : 0;
    const rise = gene.role === targetRole ? roleStep : 0;
    return gene.shift(valueIn(parent, gene), noise + rise, random);
  });
}

/** Each gene comes from either parent, with equal odds. */
export function crossover(spec: Spec, first: Genome, second: Genome, random: Random): Genome {
  return buildGenome(spec, (gene) => valueIn(random.chance(0.5) ? first : second, gene));
}
