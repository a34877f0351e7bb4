import type { Cover } from "../../../model/exclusion.ts";
import { ApiError, invalid, quote } from "../../../protocol/errors.ts";
import type { ExclusionAnswer, ExclusionRequest } from "../../../protocol/exclusions.ts";
import { EXCLUDABLE } from "../../../protocol/exclusions.ts";
import { warningsField } from "../../../protocol/fields.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { readRows, scopeOf } from "../../store/archive-context.ts";
import { only } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { relearn } from "../calibration/relearning.ts";
import { type Cause, recount } from "../recount/recount.ts";
import { compareWorkers } from "../workers/compare-workers.ts";
import * as sql from "./exclusion-sql.ts";
import { FIRST_PART, needsParts, recountNextPart } from "./parts.ts";

export async function exclude(
  invocation: Invocation,
  name: string,
  request: ExclusionRequest,
): Promise<ExclusionAnswer> {
  const answer = await finish(invocation, name, await recordExclusion(invocation, name, request));
  const { samples, field, value, epoch } = only(
    await readRows(invocation, name, (scope) => sql.selectExclusion({ ...scope, id: answer.id })),
  );
  const warning = `No sample of epoch ${epoch} had the ${field} ${quote(value)}. Later ones will be excluded; if that is a typing mistake, undo exclusion ${answer.id}.`;
  return { ...answer, ...warningsField(samples === 0 ? [warning] : []) };
}

export async function undoExclusion(
  invocation: Invocation,
  name: string,
  id: number,
): Promise<ExclusionAnswer> {
  return finish(invocation, name, await recordUndo(invocation, name, id));
}

type Recorded = Awaited<ReturnType<typeof recount<number>>>;

/** The workers' flags are worked out afresh. This many chunks cover 100,000 samples, and calibration does any more. */
const ROSTER_CHUNKS = 20;

/** A repeated request does this too, since the first may have died before it got here. */
async function finish(
  invocation: Invocation,
  name: string,
  { subject: id, archive, isNew, recounted: first }: Recorded,
): Promise<ExclusionAnswer> {
  let recounted = first;
  while (invocation.db.hasTripsLeft) {
    const part = await recountNextPart(invocation, name);
    if (!part.isNew) break;
    const { samples, relearns } = part.recounted;
    recounted = {
      ...part.recounted,
      samples: recounted.samples + samples,
      relearns: recounted.relearns || relearns,
    };
  }
  const remaining = await relearn(invocation, archive);
  await compareWorkers(invocation.db, archive, ROSTER_CHUNKS);
  return { ok: true, id, duplicate: !isNew, ...recounted, remaining };
}

/** Only a replay passes `inParts`, so that it splits the recount as the original did. */
export function recordExclusion(
  invocation: Invocation,
  name: string,
  request: ExclusionRequest,
  inParts?: boolean,
): Promise<Recorded> {
  const cover = coverOf(request);
  const { reason } = request;
  return recount(invocation, name, async (context) => {
    const scope = scopeOf(context);
    const ids = only(await invocation.db.all(sql.selectIds({ ...scope, ...cover })));
    if (ids.id !== null) return { subject: ids.id };
    if (context.exclusions.length >= LIMITS.exclusions) {
      const message = `${name} has ${LIMITS.exclusions} exclusions in force, which is the most. Undo some, and exclude their build or key in their place.`;
      throw new ApiError("too_large", message);
    }
    const id = ids.next_id;
    const { now, actor } = invocation;
    const insertion = sql.insertExclusion({ ...scope, ...cover, id, reason, now, actor });
    const data = { id, epoch: context.epoch, [cover.field]: cover.value, reason };
    const cause: Cause =
      (inParts ?? (await needsParts(invocation.db, context, cover)))
        ? { kind: "exclusion", data: { ...data, part: FIRST_PART }, statements: [insertion] }
        : {
            kind: "exclusion",
            data,
            statements: [insertion, sql.listAffected(scope), sql.restartPlanner(scope)],
          };
    return { subject: id, cause };
  });
}

export function recordUndo(
  invocation: Invocation,
  name: string,
  id: number,
  inParts?: boolean,
): Promise<Recorded> {
  return recount(invocation, name, async (context) => {
    const scope = scopeOf(context);
    const [exclusion] = await invocation.db.all(sql.selectExclusion({ ...scope, id }));
    if (!exclusion) throw new ApiError("not_found", `This archive has no exclusion ${id}.`);
    const { status, epoch, field, value } = exclusion;
    if (status === "undone") return { subject: id };
    if (status === "lapsed") {
      throw new ApiError(
        "conflict",
        `Exclusion ${id} lapsed with epoch ${epoch}, which can no longer be changed.`,
      );
    }
    const undoing = sql.markUndone({ ...scope, id, now: invocation.now });
    const data = { id, epoch, [field]: value, undo: true };
    const cause: Cause =
      (inParts ?? (await needsParts(invocation.db, context, { field, value })))
        ? { kind: "exclusion", data: { ...data, part: FIRST_PART }, statements: [undoing] }
        : { kind: "exclusion", data, statements: [undoing, sql.listAffected(scope)] };
    return { subject: id, cause };
  });
}

function coverOf(request: ExclusionRequest): Cover {
  const [cover, second] = EXCLUDABLE.flatMap((field) => {
    const value = request[field];
    return value === undefined ? [] : { field, value };
  });
  if (!cover) throw invalid("body", `must have one of ${EXCLUDABLE.join(", ")}`);
  if (second) throw invalid(second.field, `must not come with ${cover.field}: make one exclusion for each`);
  return cover;
}
