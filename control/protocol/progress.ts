import * as z from "zod";
import { answer, Cell } from "./fields.ts";

export const ProgressPoint = z
  .object({
    runs: z.int().describe("How many of the epoch's runs had been posted"),
    ts: z.int(),
    filled: z.int().describe("How many cells had an elite"),
    verified_s: z
      .number()
      .nullable()
      .describe(
        "The mean of those elites' verified scores, or with a target of their distances from it. Null if none has an audit",
      ),
    low: z.number().nullable().describe("With high, a 95% interval. Null while there are too few audits"),
    high: z.number().nullable(),
  })
  .meta({ id: "ProgressPoint" });
export type ProgressPoint = z.infer<typeof ProgressPoint>;

export const ProgressAnswer = answer({
  epoch: z.int(),
  points: z.array(ProgressPoint).describe("Oldest first. The last is the archive as it is now"),
  plateau: z
    .boolean()
    .describe("Whether the second half of the search so far is shown to have gained next to nothing"),
  settled: z.array(Cell).describe("With a plateau, the cells of which that is shown one by one too"),
  emitters: z
    .array(z.object({ name: z.string(), label: z.string(), share: z.number() }))
    .describe("Each one's share of the next children, the largest first. Empty until a job has been claimed"),
});
export type ProgressAnswer = z.infer<typeof ProgressAnswer>;
