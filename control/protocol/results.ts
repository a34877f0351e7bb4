import * as z from "zod";
import { Failure, quote } from "./errors.ts";
import { answer, Cell, GenomeHash, Label, named, optional, request, withDefault } from "./fields.ts";
import { PostedGenome, Warnings } from "./genome.ts";
import { LIMITS } from "./limits.ts";

export const JobKind = z.enum(["mutate", "candidate", "elite", "pinned", "audit"]);
export type JobKind = z.infer<typeof JobKind>;

function isSeed(seed: number | string): boolean {
  if (typeof seed === "number") return Number.isSafeInteger(seed);
  // Engines print 64 bits as signed or as unsigned.
  return /^-?\d{1,64}$/.test(seed) && BigInt(seed) >= -(2n ** 63n) && BigInt(seed) < 2n ** 64n;
}

function seedRule({ input }: { input: unknown }): string {
  if (input === undefined) return "is required";
  return `must be a whole number below 2^53, or a string of decimal digits for up to 64 bits (got ${quote(input)})`;
}

const Seed = z
  .union([z.number(), z.string()], { error: seedRule })
  .refine(isSeed, { error: seedRule })
  .transform((seed) => BigInt(seed).toString());

/** A seed as it is stored. */
export const SeedText = z
  .string()
  .refine((seed) => isSeed(seed) && BigInt(seed).toString() === seed, { error: seedRule });

const Reading = z.number().min(-LIMITS.objectiveMagnitude).max(LIMITS.objectiveMagnitude);
const Value = z.union([z.number(), z.boolean()], {
  error: ({ input }) => `must be a finite number (got ${quote(input)})`,
});

/** What a game says of a run, in a result and in an evaluator's answer alike. */
export const reportFields = {
  survival_s: Value.nullish().describe("The objective, whatever it measures. This or `value` is required"),
  value: Value.nullish().describe("Another name for survival_s. For a win, true and false are 1 and 0"),
  measures: optional(named(Reading)).describe("Required when the spec has measures"),
  metrics: optional(named(Reading, LIMITS.metrics)).describe(
    "Any numbers worth keeping. They never steer the search",
  ),
};

export const resultFields = {
  epoch: z.int(),
  cell: Cell,
  genome: PostedGenome,
  seed: Seed.describe("A safe integer, or a decimal string of up to 64 bits"),
  ...reportFields,
  finder: z.string(),
  job: withDefault(JobKind, "mutate"),
  gold: withDefault(z.number().min(0).max(LIMITS.gold), 0).describe("Breaks ties"),
  target_cell: optional(Cell).describe("The cell that the run was aimed at"),
  genome_hash: optional(GenomeHash).describe("The server computes its own"),
  parent_id: optional(Label).describe("The parent's hash. The first that is given for a genome stands"),
  generation: optional(z.int().min(0)),
  build: optional(Label),
  patch_id: optional(Label),
  worker: optional(Label),
  job_id: optional(Label).describe("Makes the run count once. A leased job's also sets job and target_cell"),
  capped: withDefault(z.boolean(), false).describe("The run was stopped alive. It counts as it stands"),
  uploaded: withDefault(z.boolean(), false).describe(
    "Chosen for being good, so it counts for promotion only",
  ),
};

export const Result = request(resultFields).meta({ id: "Result" });
export type Result = z.infer<typeof Result>;

export const ResultAnswer = answer({
  duplicate: z.boolean(),
  promoted: z.boolean(),
  cell: Cell,
  genome_hash: z.string(),
  samples: z.int(),
  mean_s: z.number().nullable(),
  score_s: z.number().nullable(),
  ucb_s: z.number().nullable(),
  mean_gold: z.number().nullable(),
  min_samples: z.int(),
  elite_score_s: z.number().nullable(),
  elite_hash: z.string().nullable(),
  excluded: z.literal(true).optional().describe("An exclusion covers this run, so it counts for nothing"),
  warnings: Warnings,
}).meta({ id: "ResultAnswer" });
export type ResultAnswer = z.infer<typeof ResultAnswer>;

/** Its items are parsed one by one, so that a bad one does not stop the rest. */
export const Batch = z.object({ results: z.array(z.unknown()) });
export const DocumentedBatch = z.object({ results: z.array(Result).max(LIMITS.batchResults) });

export const BatchAnswer = answer({ results: z.array(z.union([ResultAnswer, Failure])) });
