/** An epoch that has ended no longer changes. Pruning leaves it its elites, with their statistics and audits, and its history. */

import type { EpochsAnswer } from "../../../protocol/epochs.ts";
import { ApiError } from "../../../protocol/errors.ts";
import {
  type ArchiveContext,
  IN_EPOCH,
  type Plan,
  readRows,
  TERMS,
  type TermsRow,
  termsIn,
  transact,
} from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";

const LISTED = 1000;

/** As `transact`, with the context that the archive had in `epoch`. That is the current one if it is left out. */
export async function readInEpoch<Answer>(
  invocation: Invocation,
  name: string,
  epoch: number | undefined,
  planFor: (context: ArchiveContext, hasEnded: boolean) => Plan<Answer>,
): Promise<Answer> {
  if (epoch === undefined) return transact(invocation, name, (context) => planFor(context, false));
  const {
    rows,
    context: current,
    found,
  } = await readTogether(invocation, name, ({ archive }) => ({
    found: selectTerms({ archive, epoch }),
  }));
  const [terms] = rows(found).map(termsIn);
  if (!terms) {
    const message = `${name} has no epoch ${epoch}. It is at epoch ${current.epoch}.`;
    throw new ApiError("not_found", message, { field: "epoch" });
  }
  return transact(invocation, name, (context) => {
    if (epoch === context.epoch) return planFor(context, false);
    const plan = planFor({ ...context, ...terms }, true);
    // Calibration knows only the current epoch's noise.
    return { ...plan, finish: (rows) => plan.finish(rows, { cvPrior: terms.spec.rules.n1_cv_prior }) };
  });
}

export async function listEpochs(invocation: Invocation, name: string): Promise<EpochsAnswer> {
  const rows = (await readRows(invocation, name, selectEpochs)).reverse();
  const epochs = rows.map((row, index) => ({
    ...row,
    ended_ms: rows[index + 1]?.started_ms ?? null,
    builds: JSON.parse(row.builds),
    patch_ids: JSON.parse(row.patch_ids),
  }));
  return { ok: true, epochs };
}

type Lists = Record<"builds" | "patch_ids", string>;

const selectTerms = query("archive epoch")<TermsRow>(`SELECT ${TERMS} FROM epochs e WHERE ${IN_EPOCH}`);

const selectEpochs = query("archive")<
  Lists & Pick<EpochsAnswer["epochs"][number], "epoch" | "note" | "started_ms" | "elites">
>(`
  SELECT epoch, note, started_ms, builds, patch_ids,
    (SELECT count(*) FROM elites WHERE archive_id = @archive AND epoch = e.epoch) AS elites
  FROM epochs e WHERE archive_id = @archive ORDER BY epoch DESC LIMIT ${LISTED}`);
