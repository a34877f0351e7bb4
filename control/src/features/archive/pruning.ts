import { identifiedDefault } from "../../../model/genes/genome.ts";
import type { Chore, Named } from "../../store/chores.ts";
import { CHUNK_ROWS } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { appendSql } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { ARCHIVE_TABLES, deleteChunkSql } from "../../store/tables.ts";

/** How much a request tidies before it answers. The 15-minute cron does the rest. */
export const CHUNKS_PER_REQUEST = 20;

/** Deletes samples older than the previous epoch, with their aggregates. Elites stay, with their statistics and audits. */
export async function prune(
  { db, now, actor }: Invocation,
  archive: number,
  maxChunks = Infinity,
): Promise<void> {
  const old = await db.all(selectOldEpochs({ archive }));
  // An earlier epoch's elites are shown against the audits of its default genome.
  const defaults = JSON.stringify(old.map(({ spec }) => identifiedDefault(JSON.parse(spec)).hash));
  const params = { archive, defaults, first_epoch: old[0]?.epoch };
  for (let chunk = 0; old.length > 0 && chunk < maxChunks && db.hasTripsLeft; chunk++) {
    const event = appendPrune({ archive, now, actor });
    const rows = await db.batch([event, ...deleteOld.map((deletion) => deletion(params))]);
    if (rows(event).length === 0) return;
  }
}

const PREVIOUS_EPOCH = "(SELECT epoch - 1 FROM archives WHERE id = @archive AND state <> 'deleting')";
const OLD = `epoch < ${PREVIOUS_EPOCH}`;
const OLD_SAMPLES = `SELECT 1 FROM samples WHERE archive_id = @archive AND ${OLD}`;

const NOT_OF_AN_ELITE =
  "epoch || genome_hash NOT IN (SELECT epoch || genome_hash FROM elites WHERE archive_id = @archive)";

const selectOldEpochs = query("archive")<{ epoch: number; spec: string }>(`
  SELECT epoch, spec FROM epochs
  WHERE archive_id = @archive AND ${OLD} AND epoch >= (SELECT min(epoch) FROM samples WHERE archive_id = @archive) ORDER BY epoch`);

/** `samples` has the most old rows, give or take a few of `bases` and `failures`. So pruning is over once it has none. */
const deleteOld = Object.entries({
  samples: OLD,
  wanderers: OLD,
  stats: `${OLD} AND ${NOT_OF_AN_ELITE}`,
  bases: `${OLD} AND ${NOT_OF_AN_ELITE}`,
  failures: `${OLD} AND ${NOT_OF_AN_ELITE}`,
  audit_details: `${OLD} AND ${NOT_OF_AN_ELITE}`,
  audits: `${OLD} AND epoch >= @first_epoch AND ${NOT_OF_AN_ELITE} AND NOT instr(@defaults, genome_hash)`,
}).map(([table, condition]) =>
  query("archive defaults first_epoch?")(
    deleteChunkSql(table, ARCHIVE_TABLES[table as keyof typeof ARCHIVE_TABLES], condition),
  ),
);

const appendPrune = query("archive now actor")<{ seq: number }>(
  appendSql(
    "'prune'",
    `json_object(
      'before_epoch', ${PREVIOUS_EPOCH},
      'samples', (SELECT count(*) FROM (${OLD_SAMPLES} LIMIT ${CHUNK_ROWS})))`,
    `WHERE EXISTS (${OLD_SAMPLES}) RETURNING seq`,
  ),
);

export const PRUNING: Chore = {
  what: "pruning",
  archives: query()<Named>(`
    SELECT id, name FROM archives a
    WHERE state = 'live' AND EXISTS (SELECT 1 FROM samples WHERE archive_id = a.id AND epoch < a.epoch - 1)`),
  work: (invocation, { id }) => prune(invocation, id),
};
