import type { Genome, MixBot } from "../protocol/genome.ts";
import type { Elite } from "../protocol/personas.ts";

/** What `personactl export --bundle` writes: bots to ship inside a game. */
export interface Bundle {
  format: string;
  version: number;
  epoch: number;
  default_genome: Genome;
  /** An older bundle has only each bot's name, cell and genome. */
  bots: (Pick<Elite, "name" | "cell" | "genome"> &
    Partial<
      Pick<
        Elite,
        | "genome_hash"
        | "verified_s"
        | "verified_low"
        | "verified_high"
        | "verified_samples"
        | "target_status"
        | "capped_share"
      >
    >)[];
  /** In a game of two sides, the epoch's opponents. */
  mix?: MixBot[];
  /** For `benchmark` and `balance`, and for its tick limit. An older bundle has none. */
  spec?: object;
}
