import { checkEpoch } from "../../../model/admission.ts";
import type { Cover } from "../../../model/exclusion.ts";
import { warningsField } from "../../../model/genes/posted-genome.ts";
import { applySpecChanges } from "../../../model/spec.ts";
import type { AcceptAnswer, AcceptRequest, EpochAnswer, EpochRequest } from "../../../protocol/epochs.ts";
import { quote, tooLarge } from "../../../protocol/errors.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { SpecAnswer } from "../../../protocol/spec.ts";
import { type Head, IN_EPOCH, loadHead, type Scope, scopeOf, transact } from "../../store/archive-context.ts";
import type { Act } from "../../store/invocation.ts";
import { recordChange } from "../../store/ledger.ts";
import { logFailure } from "../../store/log.ts";
import { query } from "../../store/query.ts";
import { IS_CURRENT, renewStamp } from "../../store/stamp.ts";
import { CHUNKS_PER_REQUEST, prune } from "../archive/pruning.ts";
import { restartCalibration } from "../calibration/new-epoch.ts";
import { forgetJobs } from "../jobs/new-epoch.ts";

export function readSpec(act: Act, archive: string): Promise<SpecAnswer> {
  return transact(act, archive, (head) => ({ statements: [], finish: () => termsOf(head) }));
}

export function termsOf({ epoch, spec, builds, patchIds, createdMs }: Head): SpecAnswer {
  return { ok: true, epoch, spec, builds, patch_ids: patchIds, created_ms: createdMs };
}

export async function startEpoch(act: Act, archive: string, request: EpochRequest): Promise<EpochAnswer> {
  const started = await openEpoch(act, archive, request);
  try {
    const head = await loadHead(act, archive);
    await prune(act, head.archive, CHUNKS_PER_REQUEST);
  } catch (error) {
    // The epoch has started all the same. The next request adds its seeds, and the wake prunes.
    logFailure("tidying after a new epoch", error, { archive });
  }
  return started;
}

/** The first step of a new epoch. inheritance.ts has the second. */
export function openEpoch(act: Act, archive: string, request: EpochRequest): Promise<EpochAnswer> {
  const { note, builds, patch_ids, expect_epoch } = request;
  return transact(act, archive, (head) => {
    if (expect_epoch !== undefined) checkEpoch(head, expect_epoch, "expect_epoch");
    const spec = applySpecChanges(head.spec, request.spec);
    const scope = scopeOf(head);
    const epoch = head.epoch + 1;
    return {
      repeatable: false,
      statements: [
        insertNextEpoch({ ...scope, ...listParams(request), now: act.now, note, spec: JSON.stringify(spec) }),
        ...forgetJobs(scope),
        ...restartCalibration(scope),
        advanceEpoch(scope),
        recordChange(act, head.archive, "epoch", { epoch, note, spec, builds, patch_ids }),
      ],
      finish: () => ({ ok: true, epoch, ...warningsField(head.exclusions.map(lapseOf)) }),
    };
  });
}

function lapseOf({ field, value }: Cover): string {
  return `The exclusion of ${field} ${quote(value)} has lapsed. Make it again if it should still hold.`;
}

export function acceptBuilds(act: Act, archive: string, added: AcceptRequest): Promise<AcceptAnswer> {
  return transact(act, archive, (head) => {
    const lists = {
      builds: extended(head.builds, added.builds, "builds"),
      patch_ids: extended(head.patchIds, added.patch_ids, "patch_ids"),
    };
    const scope = scopeOf(head);
    const changes = lists.builds.length > head.builds.length || lists.patch_ids.length > head.patchIds.length;
    const event = recordChange(act, head.archive, "accept", { epoch: head.epoch, ...added });
    return {
      statements: changes ? [updateLists({ ...scope, ...listParams(lists) }), renewStamp(scope), event] : [],
      finish: () => ({ ok: true, epoch: head.epoch, ...lists }),
    };
  });
}

function extended(list: string[], added: string[], field: string): string[] {
  const all = [...new Set([...list, ...added])];
  if (all.length > LIMITS.acceptedBuilds) {
    throw tooLarge(field, `would list ${all.length}, and an epoch accepts at most ${LIMITS.acceptedBuilds}`);
  }
  return all;
}

interface ListParams {
  builds: string;
  patch_ids: string;
}

function listParams({ builds, patch_ids }: AcceptRequest): ListParams {
  return { builds: JSON.stringify([...new Set(builds)]), patch_ids: JSON.stringify([...new Set(patch_ids)]) };
}

const insertNextEpoch = query<Scope & ListParams & { now: number; note?: string; spec: string }>(`
  INSERT INTO epochs (archive_id, epoch, spec, note, builds, patch_ids, started_ms)
  SELECT @archive, @epoch + 1, @spec, @note, @builds, @patch_ids, @now WHERE ${IS_CURRENT}`);

const advanceEpoch = query<Scope>(`
  UPDATE archives SET epoch = epoch + 1, stamp = NULL WHERE id = @archive AND stamp = @stamp`);

const updateLists = query<Scope & ListParams>(`
  UPDATE epochs SET builds = @builds, patch_ids = @patch_ids
  WHERE ${IN_EPOCH} AND ${IS_CURRENT}`);
