import type { EventsAnswer, EventsQuery, LedgerEvent } from "../../../protocol/events.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { transact } from "../../store/archive-context.ts";
import { type Database, PAGE_BYTES } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { eventId, SEGMENTS } from "../../store/ledger.ts";
import { query, type Statement } from "../../store/query.ts";

type EventRow = Omit<LedgerEvent, "data"> & { data: string };

export function readEvents(
  invocation: Invocation,
  name: string,
  request: EventsQuery,
): Promise<EventsAnswer> {
  return transact(invocation, name, ({ archive }) => {
    const page = selectPage(archive, request);
    return {
      statements: [page],
      finish(rows) {
        const events = rows(page).map(parseEvent);
        return { ok: true, events, next: events.at(-1)?.seq ?? request.after };
      },
    };
  });
}

/** A page of the ledger of an archive that is known by its id. */
export async function eventsOf(
  db: Database,
  archive: number,
  after: number,
  limit: number,
): Promise<LedgerEvent[]> {
  return (await db.all(selectPage(archive, { after, limit }))).map(parseEvent);
}

function selectPage(archive: number, { after, before, limit, kind, last }: EventsQuery): Statement<EventRow> {
  const source = kind === undefined || kind === "result" ? selectInOrder : selectByKind;
  const select = last === undefined ? source.first : source.last;
  return select({ archive, after, before, kind, limit: last ?? Math.min(limit, LIMITS.eventsPerPage) });
}

function parseEvent(row: EventRow): LedgerEvent {
  return { ...row, data: JSON.parse(row.data) };
}

/** A shared outcome that was waiting at a fork is consumed by each side in its own time. */
const CONSUMED_AT = `iif(events.archive_id = @archive OR kind <> 'result', consumed_at, (
  SELECT at FROM (
    SELECT i.consumed_at AS at, to_seq FROM ${SEGMENTS} CROSS JOIN inherited i
    WHERE i.archive_id = source_id AND i.seq = events.seq
    UNION ALL SELECT events.consumed_at, 0)
  ORDER BY to_seq DESC LIMIT 1))`;

/** `source` picks the events of one segment, and ends with their order. */
function pageQueries(source: string) {
  return { first: pageQuery(source, "ASC"), last: pageQuery(source, "DESC") };
}

/** A page ends early once it holds PAGE_BYTES, so that a page of large events fits a Worker's memory. */
function pageQuery(source: string, direction: string) {
  return query("archive after before? kind? limit")<EventRow>(`
    SELECT seq, ts, kind, actor, data, ${CONSUMED_AT} AS consumed_at
    FROM (
      SELECT id, sum(bytes) OVER (ORDER BY place) - bytes AS bytes_before
      FROM (
        SELECT e.id, e.seq AS place, octet_length(e.data) AS bytes FROM ${SEGMENTS} CROSS JOIN events e
        WHERE e.id IN (SELECT id FROM ${source} ${direction} LIMIT @limit)
        ORDER BY e.seq ${direction} LIMIT @limit))
    CROSS JOIN events USING (id)
    WHERE bytes_before < ${PAGE_BYTES} ORDER BY seq`);
}

const LAST_WANTED = "min(to_seq, coalesce(@before - 1, to_seq))";

/** Results are most of the ledger, so they are found without an index, which would cost each a write. */
const selectInOrder = pageQueries(`
  events WHERE id > ${eventId("@after", "source_id")} AND id <= ${eventId(LAST_WANTED, "source_id")}
    AND kind = coalesce(@kind, kind) ORDER BY id`);

const selectByKind = pageQueries(`
  events INDEXED BY events_by_kind
  WHERE archive_id = source_id AND kind = @kind AND kind <> 'result' AND seq > @after AND seq <= ${LAST_WANTED} ORDER BY seq`);
