import * as z from "zod";
import { answer } from "./fields.ts";

function byGene<Value extends z.ZodType>(value: Value) {
  return z.object({ genes: z.record(z.string(), value), weapon_pref: z.record(z.string(), value) });
}

export const Weights = byGene(z.object({ linear: z.number(), square: z.number() })).meta({ id: "Weights" });
export type Weights = z.infer<typeof Weights>;

export const CalibrateAnswer = answer({
  consumed: z.int().describe("Outcomes that this call consumed"),
  promoted: z.boolean().describe("Whether it crowned a judge"),
  remaining: z.int().describe("Outcomes that were waiting when it began, and still are"),
});
export type CalibrateAnswer = z.infer<typeof CalibrateAnswer>;

export const Judge = z
  .object({
    id: z.int(),
    status: z.enum(["champion", "challenger", "retired"]),
    epoch: z.int(),
    created_ms: z.int(),
    crowned_ms: z.int().nullable().describe("When it last became champion, if it ever has"),
    parent_id: z.int().nullable().describe("The champion that it was fitted under"),
    samples: z.int().describe("How many outcomes it was fitted on"),
    weights: Weights,
    drift_factor: z
      .number()
      .describe("What its distance from that champion was scaled by; 1 if within the cap"),
    shadow_n: z.int(),
    mean_improvement: z.number(),
    approved: z.boolean(),
    awaits_approval: z.boolean().describe("It has earned the crown, and only a person's approval is missing"),
  })
  .meta({ id: "Judge" });
export type Judge = z.infer<typeof Judge>;

export const JudgesAnswer = answer({
  n1_cv_prior: z.number(),
  degrees_of_freedom: z.int().describe("How much evidence the prior rests on in this epoch"),
  unconsumed: z.int(),
  judges: z.array(Judge).describe("Newest first"),
});
export type JudgesAnswer = z.infer<typeof JudgesAnswer>;

export const JudgeChangeAnswer = answer({ champion_id: z.int(), promoted: z.boolean() });
export type JudgeChangeAnswer = z.infer<typeof JudgeChangeAnswer>;

export const Prior = z
  .object({
    samples: z.int(),
    signal: byGene(z.number()).describe("From 0 to 1, the gene that matters most"),
  })
  .meta({ id: "Prior" });
export type Prior = z.infer<typeof Prior>;

export const PriorsAnswer = answer({ priors: z.array(Prior).describe("One for each set of gene names") });
