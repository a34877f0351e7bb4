import { pointAt } from "../../../model/progress/curve.ts";
import { settlingOf, UNSETTLED } from "../../../model/progress/plateau.ts";
import type { ProgressAnswer } from "../../../protocol/progress.ts";
import { EMITTERS } from "../../../search/emitters/index.ts";
import { sharesOf } from "../../../search/scheduler.ts";
import { parsePlanner } from "../../../search/state.ts";
import { IN_EPOCH, keepsChanging, MAX_ATTEMPTS, scopeOf } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";
import { AUDIT_COLUMNS, type AuditRow } from "../archive/elites.ts";
import { selectPlanner } from "../jobs/claim-sql.ts";
import { followTrail } from "./follow.ts";

/** A trail that is further behind than this gives the curve so far, and the next request goes on. */
const CHUNKS_PER_REQUEST = 20;

export async function readProgress(invocation: Invocation, name: string): Promise<ProgressAnswer> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { epoch, trail, isWhole } = await followTrail(invocation, name, CHUNKS_PER_REQUEST);
    const marks = trail.now.runs > 0 ? [...trail.marks, trail.now] : [];
    const hashes = JSON.stringify([...new Set(marks.flatMap(({ holders }) => holders.filter(Boolean)))]);
    const { rows, context, cvPrior, audits, planner } = await readTogether(invocation, name, (context) => ({
      audits: selectAudits({ ...scopeOf(context), hashes }),
      planner: selectPlanner(context),
    }));
    if (context.epoch !== epoch) continue;

    const { spec } = context;
    const evidence = { spec, cvPrior, audits: Map.groupBy(rows(audits), ({ genome_hash }) => genome_hash) };
    const points = marks.map((mark) => pointAt(evidence, mark));
    const emitters = rows(planner)
      .flatMap(({ state }) => sharesOf(spec, parsePlanner(spec, state), EMITTERS))
      .map(({ emitter: { name, label }, share }) => ({ name, label, share }));
    const settling = isWhole ? settlingOf(evidence, trail, points) : UNSETTLED;
    return { ok: true, epoch, points, ...settling, emitters };
  }
  throw keepsChanging(name);
}

const selectAudits = query("archive epoch hashes")<AuditRow>(`
  SELECT ${AUDIT_COLUMNS} FROM audits WHERE ${IN_EPOCH} AND genome_hash IN (SELECT value FROM json_each(@hashes))`);
