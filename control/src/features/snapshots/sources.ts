/** The two places that an archive can be restored from. */
import { FileReader, type Page } from "../../../snapshot/file-reader.ts";
import { arranger, type TableName } from "../../../snapshot/tables.ts";
import { type Database, only } from "../../store/database.ts";
import type { Origin } from "./restore.ts";
import { chunksOf, type StoredSnapshot } from "./store.ts";

export async function* storedPages(
  db: Database,
  { id, header, layout, source_id }: StoredSnapshot,
  { sharesHistory }: { sharesHistory: boolean },
): AsyncGenerator<Page, Origin> {
  for await (const chunk of chunksOf(db, id)) {
    const { name, columns } = only(layout.slice(chunk.table));
    const table = name as TableName;
    const rows: unknown[][] = JSON.parse(`[${chunk.lines}]`);
    yield { table, rows: rows.map(arranger(table, columns)) };
  }
  const { event_seq, archive, checksum } = header;
  const data = { snapshot_id: id, source: archive, checksum };
  return { kind: "fork", event_seq, data, source_id: sharesHistory ? source_id : undefined };
}

/** However large the pieces in which a body arrives, no more than this is parsed between two writes. */
const SLICE_BYTES = 256 * 1024;

export async function* filePages(body: AsyncIterable<Uint8Array>): AsyncGenerator<Page, Origin> {
  const reader = new FileReader();
  for await (const bytes of body) {
    for (let at = 0; at < bytes.length; at += SLICE_BYTES)
      yield* reader.write(bytes.subarray(at, at + SLICE_BYTES));
  }
  const { event_seq, archive, checksum } = reader.end();
  return { kind: "import", event_seq, data: { source: archive, checksum } };
}
