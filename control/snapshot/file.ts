/** The text of a snapshot file, and its checksum. docs/api.md describes both for users. */

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import * as z from "zod";
import type { FileTable, SnapshotHeader } from "../protocol/snapshots.ts";

export interface TableLayout {
  name: string;
  columns: string[];
  rows: number;
}

/** Covers parsed values, so spacing, the order of keys and the spelling of numbers do not matter. */
export class Checksum {
  readonly #hash = sha256.create();

  addTable(name: string, columns: string[]): void {
    this.addRows([[name, columns]]);
  }

  addRows(rows: unknown[][]): void {
    this.#hash.update(utf8ToBytes(rows.map((row) => `${canonical(row)}\n`).join("")));
  }

  finish(header: object): string {
    this.addRows([[{ ...header, checksum: undefined }]]);
    return bytesToHex(this.#hash.digest());
  }
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Objects are written as lists of their sorted entries. Most rows hold none, and are spared the replacer. */
function canonical(row: unknown[]): string {
  return row.some(isObject) ? JSON.stringify(row, sortedEntries) : JSON.stringify(row);
}

function sortedEntries(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

export const ROW_BREAK = ",\n";

/** One row on each line. */
export function linesOf(rows: unknown[][]): string {
  return rows.map((row) => JSON.stringify(row)).join(ROW_BREAK);
}

/** The text around the rows: what comes before each table's, and then what ends the file. */
export function framesOf(header: SnapshotHeader, layout: TableLayout[]): string[] {
  const opening = `${JSON.stringify(header, null, 2).slice(0, -2)},\n  "tables": [\n`;
  return [
    ...layout.map(
      ({ name, columns }, index) =>
        `${index === 0 ? opening : "\n]},\n"}{"name": "${name}", "columns": ${JSON.stringify(columns)}, "rows": [\n`,
    ),
    "\n]}\n]}\n",
  ];
}

type Table = z.infer<typeof FileTable>;

function checksumOf(header: object, tables: Table[]): string {
  const checksum = new Checksum();
  for (const { name, columns, rows } of tables) {
    checksum.addTable(name, columns);
    for (const row of rows) checksum.addRows([row]);
  }
  return checksum.finish(header);
}

/** A whole file at once, for small ones. */
export function fileText(header: Omit<SnapshotHeader, "checksum">, tables: Table[]): string {
  const layout = tables.map((table) => ({ ...table, rows: table.rows.length }));
  return framesOf({ ...header, checksum: checksumOf(header, tables) }, layout)
    .map((frame, index) => frame + linesOf(tables[index]?.rows ?? []))
    .join("");
}

const WholeFile = z.looseObject({
  checksum: z.string(),
  tables: z.array(
    z.object({
      name: z.string(),
      columns: z.array(z.string()),
      rows: z.array(z.custom<unknown[]>(Array.isArray)),
    }),
  ),
});

/** Whether this is all of a file, as it was written. It checks no row, so it serves for a later format too. */
export function isWhole(text: string): boolean {
  try {
    const { tables, ...header } = WholeFile.parse(JSON.parse(text));
    return checksumOf(header, tables) === header.checksum;
  } catch {
    return false;
  }
}
