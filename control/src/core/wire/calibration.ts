import { z } from "zod";
import { answer } from "./fields.ts";

export const CalibrateAnswer = answer({
  consumed: z.int().describe("Outcomes that this call consumed"),
  promoted: z.boolean().describe("Whether it crowned a judge"),
  remaining: z.int().describe("Outcomes that were waiting when it began, and still are"),
});
export type CalibrateAnswer = z.infer<typeof CalibrateAnswer>;

export const JudgesAnswer = answer({
  n1_cv_prior: z.number(),
  degrees_of_freedom: z.int().describe("How much evidence the prior rests on in this epoch"),
  unconsumed: z.int(),
  judges: z.array(z.unknown()),
});
export type JudgesAnswer = z.infer<typeof JudgesAnswer>;
