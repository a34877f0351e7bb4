import { checkEpoch } from "../../../model/admission.ts";
import { type Cover, LASTING } from "../../../model/exclusion.ts";
import { freshSpec } from "../../../model/spec.ts";
import { lapsedPinText } from "../../../model/wording.ts";
import type { AcceptAnswer, AcceptRequest, EpochAnswer, EpochRequest } from "../../../protocol/epochs.ts";
import { quote, tooLarge } from "../../../protocol/errors.ts";
import { warningsField } from "../../../protocol/fields.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { SpecAnswer } from "../../../protocol/spec.ts";
import {
  type ArchiveContext,
  IN_EPOCH,
  loadContext,
  scopeOf,
  transact,
} from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { recordChange } from "../../store/ledger.ts";
import { logFailure } from "../../store/log.ts";
import { query } from "../../store/query.ts";
import { IS_CURRENT, renewStamp } from "../../store/stamp.ts";
import { DERIVED_TABLES } from "../../store/tables.ts";
import { readInEpoch } from "../archive/earlier-epochs.ts";
import { selectPin } from "../archive/personas.ts";
import { CHUNKS_PER_REQUEST, prune } from "../archive/pruning.ts";
import { restartCalibration } from "../calibration/new-epoch.ts";
import { checkSettled } from "../exclusions/parts.ts";
import { forgetCrashes } from "../findings/crashes.ts";
import { forgetJobs } from "../jobs/new-epoch.ts";

export function readSpec(invocation: Invocation, archive: string, epoch?: number): Promise<SpecAnswer> {
  return readInEpoch(invocation, archive, epoch, (context) => ({
    statements: [],
    finish: () => termsOf(context),
  }));
}

export function termsOf(context: ArchiveContext): SpecAnswer {
  const { epoch, spec, builds, patchIds, maxTicks, createdMs, startedMs } = context;
  return {
    ok: true,
    epoch,
    spec,
    builds,
    patch_ids: patchIds,
    max_ticks: maxTicks || undefined,
    restart: context.restart || undefined,
    created_ms: createdMs,
    started_ms: startedMs,
  };
}

export async function startEpoch(
  invocation: Invocation,
  archive: string,
  request: EpochRequest,
): Promise<EpochAnswer> {
  const started = await openEpoch(invocation, archive, request);
  try {
    const context = await loadContext(invocation, archive);
    await prune(invocation, context.archive, CHUNKS_PER_REQUEST);
  } catch (error) {
    // The epoch has started all the same. The next request adds its seeds, and the wake prunes.
    logFailure("tidying after a new epoch", error, { archive });
  }
  return started;
}

/** The first step of a new epoch. inheritance.ts has the second. A replay takes the recorded spec as it stands. */
export function openEpoch(
  invocation: Invocation,
  archive: string,
  request: EpochRequest,
  specOf = freshSpec,
): Promise<EpochAnswer> {
  const { note, builds, patch_ids, expect_epoch } = request;
  const { revision, carries_exclusions } = invocation.revision;
  return transact(invocation, archive, (context) => {
    if (expect_epoch !== undefined) checkEpoch(context, expect_epoch, "expect_epoch");
    if (carries_exclusions) checkSettled(context, archive);
    const spec = specOf(context.spec, request.spec);
    const lapsing = context.exclusions.filter(({ field }) => !LASTING.includes(field));
    const scope = scopeOf(context);
    const epoch = context.epoch + 1;
    const pin = selectPin(scope);
    return {
      repeatable: false,
      statements: [
        pin,
        insertNextEpoch({
          ...scope,
          ...listParams(request),
          now: invocation.now,
          note,
          spec: JSON.stringify(spec),
        }),
        ...forgetJobs(scope),
        forgetCrashes(scope),
        ...forgetDerived.map((forget) => forget(scope)),
        ...restartCalibration(scope),
        ...(carries_exclusions ? [carryExclusions(scope)] : []),
        advanceEpoch(scope),
        recordChange(invocation, context.archive, "epoch", {
          epoch,
          note,
          spec,
          builds,
          patch_ids,
          revision,
        }),
      ],
      finish: (rows) => ({
        ok: true,
        epoch,
        ...warningsField([...lapsing.map(lapseOf), ...rows(pin).map(lapsedPinText)]),
      }),
    };
  });
}

function lapseOf({ field, value }: Cover): string {
  return `The exclusion of ${field} ${quote(value)} has lapsed. Make it again if it should still hold.`;
}

export function acceptBuilds(
  invocation: Invocation,
  archive: string,
  added: AcceptRequest,
): Promise<AcceptAnswer> {
  const { revision, keeps_lists_open } = invocation.revision;
  return transact(invocation, archive, (context) => {
    const { epoch, builds, patchIds } = context;
    const warnings: string[] = [];
    const extended = (list: string[], field: keyof AcceptRequest): string[] => {
      if (list.length === 0 && added[field].length > 0 && keeps_lists_open) {
        warnings.push(`Epoch ${epoch} of ${archive} accepts all ${field} already, and still does.`);
        return list;
      }
      const all = [...new Set([...list, ...added[field]])];
      if (all.length <= LIMITS.acceptedBuilds) return all;
      throw tooLarge(
        field,
        `would list ${all.length}, and an epoch accepts at most ${LIMITS.acceptedBuilds}`,
      );
    };
    const lists = { builds: extended(builds, "builds"), patch_ids: extended(patchIds, "patch_ids") };
    const scope = scopeOf(context);
    const changes = lists.builds.length > builds.length || lists.patch_ids.length > patchIds.length;
    const event = recordChange(invocation, context.archive, "accept", { epoch, ...added, revision });
    return {
      statements: changes ? [updateLists({ ...scope, ...listParams(lists) }), renewStamp(scope), event] : [],
      finish: () => ({ ok: true, epoch, ...lists, ...warningsField(warnings) }),
    };
  });
}

function listParams({ builds, patch_ids }: AcceptRequest) {
  return { builds: JSON.stringify([...new Set(builds)]), patch_ids: JSON.stringify([...new Set(patch_ids)]) };
}

const insertNextEpoch = query("archive epoch stamp now spec note? builds patch_ids")(`
  INSERT INTO epochs (archive_id, epoch, spec, note, builds, patch_ids, started_ms, metric_names)
  SELECT @archive, @epoch + 1, @spec, @note, @builds, @patch_ids, @now, '[]' WHERE ${IS_CURRENT}`);

const forgetDerived = Object.keys(DERIVED_TABLES).map((table) =>
  query("archive stamp")(`DELETE FROM ${table} WHERE archive_id = @archive AND ${IS_CURRENT}`),
);

const carryExclusions = query("archive epoch stamp")(`
  UPDATE exclusions SET epoch = epoch + 1
  WHERE ${IN_EPOCH} AND undone_ms IS NULL AND field IN (${LASTING.map((field) => `'${field}'`)}) AND ${IS_CURRENT}`);

const advanceEpoch = query("archive stamp")(`
  UPDATE archives SET epoch = epoch + 1, stamp = NULL WHERE id = @archive AND stamp = @stamp`);

const updateLists = query("archive epoch stamp builds patch_ids")(`
  UPDATE epochs SET builds = @builds, patch_ids = @patch_ids
  WHERE ${IN_EPOCH} AND ${IS_CURRENT}`);
