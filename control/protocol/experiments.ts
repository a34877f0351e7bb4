import * as z from "zod";
import { answer, Cell, Note, optional, queryInteger, Title, withDefault } from "./fields.ts";
import { LIMITS } from "./limits.ts";
import { resultFields } from "./results.ts";
import { RuleChanges, Scale } from "./spec.ts";
import { studyFields } from "./studies.ts";

const GivenResult = z.strictObject({
  ...resultFields,
  epoch: optional(resultFields.epoch),
  seed: optional(resultFields.seed),
  finder: optional(resultFields.finder),
});

const Stimuli = z
  .strictObject({
    ledger: optional(
      z.strictObject({
        from_seq: optional(z.int().min(1)),
        to_seq: optional(z.int().min(1)),
        share: withDefault(z.number().gt(0).max(1), 1).describe("Of its results, drawn by the seed"),
      }),
    ),
    results: optional(z.array(GivenResult).min(1)),
    times: optional(z.int().min(1)).describe("How often each result is fed, on a new seed each time"),
    noise: optional(z.number().min(0).max(10)).describe("Standard deviation, as a share of each result"),
    shuffle: optional(z.boolean()),
  })
  .superRefine(({ ledger, results, ...ofResults }, context) => {
    const fault = (field: string, message: string): void =>
      context.addIssue({ code: "custom", path: [field], message });
    if (ledger && results) fault("results", "cannot be given together with a ledger");
    const stray = Object.entries(ofResults).find(([, value]) => value !== undefined);
    if (stray && !results) fault(stray[0], "applies only to given results");
    if ((results?.length ?? 0) * (ofResults.times ?? 1) > LIMITS.givenRuns) {
      fault("times", `must make at most ${LIMITS.givenRuns} runs`);
    }
  });

export const ARCHIVE_METRICS = [
  "runs",
  "promotions",
  "filled_cells",
  "changed_cells",
  "cells_unlike_record",
  "mean_score_s",
  "judges_crowned",
  "n1_cv_prior",
] as const;
export const CELL_METRICS = ["holder", "score_s", "mean_s", "samples"] as const;

const expectationFields = {
  metric: z
    .enum([...ARCHIVE_METRICS, ...CELL_METRICS])
    .describe(
      "The last four need a cell. changed_cells counts holders unlike the snapshot's, and cells_unlike_record those unlike the real ones. A holder equals a name, or 6 or more digits of a hash",
    ),
  cell: optional(Cell),
  equals: optional(z.union([z.number(), z.string().max(300)], { error: "must be a number or a string" })),
  at_least: optional(z.number()),
  at_most: optional(z.number()),
};

const Expectation = z.strictObject(expectationFields).superRefine((given, context) => {
  const fault = (field: string, message: string): void =>
    context.addIssue({ code: "custom", path: [field], message });
  const { metric, cell, equals, at_least, at_most } = given;
  const isOfCell = CELL_METRICS.some((known) => known === metric);
  if (isOfCell !== (cell !== undefined))
    fault("cell", `${isOfCell ? "is required for" : "does not go with"} ${metric}`);
  if (metric === "holder") {
    if (typeof equals !== "string" || (at_least ?? at_most) !== undefined) {
      fault("equals", "must be a genome's hash or a persona's name, and the only test of a holder");
    }
  } else if (typeof equals === "string") fault("equals", `must be a number for ${metric}`);
  else if ((equals ?? at_least ?? at_most) === undefined)
    fault("equals", "or at_least or at_most is required");
  else if ((at_least ?? -Infinity) > (at_most ?? Infinity)) fault("at_most", "must not be below at_least");
});
export type Expectation = z.infer<typeof Expectation>;

export const Definition = z
  .strictObject({
    snapshot_id: queryInteger(0),
    name: optional(Title),
    hypothesis: optional(Note),
    overrides: optional(
      z.strictObject({ rules: optional(RuleChanges.omit({ placement: true, search_seed: true })) }),
    ),
    stimuli: optional(Stimuli).describe("By default, the ledger from the snapshot until now"),
    expectations: withDefault(z.array(Expectation).max(LIMITS.expectations), []),
    seed: withDefault(z.int(), 0),
    duration: optional(
      z.strictObject({
        runs: optional(z.int().min(0)),
        seconds: optional(z.number().min(0)).describe("Of recorded time"),
      }),
    ),
  })
  .refine(({ stimuli, duration }) => !stimuli?.results || duration?.seconds === undefined, {
    path: ["duration", "seconds"],
    error: "applies only to a ledger, since given results have no times",
  })
  .meta({ id: "ExperimentDefinition" });
export type Definition = z.infer<typeof Definition>;

/** An experiment's export stands for the definition in it. */
export function definitionIn(given: unknown): unknown {
  const { definition } = Object(given);
  return typeof definition === "object" && definition !== null ? definition : given;
}

export const Holder = z.object({
  name: z.string(),
  genome_hash: z.string(),
  samples: z.int(),
  mean_s: z.number(),
  score_s: z.number(),
});
export type Holder = z.infer<typeof Holder>;

export const CellResult = z.object({
  cell: Cell,
  before: Holder.nullable().describe("In the snapshot"),
  after: Holder.nullable(),
  recorded: Holder.pick({ name: true, genome_hash: true })
    .nullable()
    .describe("Who really held it at the end of the stretch of ledger"),
});
export type CellResult = z.infer<typeof CellResult>;

export const ExperimentResults = z
  .object({
    passed: z.boolean().describe("Whether every expectation was met"),
    verdicts: z.array(
      z.object({
        ...expectationFields,
        actual: z.union([z.number(), z.string()]).nullable(),
        passed: z.boolean(),
      }),
    ),
    epoch: z.int(),
    objective: Scale.optional().describe("Results from an earlier release lack it"),
    metrics: z.record(z.enum(ARCHIVE_METRICS), z.number().nullable()),
    cells: z.array(CellResult),
  })
  .meta({ id: "ExperimentResults" });
export type ExperimentResults = z.infer<typeof ExperimentResults>;

export const ExperimentSummary = z.object({
  ...studyFields,
  name: z.string().nullable(),
  hypothesis: z.string().nullable(),
  passed: z.boolean().nullable().describe("Null until it has run, and if it has no expectations"),
});
export type ExperimentSummary = z.infer<typeof ExperimentSummary>;

export const Experiment = ExperimentSummary.extend({
  definition: Definition,
  results: ExperimentResults.nullable(),
}).meta({ id: "Experiment" });
export type Experiment = z.infer<typeof Experiment>;

export const ExperimentAnswer = answer({ experiment: Experiment, warnings: z.array(z.string()).optional() });
export const ExperimentsAnswer = answer({ experiments: z.array(ExperimentSummary).describe("Newest first") });
