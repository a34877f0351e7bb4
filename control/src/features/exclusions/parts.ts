/**
 * An exclusion of very many samples would not fit one transaction. It then takes effect for new results at once, and the stored
 * samples are recounted in parts, by their genomes' hashes. The last part awards every cell again.
 *
 * Each part has an event of its own, so a replay takes the same steps. The latest one says how far the work has come, so the wake
 * can finish it after a Worker has died.
 */

import * as z from "zod";
import { cellsOf } from "../../../model/cell.ts";
import type { Cover } from "../../../model/exclusion.ts";
import { ApiError } from "../../../protocol/errors.ts";
import { validate } from "../../../protocol/validate.ts";
import { type ArchiveContext, IN_EPOCH, scopeOf } from "../../store/archive-context.ts";
import type { Chore, Named } from "../../store/chores.ts";
import type { Database } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { BEYOND_HASHES, unfinishedExclusionSql } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { type Cause, recount } from "../recount/recount.ts";
import * as sql from "./exclusion-sql.ts";

/** The most samples that one transaction recounts. Locally that takes about a second. */
const SAMPLES_AT_ONCE = 20_000;

const Part = z.object({ after: z.string(), until: z.string() });
const PartEvent = z.looseObject({ part: Part });

/** The empty range of hashes that is recorded when an exclusion is made or undone. The next part starts after it. */
export const FIRST_PART = { after: "", until: "" };

/** One that is under way is taken over, since a part mends every sample that is wrongly marked. */
export async function needsParts(db: Database, context: ArchiveContext, cover: Cover): Promise<boolean> {
  const beyond = sql.selectBeyond({ ...scopeOf(context), ...cover, most: SAMPLES_AT_ONCE });
  return context.isRecounting || (await db.all(beyond)).length > 0;
}

/** Does the next part, if there is one. */
export function recountNextPart(invocation: Invocation, name: string) {
  const { db } = invocation;
  return recount(invocation, name, async (context) => {
    const [unfinished] = await db.all(selectUnfinished(scopeOf(context)));
    if (!unfinished) return { subject: undefined };
    const data = PartEvent.parse(JSON.parse(unfinished.data));
    const after = data.part.until;
    const [end] = await db.all(selectPartEnd({ ...scopeOf(context), after }));
    return {
      subject: undefined,
      cause: causeOf(context, { ...data, part: { after, until: end?.until ?? BEYOND_HASHES } }),
    };
  });
}

export async function applyPart(invocation: Invocation, name: string, data: unknown): Promise<void> {
  await recount(invocation, name, async (context) => ({
    subject: undefined,
    cause: causeOf(context, validate(PartEvent, data)),
  }));
}

function causeOf(context: ArchiveContext, data: z.infer<typeof PartEvent>): Cause {
  const params = { ...scopeOf(context), ...data.part, cells: JSON.stringify(cellsOf(context.spec)) };
  const ending =
    data.part.until === BEYOND_HASHES ? [sql.contestCells(params), sql.restartPlanner(params)] : [];
  return { kind: "exclusion", data, statements: [sql.listPart(params), ...ending] };
}

export const FINISHING_EXCLUSIONS: Chore = {
  what: "finishing an exclusion",
  archives: () => selectWithUnfinished({}),
  async work(invocation, { name }) {
    while (invocation.db.hasTripsLeft && (await recountNextPart(invocation, name)).isNew);
  },
};

/** A copy that was made between two parts would not agree with itself, nor would an epoch that ended there. */
export function checkSettled({ isRecounting }: ArchiveContext, name: string): void {
  if (!isRecounting) return;
  throw new ApiError(
    "conflict",
    `A large exclusion is still being applied to ${name}. Try again in a quarter of an hour.`,
  );
}

const selectUnfinished = query("archive epoch")<{ data: string }>(
  unfinishedExclusionSql("@archive", "@epoch"),
);

const selectWithUnfinished = query()<Named>(
  `SELECT id, name FROM archives a WHERE state = 'live' AND EXISTS (${unfinishedExclusionSql("a.id", "a.epoch")})`,
);

const selectPartEnd = query("archive epoch after")<{ until: string }>(`
  SELECT genome_hash AS until FROM samples INDEXED BY samples_by_run WHERE ${IN_EPOCH} AND genome_hash > @after
  ORDER BY genome_hash LIMIT 1 OFFSET ${SAMPLES_AT_ONCE}`);
