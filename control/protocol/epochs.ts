import * as z from "zod";
import { answer, Cell, Label, Note, optional, queryInteger, request, text, withDefault } from "./fields.ts";
import { PostedGenome, Warnings } from "./genome.ts";
import { LIMITS } from "./limits.ts";
import { SpecChanges } from "./spec.ts";

export const AcceptedBuilds = z.array(Label).max(LIMITS.acceptedBuilds);
export const AcceptedPatches = z.array(text(LIMITS.labelLength)).max(LIMITS.acceptedBuilds);

const acceptedFields = {
  builds: withDefault(AcceptedBuilds, []),
  patch_ids: withDefault(AcceptedPatches, []),
};

export const EpochRequest = request({
  note: optional(Note),
  spec: optional(SpecChanges),
  ...acceptedFields,
  expect_epoch: optional(z.int()).describe("The current epoch; any other is answered with 409"),
});
export type EpochRequest = z.infer<typeof EpochRequest>;

export const EpochAnswer = answer({
  epoch: z.int(),
  warnings: z
    .array(z.string())
    .optional()
    .describe("The exclusions that lapsed, and any pin that was cleared"),
});
export type EpochAnswer = z.infer<typeof EpochAnswer>;

export const AcceptRequest = request(acceptedFields);
export type AcceptRequest = z.infer<typeof AcceptRequest>;

export const AcceptAnswer = answer({
  epoch: z.int(),
  builds: z.array(z.string()),
  patch_ids: z.array(z.string()),
  warnings: z.array(z.string()).optional(),
});
export type AcceptAnswer = z.infer<typeof AcceptAnswer>;

export const EpochQuery = z.object({
  epoch: optional(queryInteger(1)).describe("An earlier epoch, in place of the current one"),
});

export const EpochsAnswer = answer({
  epochs: z
    .array(
      z.object({
        epoch: z.int(),
        note: z.string().nullable(),
        started_ms: z.int(),
        ended_ms: z.int().nullable(),
        builds: z.array(z.string()),
        patch_ids: z.array(z.string()),
        elites: z.int().describe("How many cells it filled"),
      }),
    )
    .describe("The latest 1,000, oldest first. The last is the current one"),
});
export type EpochsAnswer = z.infer<typeof EpochsAnswer>;

export const SeedGenome = z.object({ cell: Cell, genome: PostedGenome, mean_s: optional(z.number()) });
export type SeedGenome = z.infer<typeof SeedGenome>;

export const SeedGenomesRequest = request({ seeds: z.array(SeedGenome) });
export type SeedGenomesRequest = z.infer<typeof SeedGenomesRequest>;

export const SeedGenomesAnswer = answer({
  added: z.int(),
  seeds: z.array(
    z.object({
      cell: Cell,
      genome_hash: z.string(),
      added: z.boolean().describe("False when it is a seed already, or has samples in that cell"),
    }),
  ),
  warnings: Warnings,
});
export type SeedGenomesAnswer = z.infer<typeof SeedGenomesAnswer>;

export const RestartRequest = request({ restart: z.boolean() });
