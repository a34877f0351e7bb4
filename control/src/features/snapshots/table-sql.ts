/** The SQL that copies each table of a snapshot out of an archive, and into one. */

import { joinDoubleSql, splitDoubleSql } from "../../../model/math/double.ts";
import type { Column } from "../../../snapshot/columns.ts";
import { columnsOf, TABLE_NAMES, TABLES, type TableName } from "../../../snapshot/tables.ts";
import { query } from "../../store/query.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { STATE_TABLES } from "../../store/tables.ts";
import { BACKLOG } from "../calibration/chunk-sql.ts";
import { TABLE_STRIDE } from "./store.ts";

function printed([name, { travels }]: [string, Column]): string {
  if (travels !== "double") return travels === "json" ? `json(${name})` : name;
  return `json(iif(${name} IS NULL, NULL, ${splitDoubleSql(name)}))`;
}

function read([, { travels }]: [string, Column], index: number): string {
  return travels === "double" ? joinDoubleSql("value", `$[${index}]`) : `value ->> ${index}`;
}

function rowsOf(table: TableName): string {
  return table === "inherited" ? `(${BACKLOG})` : `${table} WHERE archive_id = @archive`;
}

/** Each chunk's number and text. Only the keys are numbered, and each chunk is read from its first key on, so no whole row is sorted. */
function chunksSql(table: TableName): string {
  const { chunkRows } = TABLES[table];
  if (table === "inherited") {
    return `
      SELECT n / ${chunkRows} AS part, json_group_array(json_array(seq) ORDER BY seq) AS lines
      FROM (SELECT seq, row_number() OVER (ORDER BY seq) - 1 AS n FROM ${rowsOf(table)}) GROUP BY part`;
  }
  const key = STATE_TABLES[table].length > 0 ? STATE_TABLES[table] : ["archive_id"];
  return `
    SELECT n / ${chunkRows} AS part, (
      SELECT json_group_array(json_array(${columnsOf(table).map(printed)})) FROM (
        SELECT * FROM ${table}
        WHERE archive_id = @archive AND (${key}) >= (${key.map((column) => `first.${column}`)})
        ORDER BY ${key} LIMIT ${chunkRows})) AS lines
    FROM (SELECT ${key}, row_number() OVER (ORDER BY ${key}) - 1 AS n FROM ${rowsOf(table)}) AS first
    WHERE n % ${chunkRows} = 0`;
}

/** They follow the statement that adds the snapshot, in its batch. */
export const copyOut = TABLE_NAMES.map((table, index) =>
  query("archive stamp")(`
    INSERT INTO snapshot_chunks (snapshot_id, position, lines)
    SELECT (SELECT max(id) FROM snapshots), ${index * TABLE_STRIDE} + part, lines
    FROM (${chunksSql(table)}) WHERE ${IS_CURRENT}`),
);

/** Counts no further than one past each table's limit. */
export const countRows = query("archive")<Record<TableName, number>>(`
  SELECT ${TABLE_NAMES.map(
    (table) =>
      `(SELECT count(*) FROM (SELECT 1 FROM ${rowsOf(table)} LIMIT ${TABLES[table].maxRows + 1})) AS ${table}`,
  )}`);

/** The file has no say in which archive is written. A row that repeats a key is left out, which the count then shows. */
export const copyIn = TABLE_NAMES.map((table) =>
  query("archive rows")(`
    INSERT OR IGNORE INTO ${table} (archive_id, ${columnsOf(table).map(([name]) => name)})
    SELECT @archive, ${columnsOf(table).map(read)} FROM json_each(@rows)
    WHERE EXISTS (SELECT 1 FROM archives WHERE id = @archive AND state = 'building')`),
);
