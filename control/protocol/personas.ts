import * as z from "zod";
import { answer, Cell, GenomeHash, optional, queryInteger, request, withDefault } from "./fields.ts";
import { lineageFields, PostedGenome, Warnings } from "./genome.ts";
import { LIMITS } from "./limits.ts";
import { JobKind } from "./results.ts";

const Readings = z.record(z.string(), z.number());

const verifiedFields = {
  verified_s: z.number().nullable().describe("The mean of its audits, which luck does not flatter"),
  verified_se: z.number().nullable(),
  verified_samples: z.int(),
  verified_low: z
    .number()
    .nullable()
    .default(null)
    .describe("With verified_high, a 95% interval. Null while there are too few audits"),
  verified_high: z.number().nullable().default(null),
  fidelity: z.number().nullable().default(null).describe("The share of its audits that played this cell"),
};

export const Elite = z
  .object({
    epoch: z.int(),
    cell: Cell,
    ...lineageFields,
    persona_id: z.string(),
    name: z.string(),
    mean_s: z.number(),
    score_s: z.number(),
    mean_gold: z.number(),
    samples: z.int(),
    capped_samples: z.int(),
    finder: z.string(),
    build: z.string().nullable(),
    updated_ms: z.int(),
    measures: Readings.default({}).describe(
      "Their means over its audits once it has two, and until then over its samples",
    ),
    sample_measures: Readings.optional().describe(
      "With measures: their means over its samples, which place it",
    ),
    metrics: Readings.default({}).describe(
      "From the same runs as measures: each one's mean over those that reported it",
    ),
    failed_runs: z.int().default(0).describe("How many of its jobs at this skill ended in an error"),
    ...verifiedFields,
    target_status: z
      .enum(["met", "missed", "unsure"])
      .nullable()
      .default(null)
      .describe(
        "Whether its audits show it within the objective's tolerance of its target. Null without one",
      ),
    capped_share: z
      .number()
      .nullable()
      .default(null)
      .describe("The share of its audits that were stopped alive"),
    vs_default: z
      .object({ diff: z.number(), low: z.number(), high: z.number() })
      .nullable()
      .describe("How far verified_s lies above the default genome's"),
  })
  .meta({ id: "Elite" });
export type Elite = z.infer<typeof Elite>;

const statisticsFields = {
  mean_s: z.number().nullable(),
  score_s: z.number().nullable(),
  ucb_s: z.number().nullable(),
  mean_gold: z.number().nullable(),
  samples: z.int(),
};

export const Candidate = z
  .object({ cell: Cell, ...lineageFields, ...statisticsFields, seed: z.literal(true).optional() })
  .meta({ id: "Candidate" });
export type Candidate = z.infer<typeof Candidate>;

export const Pinned = z.object({ cell: Cell, ...lineageFields }).meta({ id: "Pinned" });
export type Pinned = z.infer<typeof Pinned>;

export const Sample = z
  .object({
    seq: z.int(),
    ts: z.int(),
    epoch: z.int(),
    cell: Cell,
    target_cell: Cell.nullable(),
    job: JobKind,
    seed: z.string(),
    survival_s: z.number(),
    measures: Readings.optional(),
    metrics: Readings.optional(),
    gold: z.number(),
    capped: z.boolean(),
    uploaded: z.boolean(),
    excluded: z.boolean().default(false).describe("An exclusion covers it, so it counts for nothing"),
    finder: z.string(),
    worker: z.string().nullable(),
    build: z.string().nullable(),
    patch_id: z.string().nullable(),
    job_id: z.string().nullable(),
    genome_hash: z.string(),
    generation: z.int(),
  })
  .meta({ id: "Sample" });
export type Sample = z.infer<typeof Sample>;

export const Promotion = z
  .object({
    ts: z.int(),
    cell: Cell,
    name: z.string(),
    genome_hash: z.string(),
    mean_s: z.number(),
    samples: z.int(),
  })
  .meta({ id: "Promotion" });
export type Promotion = z.infer<typeof Promotion>;

export const Personas = answer({
  epoch: z.int(),
  min_samples: z.int(),
  candidate_max_samples: z.int(),
  elites: z.array(Elite),
  candidates: z.array(Candidate),
  cell_candidates: z.array(Candidate),
  pinned: Pinned.nullable(),
  recent: z.array(Sample).describe("This epoch's last 50 runs, newest first"),
  history: z.array(Promotion).describe("This epoch's last 100 promotions, oldest first"),
});
export type Personas = z.infer<typeof Personas>;

export const PinRequest = request({
  cell: Cell,
  genome_hash: optional(GenomeHash),
  genome: optional(PostedGenome),
});
export type PinRequest = z.infer<typeof PinRequest>;

export const PinAnswer = answer({
  pinned: Pinned,
  replaced: Pinned.pick({ cell: true, genome_hash: true })
    .optional()
    .describe("The earlier pin, since an archive has only one"),
  warnings: Warnings,
});
export type PinAnswer = z.infer<typeof PinAnswer>;

export const UnpinAnswer = answer({ cleared: z.boolean().describe("False when nothing was pinned") });

export const GenomeQuery = z.object({
  before: optional(queryInteger(1)).describe("Only samples with a lower seq"),
  limit: withDefault(queryInteger(1, LIMITS.samplesPerPage), LIMITS.samplesPerPage),
});
export type GenomeQuery = z.infer<typeof GenomeQuery>;

export const GenomeAnswer = answer({
  ...lineageFields,
  stats: z.array(
    z.object({
      epoch: z.int(),
      cell: Cell,
      ...statisticsFields,
      capped_samples: z.int(),
      ...verifiedFields,
      elite: z.boolean(),
    }),
  ),
  samples: z.array(Sample).describe("Newest first"),
  ancestors: z.array(z.object(lineageFields)).describe("The parent first"),
});
export type GenomeAnswer = z.infer<typeof GenomeAnswer>;
