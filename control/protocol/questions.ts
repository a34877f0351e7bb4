/**
 * A question on the fleet. Its asker, a command, decides which runs it wants, and hands them to the Worker as trials. The Worker
 * leases each to a learner with the right build, and keeps the outcome for the asker to read. The asker ends it with the report.
 */
import * as z from "zod";
import { RunOutcome } from "./evaluator.ts";
import { EXCLUDABLE } from "./exclusions.ts";
import {
  answer,
  Cell,
  Label,
  matching,
  Note,
  optional,
  queryInteger,
  request,
  withDefault,
} from "./fields.ts";
import { Genome, Meeting, PostedGenome } from "./genome.ts";
import { trialFields } from "./jobs.ts";
import { LIMITS } from "./limits.ts";
import { reportFields } from "./results.ts";
import { JudgedChange, Sheet } from "./sheet.ts";
import { Scale, Spec, TickLimit } from "./spec.ts";

export const QuestionKind = z.enum(["balance", "benchmark", "worth", "tune", "matchups"]);
export type QuestionKind = z.infer<typeof QuestionKind>;

export const QuestionStatus = z.enum(["running", "done", "cancelled"]);

/** The asker renews this with each call. Once it has passed, the question's runs are no longer leased. */
export const ASKER_MS = 120_000;
/** A learner counts as at work for so long after it was last heard from. */
export const LEARNER_MS = 30_000;
/** A question that nobody resumes is cancelled after so many days, and the runs of one that has ended are dropped after as many. */
export const KEPT_DAYS = 7;

const Moved = JudgedChange.extend({ before: z.number().nullable(), after: z.number().nullable() });

/** What a patch report between two named builds found. */
export const BuildChange = z.object({
  before: Label,
  after: Label,
  scale: Scale,
  overall: Moved,
  by_style: z.array(Moved.extend({ role: Label })).max(LIMITS.cells),
});
export type BuildChange = z.infer<typeof BuildChange>;

export const Learner = z.object({
  worker: z.string(),
  build: z.string(),
  finder: z.string().nullable(),
});
export type Learner = z.infer<typeof Learner>;

export const QuestionSummary = z
  .object({
    id: z.int().describe("The seq of the event that started it"),
    kind: QuestionKind,
    status: QuestionStatus,
    runs: z.int().describe("So far, or in its report"),
    note: z.string().nullable(),
    builds: z.array(z.string()).describe("Those that play it. One that was played locally has none"),
    created_ms: z.int(),
    created_by: z.string(),
    ended_ms: z.int().nullable(),
    headline: z.string().nullable().describe("Its report's first sentence"),
    change: BuildChange.nullable(),
    excluded: z.array(z.string()).describe("Workers whose runs are in its report, and that are excluded now"),
    progress: z
      .object({
        attended: z.boolean().describe("False while its asker is away, and it waits to be resumed"),
        share: z.number().describe("Of the most runs that it expects to need"),
        left_ms: z.number().nullable().describe("At most, at the pace so far"),
        learners: z.array(Learner).describe("Those at work"),
      })
      .nullable()
      .describe("While it is running"),
  })
  .meta({ id: "QuestionSummary" });
export type QuestionSummary = z.infer<typeof QuestionSummary>;

export const QuestionsQuery = z.object({
  before: optional(queryInteger(1)).describe(
    `Only those with a lower id. A page holds ${LIMITS.questionsPerPage}`,
  ),
});
export const QuestionsAnswer = answer({ questions: z.array(QuestionSummary).describe("Newest first") });

const Data = z.record(z.string(), z.unknown());

export const QuestionAnswer = answer({
  question: QuestionSummary.extend({
    report: Data.nullable().describe("What --json prints"),
    sheet: Sheet.nullable().describe("The same in sentences, tables and plots"),
  }),
});
export type QuestionAnswer = z.infer<typeof QuestionAnswer>;

