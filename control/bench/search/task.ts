import type { Genome } from "../../protocol/genome.ts";
import type { Spec } from "../../protocol/spec.ts";

/** A game for a search to learn. The search sees only `spec` and what `play` gives. */
export interface Task {
  spec: Spec;
  play(genome: Genome, cell: string, seed: number): { cell: string; survival_s: number };
  /** The genome's true mean in a cell, or a mean over seeds that no search is given. */
  truth(genome: Genome, cell: string): number;
  /** One cell's share in the archive's quality, from its elite's true mean. */
  worth(trueMean: number | undefined, cell: string): number;
}

export interface Holding {
  cell: string;
  genome: Genome;
}

/** Seeds from here up are kept for judging. Searches draw theirs below. */
export const FRESH_SEEDS = 2 ** 31;
