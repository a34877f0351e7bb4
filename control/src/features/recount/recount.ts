/**
 * A recount makes part of an epoch agree with its samples and exclusions again.
 *
 * It is one transaction, so no request sees it half done, and a Worker that dies has done all of it or nothing.
 * Its cause lists genomes and cells in `recounts`, guarded by the stamp. The rest works on that list alone, so it does
 * nothing once the stamp is stale, and the recount is then prepared again. It ends by renewing the stamp. Any batch of results
 * or calibration that was prepared before it is then prepared again, and sending the recount twice is harmless.
 */

import type { Recounted } from "../../../protocol/recount.ts";
import {
  type ArchiveContext,
  keepsChanging,
  loadContext,
  MAX_ATTEMPTS,
} from "../../store/archive-context.ts";
import { readInheritance } from "../../store/inheritance.ts";
import type { Invocation } from "../../store/invocation.ts";
import type { Statement } from "../../store/query.ts";
import { decidingIn } from "../../store/rules-sql.ts";
import { renewStamp } from "../../store/stamp.ts";
import { forgetLearning } from "../calibration/relearning.ts";
import * as sql from "./recount-sql.ts";
import { addSuccessorsToHistory, appendSuccessions, promoteBest } from "./succession.ts";

export interface Cause {
  kind: "exclusion" | "repair";
  /** The data of the ledger's event. The recount adds what it did. */
  data: object;
  /** Statements that list the affected genomes and cells in `recounts`, if the context is current. */
  statements: Statement[];
}

const NOTHING: Recounted = { samples: 0, promoted: [], vacated: [], relearns: false };

const promoteInContested = promoteBest(sql.IS_CONTESTED);

/** `prepare` may be called several times. It gives no cause when there is nothing to do. */
export async function recount<Subject>(
  invocation: Invocation,
  name: string,
  prepare: (context: ArchiveContext) => Promise<{ subject: Subject; cause?: Cause }>,
): Promise<{ subject: Subject; archive: number; isNew: boolean; recounted: Recounted }> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const context = await loadContext(invocation, name);
    const { subject, cause } = await prepare(context);
    const recounted = cause ? await commit(invocation, context, cause) : NOTHING;
    if (recounted) return { subject, archive: context.archive, isNew: cause !== undefined, recounted };
  }
  throw keepsChanging(name);
}

async function commit(
  invocation: Invocation,
  context: ArchiveContext,
  cause: Cause,
): Promise<Recounted | undefined> {
  const { db } = invocation;
  const params = decidingIn(context, invocation);
  const seeds = await readInheritance(db, context, context.spec);
  const event = sql.appendRecount({
    ...params,
    kind: cause.kind,
    data: JSON.stringify(cause.data),
  });
  const successors = addSuccessorsToHistory(params);
  const rows = await db.batch([
    ...cause.statements,
    ...sql.rebuildAggregates.map((step) => step(params)),
    ...seeds.map((seed) => sql.reopenSeedGenome({ ...params, ...seed })),
    sql.endSeedGenomes(params),
    ...forgetLearning(params),
    event,
    sql.deposeIneligible(params),
    promoteInContested(params),
    successors,
    appendSuccessions(params),
    sql.clearRecounts({}),
    renewStamp(params),
  ]);
  const [written] = rows(event);
  if (!written) return undefined;
  const { samples, vacated, relearns }: Omit<Recounted, "promoted"> = JSON.parse(written.data);
  return { samples, promoted: rows(successors), vacated, relearns };
}
