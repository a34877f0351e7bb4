import { stringify } from "csv-stringify/sync";

/**
 * Text that a spreadsheet would run as a formula gets a `'`. A file needs the byte-order mark, or Excel garbles
 * its accents.
 */
export function csvText(rows: unknown[][], { bom }: { bom: boolean }): string {
  return stringify(rows, { escape_formulas: true, bom, cast: { boolean: String } });
}
