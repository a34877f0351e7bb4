import type { Act } from "../act.ts";
import { transact } from "../archive/head.ts";
import { LIMITS } from "../core/limits.ts";
import type { EventsAnswer, EventsQuery, LedgerEvent } from "../core/wire/events.ts";
import { query } from "../db/query.ts";
import { eventsAfter } from "./append.ts";

/** A page ends early once it holds this much data, so that a page of large events fits a Worker's memory. */
const PAGE_BYTES = 4 * 1024 * 1024;

export function readEvents(
  act: Act,
  name: string,
  { after, limit, kind, last }: EventsQuery,
): Promise<EventsAnswer> {
  return transact(act, name, ({ archive }) => {
    const source = kind === undefined || kind === "result" ? selectInOrder : selectByKind;
    const select = last === undefined ? source.first : source.last;
    const page = select({ archive, after, kind, limit: last ?? Math.min(limit, LIMITS.eventsPerPage) });
    return {
      statements: [page],
      finish(rows) {
        const events = rows(page).map((row): LedgerEvent => ({ ...row, data: JSON.parse(row.data) }));
        return { ok: true, events, next: events.at(-1)?.seq ?? after };
      },
    };
  });
}

/** `source` ends with the order of the events. */
function pageQueries(source: string) {
  return { first: pageQuery(source), last: pageQuery(`${source} DESC`) };
}

function pageQuery(source: string) {
  return query<EventsQuery & { archive: number }, Omit<LedgerEvent, "data"> & { data: string }>(`
    SELECT seq, ts, kind, actor, data, consumed_at
    FROM (
      SELECT id, sum(bytes) OVER (ORDER BY id) - bytes AS bytes_before
      FROM (SELECT id, octet_length(data) AS bytes FROM ${source} LIMIT @limit))
    CROSS JOIN events USING (id)
    WHERE bytes_before < ${PAGE_BYTES} ORDER BY id`);
}

/** Results are most of the ledger, so they are found without an index, which would cost each a write. */
const selectInOrder = pageQueries(`
  events WHERE ${eventsAfter("@after")} AND kind = coalesce(@kind, kind) ORDER BY id`);

const selectByKind = pageQueries(`
  events INDEXED BY events_by_kind
  WHERE archive_id = @archive AND kind = @kind AND kind <> 'result' AND seq > @after ORDER BY seq`);
