import { z } from "zod";
import { named, optional } from "./fields.ts";
import { LIMITS } from "./limits.ts";

export const GeneValue = z.number().min(-LIMITS.geneMagnitude).max(LIMITS.geneMagnitude);

export type GeneValue = z.infer<typeof GeneValue>;

/** Unknown fields pass through only so that they count toward the genome's size. */
export const PostedGenome = z
  .looseObject({ v: z.int(), genes: optional(named(GeneValue)), weapon_pref: optional(named(GeneValue)) })
  .meta({ id: "PostedGenome" });
export type PostedGenome = z.infer<typeof PostedGenome>;

export const Genome = z
  .object({
    v: z.int(),
    genes: z.record(z.string(), z.number()),
    weapon_pref: z.record(z.string(), z.number()),
  })
  .meta({ id: "Genome" });
export type Genome = z.infer<typeof Genome>;

/** A genome with its identity and descent. */
export const lineageFields = {
  genome_hash: z.string(),
  genome: Genome,
  parent_id: z.string().nullable(),
  generation: z.int(),
};

export const Warnings = z.array(z.string()).optional().describe("Where the genome departs from the spec");
