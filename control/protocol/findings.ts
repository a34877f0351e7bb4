import * as z from "zod";
import { answer, Cell } from "./fields.ts";
import { Genome, Meeting } from "./genome.ts";

/** All that is needed to play a run again. */
export const PlayedRun = z
  .object({
    job_id: z.string().nullable().describe("Null for a run that was posted without one"),
    genome: Genome,
    genome_hash: z.string(),
    cell: Cell.describe("The cell that it was aimed at"),
    seed: z.union([z.int(), z.string()]).describe("A string only beyond 2^53"),
    value: z.number().nullable().describe("What it scored, or null if it has no result"),
    ...Meeting.partial().shape,
  })
  .meta({ id: "PlayedRun" });
export type PlayedRun = z.infer<typeof PlayedRun>;

export const GeneRange = z.object({
  gene: z.string(),
  min: z.number().optional(),
  max: z.number().optional(),
  value: z.union([z.boolean(), z.string()]).optional().describe("For a switch or a choice"),
});
export type GeneRange = z.infer<typeof GeneRange>;

export const Finding = z
  .object({
    kind: z.enum(["crash", "outlier"]),
    count: z
      .int()
      .describe("How many jobs failed so, how many runs lie far out, or how many a genome was judged by"),
    message: z.string(),
    example: PlayedRun,
    build: z.string().nullable().describe("The example's"),
    last_ms: z.int().describe("When the example was played"),
    error: z.string().optional().describe("For a crash: all that the example was handed back with"),
    genes: z.array(GeneRange).optional().describe("For a crash: where it happens, if that is clear"),
    repeats: z
      .boolean()
      .nullable()
      .optional()
      .describe("For an outlier: whether its genome has done it on another seed. Null if it has played none"),
  })
  .meta({ id: "Finding" });
export type Finding = z.infer<typeof Finding>;

export const FindingsAnswer = answer({
  epoch: z.int(),
  findings: z.array(Finding).describe("The crashes, the most frequent first, and then the outliers"),
});
export type FindingsAnswer = z.infer<typeof FindingsAnswer>;

export const PlayedRunAnswer = answer({ epoch: z.int(), ...PlayedRun.shape });
export type PlayedRunAnswer = z.infer<typeof PlayedRunAnswer>;
