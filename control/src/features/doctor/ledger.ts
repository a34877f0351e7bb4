/** Matches this epoch's samples with its result events, both ways. A fork's earlier events are its source's to answer for. */

import type { LedgerAnswer, LedgerFault, LedgerQuery } from "../../../protocol/doctor.ts";
import { IN_EPOCH, scopeOf, transact } from "../../store/archive-context.ts";
import { only } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { eventId, eventsAfter, LAST_SEQ } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { AS_POSTED } from "../../store/sample-sql.ts";
import { differs } from "./tolerance.ts";

export function checkLedger(invocation: Invocation, name: string, page: LedgerQuery): Promise<LedgerAnswer> {
  return transact(invocation, name, (context) => {
    const params = { ...scopeOf(context), ...page };
    const [extent, faults] = [selectExtent(params), selectFaults(params)];
    return {
      statements: [extent, faults],
      finish: (rows) => ({ ok: true, ...only(rows(extent)), faults: rows(faults) }),
    };
  });
}

const EPOCH_BEGAN = `coalesce(
  (SELECT max(seq) FROM events INDEXED BY events_by_kind WHERE archive_id = @archive AND kind = 'epoch' AND kind <> 'result'),
  (SELECT seq FROM events WHERE ${eventsAfter("0")} ORDER BY id LIMIT 1))`;

const FROM_SEQ = `max(@after, ${EPOCH_BEGAN})`;
/** Null on the last page, which has no end: a sample may lie beyond the ledger's. */
const NEXT = `iif(${FROM_SEQ} + @limit < ${LAST_SEQ}, ${FROM_SEQ} + @limit, NULL)`;
const TO_SEQ = `coalesce(${NEXT}, 4294967295)`;

const RESULTS = `e.id > ${eventId(FROM_SEQ)} AND e.id <= ${eventId(TO_SEQ)} AND kind = 'result'`;

const selectExtent = query("archive after limit")<Pick<LedgerAnswer, "results" | "next">>(`
  SELECT (SELECT count(*) FROM events e WHERE ${RESULTS}) AS results, ${NEXT} AS next`);

const selectFaults = query("archive epoch after limit")<LedgerFault>(`
  SELECT iif(s.seq IS NULL, 'no_sample', 'unlike') AS kind, e.seq
  FROM events e LEFT JOIN samples s ON s.archive_id = @archive AND s.epoch = @epoch AND s.seq = e.seq
  WHERE ${RESULTS} AND (
    ${AS_POSTED.map((field) => `s.${field} IS NOT data ->> '${field}'`).join(" OR ")}
    OR (s.metrics IS NULL) <> (data -> 'metrics' IS NULL) OR (s.measure_1 IS NULL) <> (data -> 'measures' IS NULL)
    OR iif(s.key_id IS NULL, actor GLOB 'key:*', instr(actor, 'key:' || s.key_id || ':') <> 1)
    OR ${["survival_s", "gold"].map((field) => differs(`s.${field}`, `(data ->> '${field}')`, `s.${field}`)).join(" OR ")})
  UNION ALL
  SELECT iif(has_event, 'no_genome', 'no_event'), seq FROM (
    SELECT seq, genome_hash, EXISTS (SELECT 1 FROM events WHERE id = ${eventId("s.seq")} AND kind = 'result') AS has_event
    FROM samples s WHERE ${IN_EPOCH} AND seq > ${FROM_SEQ} AND seq <= ${TO_SEQ}) AS sample
  WHERE NOT has_event OR NOT EXISTS (SELECT 1 FROM genomes WHERE archive_id = @archive AND genome_hash = sample.genome_hash)`);
