import { axesOf, buildGenome, valueOn } from "../../model/genes/gene-space.ts";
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
  const stepping = random.sample([...axesOf(spec).keys()], 2 + random.below(2));
  return buildGenome(spec, (axis, index) => {
    const noise = stepping.includes(index) ? step * random.gaussian() : 0;
    const rise = axis.role === targetRole ? roleStep : 0;
    return valueOn(axis, parent) + (noise + rise) * (axis.max - axis.min);
  });
}

/** Each gene comes from either parent, with equal odds. */
export function crossover(spec: Spec, first: Genome, second: Genome, random: Random): Genome {
  return buildGenome(spec, (axis) => valueOn(axis, random.chance(0.5) ? first : second));
}

/** A worker may post any safe integer, and a child's must be one too, or it could be neither posted nor imported. */
export function generationAfter(parent?: { generation: number }): number {
  return Math.min((parent?.generation ?? 0) + 1, Number.MAX_SAFE_INTEGER);
}
