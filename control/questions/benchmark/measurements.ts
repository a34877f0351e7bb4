import * as z from "zod";
import { invalid } from "../../protocol/errors.ts";
import { Cell } from "../../protocol/fields.ts";
import { Genome } from "../../protocol/genome.ts";
import { Spec } from "../../protocol/spec.ts";
import { validate } from "../../protocol/validate.ts";

const Readings = z.record(z.string(), z.number());

const Played = z.object({
  survival_s: z.number(),
  role: z.string(),
  capped: z.boolean(),
  measures: Readings.optional(),
  metrics: Readings.optional(),
});
export type Played = z.infer<typeof Played>;

/** One for each seed, in order. `null` is a run that failed or was never played. */
const Runs = z.array(Played.nullable());
export type Runs = z.infer<typeof Runs>;

/** What a benchmark played, and under which conditions. Every figure of a report follows from this. */
const Measurements = z.object({
  date: z.iso.datetime().optional(),
  note: z.string().nullish(),
  archive: z.string(),
  epoch: z.int().nullable(),
  met: z.enum(["field", "opponents", "default"]).optional(),
  objective: Spec.shape.objective.partial({ min: true, max: true }).strip(),
  /** `null` is the arena. */
  evaluator: z.string().nullable(),
  max_ticks: z.int().nullable(),
  seeds: z.array(z.int()),
  defaults: z.array(z.object({ skill: z.string(), runs: Runs })),
  elites: z.array(
    z.object({ cell: Cell, name: z.string(), genome_hash: z.string(), genome: Genome, runs: Runs }),
  ),
});
export type Measurements = z.infer<typeof Measurements>;

export const REPORT_FORMAT = { format: "persona-control/benchmark", version: 1 } as const;

const ReportFile = z.object({
  format: z.literal(
    REPORT_FORMAT.format,
    `must be "${REPORT_FORMAT.format}"; give the JSON file that benchmark wrote`,
  ),
  version: z.literal(REPORT_FORMAT.version),
  ...Measurements.shape,
});

export function measurementsIn(report: unknown): Measurements {
  const file = validate(ReportFile, report, "the file");
  for (const list of ["defaults", "elites"] as const) {
    const index = file[list].findIndex(({ runs }) => runs.length !== file.seeds.length);
    if (index >= 0)
      throw invalid(`${list}.${index}.runs`, `must hold one for each of the ${file.seeds.length} seeds`);
  }
  return file;
}