export const StartRequest = request({
  kind: QuestionKind,
  note: optional(Note),
  builds: z.array(Label).max(2),
  spec: optional(Spec).describe("That of its bots. By default it is the epoch's"),
  setup: optional(Data).describe("Whatever the asker needs to resume it"),
});
export type StartRequest = z.infer<typeof StartRequest>;

export const StartAnswer = answer({ id: z.int() });

export const TrialSpecAnswer = answer({ spec: Spec });

export const SetupRequest = request({ setup: Data });
export const SetupAnswer = answer({ setup: Data });

/**
 * A trial's job id: its question, its build's place in the question's list, its place in the order of asking, and a hash of what
 * is to be played. So asking for a run again, as a resumed asker does, names the same job.
 */
const TRIAL_ID = /^question-(\d{1,10})-[01]-\d{7}-[0-9a-f]{16}$/;

export function trialPrefix(question: number, build: number): string {
  return `question-${question}-${build}-`;
}

/** The question that a job belongs to, if any. */
export function questionOf(jobId: unknown): number | undefined {
  return Number(TRIAL_ID.exec(String(jobId))?.[1]) || undefined;
}

export const Trial = z.object({
  job_id: matching(TRIAL_ID, "must be the id of a question's job"),
  cell: Cell.max(2 * LIMITS.labelLength + 1),
  seed: z.int(),
  genome: Genome,
  max_ticks: optional(TickLimit),
  ...trialFields,
  ...Meeting.partial().shape,
});
export type Trial = z.infer<typeof Trial>;

export const TrialsRequest = request({
  trials: z.array(Trial).max(LIMITS.trialsPerRequest).describe("Any that it has had before are ignored"),
  after: z.int().min(0).describe("How many outcomes the asker has read"),
  share: withDefault(z.number().min(0).max(1), 0),
  left_ms: optional(z.number().min(0)),
  leaving: withDefault(z.boolean(), false).describe("Stops the leasing until the next call"),
});
export type TrialsRequest = z.infer<typeof TrialsRequest>;

/** As much of a result as a question keeps. A learner posts it as it posts any other, and its job's id tells them apart. */
export const TrialResult = request({
  ...Trial.pick({ job_id: true, cell: true }).shape,
  genome: PostedGenome,
  ...reportFields,
  ...RunOutcome.pick({ gold: true, capped: true }).shape,
  worker: optional(Label),
  finder: optional(Label),
}).refine(({ survival_s, value }) => (survival_s ?? value ?? null) !== null, {
  path: ["survival_s"],
  error: "is required",
});
export type TrialResult = z.infer<typeof TrialResult>;

export const TrialOutcome = z.object({
  job_id: z.string(),
  worker: z.string(),
  finder: z.string().nullable(),
  key_id: z.string().nullable(),
  answer: z.union([z.object({ error: z.string() }), z.object({ outcome: RunOutcome })]),
});
export type TrialOutcome = z.infer<typeof TrialOutcome>;

export const TrialsAnswer = answer({
  status: QuestionStatus,
  outcomes: z.array(TrialOutcome).describe(`In the order of ending, and at most ${LIMITS.trialsPerRequest}`),
  learners: z.array(Learner),
  errors: z
    .record(z.string(), z.string())
    .describe("By build, the latest of a run that is to be tried again"),
  exclusions: z.array(z.object({ field: z.enum(EXCLUDABLE), value: z.string() })),
});
export type TrialsAnswer = z.infer<typeof TrialsAnswer>;

/** Whose runs a report rests on. */
export const Players = z.array(TrialOutcome.pick({ worker: true, key_id: true })).max(LIMITS.workers);

export const ReportRequest = request({
  runs: z.int().min(0),
  report: Data,
  sheet: Sheet,
  change: optional(BuildChange),
  players: withDefault(Players, []),
});
export type ReportRequest = z.infer<typeof ReportRequest>;
