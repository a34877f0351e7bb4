/** A report as a reader meets it. The Markdown, the page and the console all draw this, and all of its text is plain. */
import * as z from "zod";
import { Scale } from "./spec.ts";

export const Verdict = z.enum(["better", "worse", "same", "unsure"]);
export type Verdict = z.infer<typeof Verdict>;

export const JudgedChange = z.object({
  diff: z.number(),
  low: z.number().nullable(),
  high: z.number().nullable(),
  verdict: Verdict,
});

const Entry = z.union([
  z.string(),
  z.object({ verdict: Verdict }),
  z.object({ bar: JudgedChange }).describe("A change drawn against zero, which only a page shows"),
  z.object({ text: z.string(), heat: z.number().describe("Shades a square of a heat map, from −1 to 1") }),
]);
export type Entry = z.infer<typeof Entry>;

const SheetTable = z.object({
  title: z.string(),
  about: z.string().optional(),
  columns: z.array(z.object({ head: z.string(), kind: z.enum(["number", "name", "wide"]).optional() })),
  rows: z.array(z.array(Entry)),
  isHeatMap: z.boolean().optional().describe("Its first column names the rows"),
});
export type SheetTable = z.infer<typeof SheetTable>;

const Point = z.object({ y: z.number(), low: z.number().optional(), high: z.number().optional() });

/** What one knob does. Each line has a point, or a gap, for each of its values. */
const Plot = z.object({
  title: z.string(),
  values: z.array(
    z.object({
      text: z.string(),
      at: z.number().describe("From 0 to 1"),
      mark: z.string().optional().describe('A word such as "today"'),
    }),
  ),
  isOrdered: z.boolean().describe("Set for a number. The values of a switch or a choice are not joined"),
  lines: z.array(z.object({ name: z.string(), points: z.array(Point.nullable()) })),
});
export type Plot = z.infer<typeof Plot>;

export const Sheet = z
  .object({
    title: z.string(),
    facts: z.array(z.string()).describe("When it was written, and of what"),
    sentences: z.array(z.string()),
    tables: z.array(SheetTable),
    plots: z
      .array(z.object({ title: z.string(), about: z.string(), scale: Scale, plots: z.array(Plot) }))
      .optional(),
    next: z.object({ about: z.string(), command: z.string() }).optional(),
    method: z.array(z.string()),
  })
  .meta({ id: "Sheet" });
export type Sheet = z.infer<typeof Sheet>;
