/**
 * One transaction copies every table into chunks, so a snapshot is consistent however many results arrive. The
 * chunks are then rewritten as the file has them and hashed, a few at a time.
 */

import { byteLength } from "../../../protocol/bytes.ts";
import { ApiError } from "../../../protocol/errors.ts";
import { warningsField } from "../../../protocol/fields.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { FORMAT_VERSION, type SnapshotAnswer, type SnapshotRequest } from "../../../protocol/snapshots.ts";
import type { Spec } from "../../../protocol/spec.ts";
import { Checksum, frameBytes, linesOf, ROW_BREAK, type TableLayout } from "../../../snapshot/file.ts";
import { converter, TABLE_NAMES, TABLES } from "../../../snapshot/tables.ts";
import { readRows, scopeOf, transact } from "../../store/archive-context.ts";
import { type Database, only } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { appendSql, LAST_SEQ } from "../../store/ledger.ts";
import { query, type Statement } from "../../store/query.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import {
  chunksOf,
  describe,
  parseSnapshot,
  SNAPSHOT_COLUMNS,
  type SnapshotRow,
  type StoredSnapshot,
} from "./store.ts";
import { copyOut, countRows } from "./table-sql.ts";

export async function takeSnapshot(
  invocation: Invocation,
  archive: string,
  request: SnapshotRequest,
): Promise<SnapshotAnswer> {
  await checkSize(invocation, archive);
  const { staged, spec } = await transact(invocation, archive, (context) => {
    const params = { ...scopeOf(context), ...request, now: invocation.now, actor: invocation.actor };
    const snapshot = insertSnapshot(params);
    return {
      repeatable: false,
      statements: [snapshot, ...copyOut.map((copy) => copy(params)), appendSnapshot(params)],
      finish: (rows) => ({ staged: parseSnapshot(only(rows(snapshot))), spec: context.spec }),
    };
  });
  const snapshot = describe(await finishSnapshot(invocation.db, staged, spec));
  const warning = `This snapshot can be forked and downloaded, but not imported: import takes up to ${LIMITS.importBytes} bytes.`;
  return { ok: true, snapshot, ...warningsField(snapshot.size_bytes > LIMITS.importBytes ? [warning] : []) };
}

async function checkSize(invocation: Invocation, archive: string): Promise<void> {
  const counts = only(await readRows(invocation, archive, countRows));
  const full = TABLE_NAMES.find((table) => counts[table] > TABLES[table].maxRows);
  if (full) {
    const message = `${archive} has more than ${TABLES[full].maxRows} rows of ${full}, which is the most that a snapshot holds.`;
    throw new ApiError("too_large", message);
  }
}

async function finishSnapshot(db: Database, staged: StoredSnapshot, spec: Spec): Promise<StoredSnapshot> {
  const { id } = staged;
  const checksum = new Checksum();
  const layout: TableLayout[] = [];
  const openTables = (count: number): void => {
    for (const name of TABLE_NAMES.slice(layout.length, count)) {
      const columns = Object.keys(TABLES[name].columns);
      layout.push({ name, columns, rows: 0 });
      checksum.addTable(name, columns);
    }
  };

  const rewrites: Statement[] = [];
  let bytes = 0;
  for await (const { position, table, lines: printed } of chunksOf(db, id, () => rewrites.splice(0))) {
    openTables(table + 1);
    const [name, entry] = [only(TABLE_NAMES.slice(table)), only(layout.slice(table))];
    const rows = (JSON.parse(printed) as unknown[][]).map(converter(name, "toFile", spec));
    const lines = linesOf(rows);
    checksum.addRows(rows);
    bytes += byteLength(lines) + (entry.rows > 0 ? ROW_BREAK.length : 0);
    entry.rows += rows.length;
    rewrites.push(rewriteChunk({ id, position, lines }));
  }
  openTables(TABLE_NAMES.length);

  const header = { ...staged.header, checksum: checksum.finish(staged.header) };
  const size_bytes = bytes + frameBytes(header, layout);
  await db.batch([markReady({ id, size_bytes, checksum: header.checksum, layout: JSON.stringify(layout) })]);
  return { ...staged, header, layout, size_bytes };
}

const insertSnapshot = query("archive stamp now actor name note?")<SnapshotRow>(`
  INSERT INTO snapshots (state, source_id, format_version, archive, name, note, created_ms, created_by, event_seq, layout)
  SELECT 'building', id, ${FORMAT_VERSION}, name, @name, @note, @now, @actor, ${LAST_SEQ}, '[]'
  FROM archives WHERE id = @archive AND stamp = @stamp
  RETURNING ${SNAPSHOT_COLUMNS}`);

const appendSnapshot = query("archive stamp now actor name")(
  appendSql(
    "'snapshot'",
    "json_object('snapshot_id', (SELECT max(id) FROM snapshots), 'name', @name)",
    `WHERE ${IS_CURRENT}`,
  ),
);

const rewriteChunk = query("lines id position")(`
  UPDATE snapshot_chunks SET lines = @lines WHERE snapshot_id = @id AND position = @position`);

const markReady = query("size_bytes checksum layout id")(`
  UPDATE snapshots SET state = 'ready', size_bytes = @size_bytes, checksum = @checksum, layout = @layout
  WHERE id = @id AND state = 'building'`);
