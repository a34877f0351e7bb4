import * as z from "zod";
import { answer, Label, optional, queryInteger, withDefault } from "./fields.ts";
import { LIMITS } from "./limits.ts";

export const EVENT_KINDS = [
  "archive",
  "archive_deletion",
  "snapshot",
  "fork",
  "import",
  "restore",
  "overrides",
  "result",
  "promotion",
  "epoch",
  "accept",
  "restart",
  "seeds",
  "pin",
  "unpin",
  "prune",
  "claim",
  "heartbeat",
  "release",
  "wake",
  "trim",
  "calibration",
  "judge_promotion",
  "judge_rollback",
  "approval",
  "exclusion",
  "repair",
  "question",
  "question_end",
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

export const EventsQuery = z.object({
  after: withDefault(queryInteger(0), 0),
  limit: withDefault(queryInteger(1), LIMITS.eventsPerPage).describe(
    `A page holds at most ${LIMITS.eventsPerPage}, whatever this says`,
  ),
  before: optional(queryInteger(1)).describe("Only events with a lower seq"),
  kind: optional(Label),
  last: optional(queryInteger(1, LIMITS.eventsPerPage)).describe(
    "The newest so many, in place of the first `limit`",
  ),
});
export type EventsQuery = z.infer<typeof EventsQuery>;

export const LedgerEvent = z
  .object({
    seq: z.int(),
    ts: z.int(),
    kind: z.string(),
    actor: z.string(),
    data: z.record(z.string(), z.unknown()),
    consumed_at: z.int().nullable(),
  })
  .meta({ id: "Event" });
export type LedgerEvent = z.infer<typeof LedgerEvent>;

export const EventsAnswer = answer({
  events: z.array(LedgerEvent),
  next: z.int().describe("The `after` of the next call"),
});
export type EventsAnswer = z.infer<typeof EventsAnswer>;
