import type { Overview } from "../../../protocol/live.ts";
import { transact } from "../../store/archive-context.ts";
import { only } from "../../store/database.ts";
import { latestElitesSql } from "../../store/inheritance.ts";
import type { Invocation } from "../../store/invocation.ts";
import { LAST_SEQ, latestOfKinds } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { planPersonas } from "../archive/personas.ts";
import { termsOf } from "../epochs/epochs.ts";

/** All that the console's first view shows, as of one moment. */
export function readOverview(
  invocation: Invocation,
  name: string,
): Promise<{ version: string; overview: Overview }> {
  return transact(invocation, name, (context) => {
    const [plan, marks, earlier] = [planPersonas(context), selectMarks(context), selectForerunners(context)];
    return {
      statements: [...plan.statements, marks, earlier],
      finish(rows, calibrated) {
        const { version, personas } = plan.finish(rows, calibrated);
        const [terms, forerunners] = [termsOf(context), rows(earlier)];
        return { version, overview: { ok: true, ...only(rows(marks)), terms, personas, forerunners } };
      },
    };
  });
}

const OF_JUDGES = latestOfKinds([
  "calibration",
  "judge_promotion",
  "judge_rollback",
  "approval",
  "epoch",
  "exclusion",
  "repair",
]);

const selectMarks = query("archive")<Pick<Overview, "seq" | "judges_seq">>(`
  SELECT ${LAST_SEQ} AS seq, ${OF_JUDGES} AS judges_seq`);

/** It looks no further back, so that a push costs the same after years. */
const EPOCHS_BACK = 10;

const selectForerunners = query("archive epoch")<Overview["forerunners"][number]>(`
  SELECT cell, epoch, name, coalesce((
    SELECT genome_hash FROM seeds WHERE archive_id = @archive AND epoch = @epoch AND cell = e.cell AND NOT designed), genome_hash) AS genome_hash
  FROM ${latestElitesSql(`epoch BETWEEN @epoch - ${EPOCHS_BACK} AND @epoch - 1`)} e`);
