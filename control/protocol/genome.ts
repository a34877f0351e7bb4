import * as z from "zod";
import { quote } from "./errors.ts";
import { Label, named, optional } from "./fields.ts";
import { LIMITS } from "./limits.ts";

export const GeneNumber = z.number().min(-LIMITS.geneMagnitude).max(LIMITS.geneMagnitude);

/** Which of these a gene takes is for the spec to say. */
export const GeneValue = z.union([GeneNumber, z.boolean(), Label], {
  error: ({ input }) =>
    input === undefined
      ? "is required"
      : `must be a finite number, true, false or an option's name (got ${quote(input)})`,
});

export type GeneValue = z.infer<typeof GeneValue>;

/** Unknown fields pass through only so that they count toward the genome's size. */
export const PostedGenome = z
  .looseObject({ v: z.int(), genes: optional(named(GeneValue)), weapon_pref: optional(named(GeneNumber)) })
  .meta({ id: "PostedGenome" });
export type PostedGenome = z.infer<typeof PostedGenome>;

export const Genome = z
  .object({
    v: z.int(),
    genes: z.record(z.string(), z.union([z.number(), z.boolean(), z.string()])),
    weapon_pref: z.record(z.string(), z.number()),
  })
  .meta({ id: "Genome" });
export type Genome = z.infer<typeof Genome>;

/** What a job has besides, in a game of two sides. */
export const Meeting = z.object({
  opponent: z.object({ genome: Genome, role: z.string(), skill: z.string() }),
  seat: z.literal([0, 1]).describe("0 if the job's own genome moves first or plays the first side"),
});
export type Meeting = z.infer<typeof Meeting>;

/** One bot of the mix that a game ships. `share` is how often to draw it at its skill. */
export const MixBot = z.object({
  name: z.string(),
  skill: z.string(),
  genome: Genome,
  share: z.number().min(0),
  role: z.string().optional(),
});
export type MixBot = z.infer<typeof MixBot>;

/** A genome with its identity and descent. */
export const lineageFields = {
  genome_hash: z.string(),
  genome: Genome,
  parent_id: z.string().nullable(),
  generation: z.int(),
};

export const Warnings = z.array(z.string()).optional().describe("Where the genome departs from the spec");
