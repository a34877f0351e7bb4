/**
 * A recount makes part of an epoch agree with its samples and exclusions again.
 *
 * It is one transaction, so no request sees it half done, and a Worker that dies has done all of it or nothing.
 * Its cause lists genomes and cells in `recounts`, guarded by the stamp. The rest works on that list alone, so it does
 * nothing once the stamp is stale, and the recount is then prepared again. It ends by renewing the stamp. That sends
 * back results that were planned, and calibration that was read, before it, and makes a second try of it harmless.
 */

import type { Recounted } from "../../../protocol/recount.ts";
import { type Head, keepsChanging, loadHead, MAX_ATTEMPTS, scopeOf } from "../../store/archive-context.ts";
import { readInheritance } from "../../store/inheritance.ts";
import type { Act } from "../../store/invocation.ts";
import type { Statement } from "../../store/query.ts";
import { renewStamp } from "../../store/stamp.ts";
import { forgetLearning } from "../calibration/relearning.ts";
import * as sql from "./recount-sql.ts";
import { addHeirsToHistory, appendSuccessions, crownHeirs } from "./succession.ts";

export interface Cause {
  kind: "exclusion" | "repair";
  /** Its event's, to which the recount adds what it did. */
  data: object;
  /** They fill `recounts`, if the head is current. */
  statements: Statement[];
}

const NOTHING: Recounted = { samples: 0, promoted: [], vacated: [], relearns: false };

const crownContested = crownHeirs(sql.IS_CONTESTED);

/** `prepare` may be called several times. It gives no cause when there is nothing to do. */
export async function recount<Subject>(
  act: Act,
  name: string,
  prepare: (head: Head) => Promise<{ subject: Subject; cause?: Cause }>,
): Promise<{ subject: Subject; archive: number; isNew: boolean; recounted: Recounted }> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const head = await loadHead(act, name);
    const { subject, cause } = await prepare(head);
    const recounted = cause ? await commit(act, head, cause) : NOTHING;
    if (recounted) return { subject, archive: head.archive, isNew: cause !== undefined, recounted };
  }
  throw keepsChanging(name);
}

async function commit({ db, now, actor }: Act, head: Head, cause: Cause): Promise<Recounted | undefined> {
  const params: sql.RecountParams = { ...scopeOf(head), ...head.spec.rules, now, actor };
  const seeds = await readInheritance(db, head, head.spec);
  const event = sql.appendRecount({ ...params, kind: cause.kind, data: JSON.stringify(cause.data) });
  const heirs = addHeirsToHistory(params);
  const rows = await db.batch([
    ...cause.statements,
    ...sql.rebuildAggregates.map((step) => step(params)),
    ...seeds.map((seed) => sql.reopenSeed({ ...params, ...seed })),
    sql.endSeeds(params),
    ...forgetLearning(params),
    event,
    sql.deposeIneligible(params),
    crownContested(head, now),
    heirs,
    appendSuccessions(params),
    sql.clearRecounts({}),
    renewStamp(params),
  ]);
  const [written] = rows(event);
  if (!written) return undefined;
  const { samples, vacated, relearns }: Omit<Recounted, "promoted"> = JSON.parse(written.data);
  return { samples, promoted: rows(heirs), vacated, relearns };
}
