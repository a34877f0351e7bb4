import * as z from "zod";
import { answer, Cell, Label, optional, request, withDefault } from "./fields.ts";
import { lineageFields, Meeting } from "./genome.ts";
import { Knobs } from "./knobs.ts";
import { LIMITS } from "./limits.ts";
import { JobKind } from "./results.ts";
import { TickLimit } from "./spec.ts";

/** Learning plays seeds from 0 to just below this, so those from here up are free for benchmarks. */
export const SEED_RANGE = 2 ** 31;

/** The fewest audits that give a genome an interval. In a game with no noise, more add nothing. */
export const AUDITS_TO_VERIFY = 2;

/** Releases with an error after which a job is retired. */
export const MAX_FAILURES = 3;
/** A job that has outlived this many leases probably kills whoever plays it. */
export const MAX_EXPIRIES = 5;

export const ClaimRequest = request({
  worker: Label,
  count: withDefault(z.int().min(1).max(LIMITS.claimedJobs), 1),
  lease_s: withDefault(z.int().min(1).max(3600), 600),
  build: optional(Label),
  patch_id: optional(Label),
  pins: withDefault(z.boolean(), false).describe("Set on a device that a person watches"),
  only: optional(z.enum(["audit", "race", "limit", "questions"])).describe(
    "audit leases audits alone, the least certain elites first. race plans no new bots, and settles which of those found are best. limit leases nothing, and only agrees on the tick limit. questions leases their runs alone",
  ),
  max_ticks: optional(TickLimit).describe(
    "The tick limit that it asks for. It is refused if the epoch has another, and an epoch's first claim sets it",
  ),
  versus: optional(z.boolean()).describe(
    "Says that the game is given each job's opponent and seat. An archive of two sides refuses a claim without it",
  ),
  questions: optional(z.boolean()).describe(
    "Says that the game is given each job's knobs. The runs of a question that waits for this build then come first",
  ),
  finder: optional(Label).describe("The kind of machine. A question's runs on one seed go to one kind"),
});
export type ClaimRequest = z.infer<typeof ClaimRequest>;

/** What a question's job has beyond one of learning. */
export const trialFields = {
  knobs: optional(Knobs).describe("In a question's job: those that differ from their default"),
  restart: optional(z.boolean()).describe("In a question's job: whether to play it in a fresh process"),
  shares_process: optional(z.boolean()).describe(
    "In a question's job: it only steers a search, so it may share a process with jobs that have other knobs",
  ),
};

export const Job = z
  .object({
    job_id: z.string(),
    job: JobKind,
    cell: Cell,
    seed: z.int(),
    ...lineageFields,
    label: z.string(),
    lease_until_ms: z.int(),
    max_ticks: optional(TickLimit).describe("Stop the run after so many ticks, and say that it was capped"),
    ...Meeting.partial().shape,
    ...trialFields,
  })
  .meta({ id: "Job" });
export type Job = z.infer<typeof Job>;

export const ClaimAnswer = answer({ epoch: z.int(), jobs: z.array(Job), max_ticks: optional(TickLimit) });
export type ClaimAnswer = z.infer<typeof ClaimAnswer>;

/** Only a claim that says `questions` can get these. */
export const QuestionJob = Job.extend({ job: z.literal("question") }).meta({ id: "QuestionJob" });
export type QuestionJob = z.infer<typeof QuestionJob>;

export const AnyClaimAnswer = ClaimAnswer.extend({ jobs: z.array(z.union([Job, QuestionJob])) });
export type AnyClaimAnswer = z.infer<typeof AnyClaimAnswer>;

const heldFields = { worker: Label, job_ids: z.array(Label).max(LIMITS.heldJobs) };

export const HeartbeatRequest = request(heldFields);
export type HeartbeatRequest = z.infer<typeof HeartbeatRequest>;

export const HeartbeatAnswer = answer({
  lost: z.array(z.string()).describe("The jobs that this worker no longer holds"),
});
export type HeartbeatAnswer = z.infer<typeof HeartbeatAnswer>;

export const ReleaseRequest = request({
  ...heldFields,
  // A long stack trace must not keep a job from being handed back.
  error: optional(z.string().transform((error) => error.slice(0, LIMITS.noteLength))),
  build: optional(Label).describe("The build that gave the error"),
  leaving: optional(z.boolean()).describe("Says that this learner plays no more questions for its build"),
});
export type ReleaseRequest = z.infer<typeof ReleaseRequest>;

export const ReleaseAnswer = answer({ released: z.array(z.string()), retired: z.array(z.string()) });
export type ReleaseAnswer = z.infer<typeof ReleaseAnswer>;
