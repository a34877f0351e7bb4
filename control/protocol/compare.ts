import * as z from "zod";
import { ArchiveName, answer, Cell } from "./fields.ts";
import { Elite } from "./personas.ts";
import { Scale } from "./spec.ts";

function both<Value extends z.ZodType>(value: Value) {
  return z.object({ a: value, b: value });
}

const Differences = z.array(both(z.unknown()).extend({ path: z.string() }));

export const CompareQuery = both(ArchiveName);

export const CellComparison = both(Elite.nullable()).extend({
  cell: Cell,
  same: z.boolean().describe("The same genome with the same figures, or empty in both"),
  genes: Differences,
  gap: z
    .object({
      score_s: z.number().describe("b's score less a's"),
      noise: z.number().describe("Half the 95% interval of the difference between their means"),
      exceeds_noise: z.boolean().describe("Allowing for how many cells are compared"),
    })
    .nullable(),
});
export type CellComparison = z.infer<typeof CellComparison>;

const JudgeStanding = z.object({
  champion_id: z.int(),
  challenger_id: z.int().nullable(),
  n1_cv_prior: z.number().nullable().describe("Null until calibration has estimated it"),
});

export const Comparison = answer({
  a: z.string(),
  b: z.string(),
  identical: z.boolean().describe("Of elites, statistics, spec and judge; not of names or times"),
  counts: z.record(z.string(), both(z.int())),
  statistics: z.object({ differing: z.int().describe("Aggregates that differ, or that only one has") }),
  cells: z.array(CellComparison),
  objective: both(Scale),
  spec: z.object({ same: z.boolean(), differences: Differences }),
  judge: both(JudgeStanding).extend({ same: z.boolean(), differences: Differences }),
  events: z.record(z.string(), both(z.int())).describe("How many of each kind"),
});
export type Comparison = z.infer<typeof Comparison>;
