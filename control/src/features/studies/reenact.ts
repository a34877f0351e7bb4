/** Does a recorded transaction again, through the functions that serve live requests. */

import * as z from "zod";
import { type RecordedTransaction, resultsIn } from "../../../model/lab/transactions.ts";
import { correctionsOf } from "../../../model/revisions.ts";
import { applySpecChanges } from "../../../model/spec.ts";
import { AcceptRequest, EpochRequest, SeedGenomesRequest } from "../../../protocol/epochs.ts";
import { ApiError, orFailure } from "../../../protocol/errors.ts";
import type { EventKind } from "../../../protocol/events.ts";
import { ExclusionRequest } from "../../../protocol/exclusions.ts";
import { HeartbeatRequest, ReleaseRequest } from "../../../protocol/jobs.ts";
import { PinRequest } from "../../../protocol/personas.ts";
import { Result } from "../../../protocol/results.ts";
import { validate } from "../../../protocol/validate.ts";
import { transact } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { recordEvent } from "../../store/ledger.ts";
import { prune } from "../archive/pruning.ts";
import { addSeedGenomes } from "../archive/seed-genomes.ts";
import { calibrateChunk } from "../calibration/calibrate.ts";
import { crownIfEarned, readJudge, recordApproval, rollBackJudge } from "../calibration/judges.ts";
import { applyRepair } from "../doctor/repair.ts";
import { acceptBuilds, openEpoch } from "../epochs/epochs.ts";
import { setRestart } from "../epochs/restart.ts";
import { recordExclusion, recordUndo } from "../exclusions/exclusions.ts";
import { applyPart, FIRST_PART } from "../exclusions/parts.ts";
import { heartbeat, release } from "../jobs/leases.ts";
import { clearPin, setPin } from "../jobs/pin.ts";
import { applyClaim, applyWake } from "../jobs/recorded.ts";
import { planAdoption } from "../jobs/tick-limit.ts";
import { trim } from "../jobs/wake.ts";
import { postResults } from "../results/post.ts";
import type { Sandbox } from "./sandbox.ts";

interface Reenactment extends Pick<Sandbox, "name" | "archive"> {
  invocation: Invocation;
  events: RecordedTransaction;
  data: Record<string, unknown>;
}

const judgeOf = (data: unknown): number => validate(z.object({ judge_id: z.int() }), data).judge_id;

/** For a transaction that changed no state, so that the ledgers stay in step. */
const onlyRecord = ({ invocation, archive, events: [{ kind }], data }: Reenactment) =>
  invocation.db.batch([recordEvent(invocation, archive, kind as EventKind, data)], { repeatable: false });

const REENACT: Record<EventKind, (recorded: Reenactment) => Promise<unknown>> = {
  result: ({ invocation, name, events }) =>
    postResults(
      invocation,
      name,
      resultsIn(events).map(({ data }) => orFailure(() => validate(Result, data))),
    ),
  // It follows from the transaction before it.
  promotion: async () => {},
  epoch: ({ invocation, name, data }) =>
    openEpoch(invocation, name, validate(EpochRequest, data), applySpecChanges),
  accept: ({ invocation, name, data }) =>
    data.max_ticks
      ? transact(invocation, name, (context) => planAdoption(invocation, context, Number(data.max_ticks)))
      : acceptBuilds(invocation, name, validate(AcceptRequest, data)),
  restart: ({ invocation, name, data }) => setRestart(invocation, name, data.restart === true),
  seeds: ({ invocation, name, data }) => addSeedGenomes(invocation, name, validate(SeedGenomesRequest, data)),
  pin: ({ invocation, name, data }) => setPin(invocation, name, validate(PinRequest, data)),
  unpin: ({ invocation, name }) => clearPin(invocation, name),
  prune: ({ invocation, archive }) => prune(invocation, archive, 1),
  claim: ({ invocation, name, data }) => applyClaim(invocation, name, data),
  heartbeat: ({ invocation, name, data }) => heartbeat(invocation, name, validate(HeartbeatRequest, data)),
  release: ({ invocation, name, data }) =>
    release(
      invocation,
      name,
      validate(ReleaseRequest, { ...data, job_ids: [data.job_ids, data.retired].flat() }),
    ),
  wake: ({ invocation, name, data }) => applyWake(invocation, name, data),
  trim: ({ invocation, archive, data }) =>
    invocation.db.batch([trim({ archive }), recordEvent(invocation, archive, "trim", data)], {
      repeatable: false,
    }),
  calibration: ({ invocation, archive, data }) =>
    calibrateChunk(invocation, archive, validate(z.object({ outcomes: z.int() }), data).outcomes),
  approval: ({ invocation, name, data }) => recordApproval(invocation, name, judgeOf(data)),
  judge_promotion: async ({ invocation, name, data }) =>
    crownIfEarned(invocation, name, await readJudge(invocation, name, judgeOf(data))),
  judge_rollback: ({ invocation, name, data }) => rollBackJudge(invocation, name, judgeOf(data)),
  // Learning again is recorded as calibrations, which follow.
  exclusion({ invocation, name, data }) {
    const inParts = data.part !== undefined;
    if (inParts && Object(data.part).until !== FIRST_PART.until) return applyPart(invocation, name, data);
    return data.undo
      ? recordUndo(invocation, name, validate(z.object({ id: z.int() }), data).id, inParts)
      : recordExclusion(invocation, name, validate(ExclusionRequest, data), inParts);
  },
  repair: ({ invocation, name, data }) => applyRepair(invocation, name, data),
  snapshot: onlyRecord,
  archive: onlyRecord,
  archive_deletion: onlyRecord,
  fork: onlyRecord,
  import: onlyRecord,
  restore: onlyRecord,
  overrides: onlyRecord,
  question: onlyRecord,
  question_end: onlyRecord,
};

/** A transaction that is refused this time leaves no event, which is how it shows. */
export async function reenact(
  { name, archive, invocationAt }: Sandbox,
  events: RecordedTransaction,
): Promise<void> {
  const [{ kind, ts, actor, data }] = events;
  try {
    await REENACT[kind as EventKind]({
      invocation: { ...invocationAt(ts, actor), revision: correctionsOf(events) },
      name,
      archive,
      events,
      data,
    });
  } catch (error) {
    if (!(error instanceof ApiError) || error.code === "unavailable") throw error;
  }
}
