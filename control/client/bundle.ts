import type { Genome } from "../protocol/genome.ts";

/** What `personactl export --bundle` writes: bots to ship inside a game. */
export interface Bundle {
  format: string;
  version: number;
  epoch: number;
  default_genome: Genome;
  bots: { name: string; cell: string; genome: Genome }[];
}
