/** Copies an archive's tables into a snapshot's chunks. A small archive takes one transaction. For a large one, see changes-sql.ts. */

import { ApiError } from "../../../protocol/errors.ts";
import type { Spec } from "../../../protocol/spec.ts";
import { TABLE_NAMES, TABLES, type TableName } from "../../../snapshot/tables.ts";
import { scopeOf, transact } from "../../store/archive-context.ts";
import type { Database } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { appendSql, LAST_SEQ } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { checkSettled } from "../exclusions/parts.ts";
import { BY_GENOME, COPYING, PLAYED, RECENT_GENOMES, REPORTS, REWRITTEN_SEQ } from "./changes-sql.ts";
import { type StoredSnapshot, TABLE_STRIDE } from "./store.ts";
import { afterKey, BEFORE_ALL, chunksSql, keyOf } from "./table-sql.ts";

/** Of one table, in one transaction. Locally that takes a third of a second. */
export const ROWS_AT_ONCE = 20_000;

/** Where the last transaction's chunks start among a table's. */
const LAST_PLACE = TABLE_STRIDE / 2;

export interface Copy {
  event_seq: number;
  spec: Spec;
  /** Whether a later chunk has the same row as it is now. */
  isOutdated(table: TableName, position: number, row: unknown[]): boolean;
}

export async function copyOut(
  invocation: Invocation,
  snapshot: StoredSnapshot,
  epoch: number,
  isLarge: boolean,
): Promise<Copy> {
  const { db, now, actor } = invocation;
  const { id, source_id, header } = snapshot;
  if (isLarge) await copyAhead(db, { id, archive: source_id, epoch, since: header.event_seq });
  return transact(invocation, header.archive, (context) => {
    checkSettled(context, header.archive);
    const since = isLarge ? header.event_seq : Number.MAX_SAFE_INTEGER;
    const params = {
      ...scopeOf(context),
      id,
      now,
      actor,
      since,
      until: Number.MAX_SAFE_INTEGER,
      name: header.name,
    };
    const [moment, changed] = [setMoment(params), selectChanged(params)];
    return {
      repeatable: false,
      statements: [
        moment,
        appendSnapshot(params),
        ...(isLarge
          ? [...copyLast.map((copy) => copy(params)), changed]
          : copyWhole.map((copy) => copy(params))),
      ],
      finish(rows) {
        const [taken] = rows(moment);
        if (!taken) {
          const message = `${header.archive} had a new epoch, pruning, an exclusion or a repair while it was being copied. Try again.`;
          throw new ApiError("unavailable", message);
        }
        const played = new Map((isLarge ? rows(changed) : []).map((row) => [row.genome_hash, row.played]));
        const isOutdated: Copy["isOutdated"] = (table, position, [first, second]) =>
          position % TABLE_STRIDE < LAST_PLACE &&
          (table === "genomes"
            ? played.has(first as string)
            : COPYING[table] === BY_GENOME && first === context.epoch && played.get(second as string) === 1);
        return { event_seq: taken.event_seq, spec: context.spec, isOutdated };
      },
    };
  });
}

async function copyAhead(
  db: Database,
  params: Record<"id" | "archive" | "epoch" | "since", number>,
): Promise<void> {
  for (const { table, copy, selectEnd } of pagesAhead) {
    for (let key: string | undefined = BEFORE_ALL, page = 0; key; page++) {
      const end: ReturnType<typeof selectEnd> = selectEnd({ ...params, key });
      const place = (page * ROWS_AT_ONCE) / TABLES[table].chunkRows;
      key = (await db.batch([copy({ ...params, key, place }), end]))(end)[0]?.key;
    }
  }
}

const insertSql = (table: TableName, place: string | number, chunks: string, guard: string): string => `
  INSERT OR REPLACE INTO snapshot_chunks (snapshot_id, position, lines)
  SELECT @id, ${TABLE_NAMES.indexOf(table) * TABLE_STRIDE} + ${place} + part, lines FROM (${chunks}) WHERE ${guard}`;

/** A snapshot has no ledger, so its `inherited` lists every outcome that waits at the last moment. */
const copyingOf = (table: TableName) => (table === "inherited" ? { last: "true" } : COPYING[table]);

const COPIED = TABLE_NAMES.filter((table) => COPYING[table] !== REPORTS);

const pagesAhead = COPIED.flatMap((table) => {
  const condition = copyingOf(table).paged;
  if (!condition) return [];
  return {
    table,
    copy: query("id archive epoch since key place")(
      insertSql(table, "@place", chunksSql(table, condition, afterKey(table), ROWS_AT_ONCE), "true"),
    ),
    selectEnd: query("archive epoch since key")<{ key: string }>(`
      SELECT json_array(${keyOf(table)}) AS key FROM ${table} WHERE archive_id = @archive AND ${condition} AND ${afterKey(table)}
      ORDER BY ${keyOf(table)} LIMIT 1 OFFSET ${ROWS_AT_ONCE - 1}`),
  };
});

const LAST = "id archive epoch stamp since until";

const copyWhole = COPIED.map((table) => query(LAST)(insertSql(table, 0, chunksSql(table), IS_CURRENT)));

const copyLast = COPIED.flatMap((table) => {
  const { changed, last = changed } = copyingOf(table);
  return last ? query(LAST)(insertSql(table, LAST_PLACE, chunksSql(table, last), IS_CURRENT)) : [];
});

const selectChanged = query(LAST)<{ genome_hash: string; played: number }>(`
  SELECT genome_hash, max(played) AS played
  FROM (SELECT *, 1 AS played FROM (${PLAYED}) UNION ALL SELECT *, 0 FROM (${RECENT_GENOMES})) GROUP BY genome_hash`);

const setMoment = query(LAST)<{ event_seq: number }>(`
  UPDATE snapshots SET event_seq = ${LAST_SEQ}
  WHERE id = @id AND source_id = @archive AND ${IS_CURRENT} AND ${REWRITTEN_SEQ} <= @since RETURNING event_seq`);

const appendSnapshot = query("archive now actor id name")(
  appendSql(
    "'snapshot'",
    "json_object('snapshot_id', CAST(@id AS INTEGER), 'name', @name)",
    "WHERE changes() > 0",
  ),
);
