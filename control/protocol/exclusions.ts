import * as z from "zod";
import { answer, GenomeHash, Label, Note, optional, request } from "./fields.ts";
import { KeyId } from "./keys.ts";
import { Recounted } from "./recount.ts";

export const EXCLUDABLE = ["worker", "build", "patch_id", "key_id", "genome_hash", "job_id"] as const;
export type Excludable = (typeof EXCLUDABLE)[number];

export const ExclusionRequest = request({
  worker: optional(Label),
  build: optional(Label),
  patch_id: optional(Label),
  key_id: optional(KeyId),
  genome_hash: optional(GenomeHash),
  job_id: optional(Label),
  reason: Note.min(1),
});
export type ExclusionRequest = z.infer<typeof ExclusionRequest>;

export const ExclusionAnswer = answer({
  id: z.int(),
  duplicate: z.boolean().describe("It had been done already, so this request changed nothing"),
  ...Recounted.shape,
  remaining: z
    .int()
    .describe("Outcomes that the judge has yet to learn again, which the next calibration does"),
  warnings: z.array(z.string()).optional(),
});
export type ExclusionAnswer = z.infer<typeof ExclusionAnswer>;

export const Exclusion = z
  .object({
    id: z.int(),
    epoch: z.int().describe("The latest that it has applied to"),
    status: z
      .enum(["active", "undone", "lapsed"])
      .describe("That of a worker or a key lasts until it is undone. Any other lapses when its epoch ends"),
    field: z.enum(EXCLUDABLE),
    value: z.string(),
    reason: z.string(),
    samples: z.int().describe("How many samples it matched when it was made"),
    created_ms: z.int(),
    created_by: z.string(),
    undone_ms: z.int().nullable(),
  })
  .meta({ id: "Exclusion" });
export type Exclusion = z.infer<typeof Exclusion>;

export const ExclusionsAnswer = answer({
  exclusions: z.array(Exclusion).describe("The active ones, and then the latest others; each newest first"),
});
