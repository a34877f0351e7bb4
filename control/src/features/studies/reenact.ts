/** Does a recorded act again, through the functions that serve live requests. */
import { z } from "zod";
import { type RecordedAct, resultsIn } from "../../../model/lab/transactions.ts";
import { AcceptRequest, EpochRequest, SeedsRequest } from "../../../protocol/epochs.ts";
import { ApiError, orFailure } from "../../../protocol/errors.ts";
import type { EventKind } from "../../../protocol/events.ts";
import { ExclusionRequest } from "../../../protocol/exclusions.ts";
import { HeartbeatRequest, ReleaseRequest } from "../../../protocol/jobs.ts";
import { PinRequest } from "../../../protocol/personas.ts";
import { Result } from "../../../protocol/results.ts";
import { validate } from "../../../protocol/validate.ts";
import type { Act } from "../../store/invocation.ts";
import { recordAct } from "../../store/ledger.ts";
import { prune } from "../archive/pruning.ts";
import { addSeeds } from "../archive/seeds.ts";
import { calibrateChunk } from "../calibration/calibrate.ts";
import { crownIfEarned, readJudge, recordApproval, rollBackJudge } from "../calibration/judges.ts";
import { applyRepair } from "../doctor/repair.ts";
import { acceptBuilds, openEpoch } from "../epochs/epochs.ts";
import { recordExclusion, recordUndo } from "../exclusions/exclusions.ts";
import { heartbeat, release } from "../jobs/leases.ts";
import { clearPin, setPin } from "../jobs/pin.ts";
import { applyClaim, applyWake } from "../jobs/recorded.ts";
import { trim } from "../jobs/wake.ts";
import { postResults } from "../results/post.ts";
import type { Sandbox } from "./sandbox.ts";

interface Scene extends Pick<Sandbox, "name" | "archive"> {
  act: Act;
  events: RecordedAct;
  data: Record<string, unknown>;
}

const judgeOf = (data: unknown): number => validate(z.object({ judge_id: z.int() }), data).judge_id;

/** For an act that changed no state, so that the ledgers stay in step. */
const onlyRecord = ({ act, archive, events: [{ kind }], data }: Scene) =>
  act.db.batch([recordAct(act, archive, kind as EventKind, data)], { repeatable: false });

const REENACT: Record<EventKind, (scene: Scene) => Promise<unknown>> = {
  result: ({ act, name, events }) =>
    postResults(
      act,
      name,
      resultsIn(events).map(({ data }) => orFailure(() => validate(Result, data))),
    ),
  // It follows from the act before it.
  promotion: async () => {},
  epoch: ({ act, name, data }) => openEpoch(act, name, validate(EpochRequest, data)),
  accept: ({ act, name, data }) => acceptBuilds(act, name, validate(AcceptRequest, data)),
  seeds: ({ act, name, data }) => addSeeds(act, name, validate(SeedsRequest, data)),
  pin: ({ act, name, data }) => setPin(act, name, validate(PinRequest, data)),
  unpin: ({ act, name }) => clearPin(act, name),
  prune: ({ act, archive }) => prune(act, archive, 1),
  claim: ({ act, name, data }) => applyClaim(act, name, data),
  heartbeat: ({ act, name, data }) => heartbeat(act, name, validate(HeartbeatRequest, data)),
  release: ({ act, name, data }) =>
    release(act, name, validate(ReleaseRequest, { ...data, job_ids: [data.job_ids, data.retired].flat() })),
  wake: ({ act, name, data }) => applyWake(act, name, data),
  trim: ({ act, archive, data }) =>
    act.db.batch([trim({ archive }), recordAct(act, archive, "trim", data)], { repeatable: false }),
  calibration: ({ act, archive, data }) =>
    calibrateChunk(act, archive, validate(z.object({ outcomes: z.int() }), data).outcomes),
  approval: ({ act, name, data }) => recordApproval(act, name, judgeOf(data)),
  judge_promotion: async ({ act, name, data }) =>
    crownIfEarned(act, name, await readJudge(act, name, judgeOf(data))),
  judge_rollback: ({ act, name, data }) => rollBackJudge(act, name, judgeOf(data)),
  // Learning again is recorded as calibrations, which follow.
  exclusion: ({ act, name, data }) =>
    data.undo
      ? recordUndo(act, name, validate(z.object({ id: z.int() }), data).id)
      : recordExclusion(act, name, validate(ExclusionRequest, data)),
  repair: ({ act, name, data }) => applyRepair(act, name, data),
  snapshot: onlyRecord,
  archive: onlyRecord,
  archive_deletion: onlyRecord,
  fork: onlyRecord,
  import: onlyRecord,
  overrides: onlyRecord,
};

/** An act that is refused this time leaves no event, which is how it shows. */
export async function reenact({ name, archive, actAt }: Sandbox, events: RecordedAct): Promise<void> {
  const [{ kind, ts, actor, data }] = events;
  try {
    await REENACT[kind as EventKind]({ act: actAt(ts, actor), name, archive, events, data });
  } catch (error) {
    if (!(error instanceof ApiError) || error.code === "unavailable") throw error;
  }
}
