/**
 * Seals the ledger's settled events into segments, oldest first. An event is settled once calibration has consumed every result up
 * to it, since nothing about it changes after that.
 *
 * A body goes to the bucket first, under a name that holds its hash. One transaction then adds the segment, moves the end of the
 * chain and deletes the rows, if the chain still ends where it did. So a wake that dies, or loses to another, has changed nothing.
 *
 * The last event, and the last of each kind, keep their rows as well, so that no request has to open a segment to find them.
 */

import { tally } from "../../../model/math/vector.ts";
import type { LedgerEvent } from "../../../protocol/events.ts";
import type { Chore, Named } from "../../store/chores.ts";
import type { Database } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { eventId, eventsAfter, LAST_SEQ } from "../../store/ledger.ts";
import { query, type Statement } from "../../store/query.ts";
import { chainHash, findBody, objectKey, SEGMENT_COLUMNS, type Segment } from "../../store/segments.ts";
import { EVENT_COLUMNS, type EventRow, parseRows } from "./packed-events.ts";
import { encodeSegment, SEGMENT_EVENTS } from "./segment-body.ts";

/** Fewer wait for a later wake. */
const FEWEST_EVENTS = 100;
/** Of the events' data. Their segment then fits a row of D1, however badly it compresses. */
export const SEGMENT_BYTES = 1_500_000;

/** Two trips seal a segment, so this takes about 15 of the 30 seconds of CPU that a wake has. */
export const SEALING: Chore = {
  what: "sealing the ledger",
  mostTrips: 300,
  archives: () => selectUnsealed({}),
  async work({ db }, { id }) {
    while (db.hasTripsLeft && (await sealNext(db, id)));
  },
};

/** A bucket may have been bound since some segments were sealed. */
export const MOVING_TO_BUCKET: Chore = {
  what: "moving the ledger to the bucket",
  mostTrips: 300,
  async work({ db }: Invocation) {
    for (const segment of db.bucket ? await db.all(selectInDatabase({})) : []) {
      if (!db.hasTripsLeft) return;
      const body = await findBody(db, segment);
      // It stays where it is, for the doctor to name.
      if (typeof body === "string") continue;
      await db.bucket?.put(objectKey(segment), body);
      await db.batch([dropBody(segment)]);
    }
  },
};

/** Says whether there may be more. */
async function sealNext(db: Database, archive: number): Promise<boolean> {
  const [end, settled] = [selectEnd({ archive }), selectSettled({ archive })];
  const rows = await db.batch([end, settled]);
  const [{ sealed_hash, waiting } = { sealed_hash: "", waiting: 0 }] = rows(end);
  if (waiting < FEWEST_EVENTS) return false;
  const packed = await parseRows(db, rows(settled));
  const body = await encodeSegment(packed);
  await db.batch(await planSegment(db, { archive, previous: sealed_hash }, packed.events, body));
  return waiting - packed.events.length >= FEWEST_EVENTS;
}

/** Puts the body in the bucket, if there is one, and gives the statements that add it to the chain. */
export async function planSegment(
  { bucket }: Database,
  chain: Pick<Segment, "archive" | "previous">,
  events: LedgerEvent[],
  body: Uint8Array,
): Promise<Statement[]> {
  const [first_seq = 0, last_seq = 0] = [events[0]?.seq, events.at(-1)?.seq];
  const segment = { ...chain, first_seq, last_seq, hash: await chainHash(chain.previous, body) };
  await bucket?.put(objectKey(segment), body);
  const calibrations = events.flatMap(({ kind, data }) =>
    kind === "calibration" && !data.again ? [[data.from_seq, data.to_seq]] : [],
  );
  return [
    insertSegment({
      ...segment,
      kinds: JSON.stringify(countKinds(events)),
      calibrations: JSON.stringify(calibrations),
      body: bucket ? null : body,
    }),
    moveEnd(segment),
    deleteSealed(segment),
  ];
}

export function countKinds(events: LedgerEvent[]): Record<string, number> {
  return Object.fromEntries(tally(events.map(({ kind }) => kind)));
}

/** The seq of the last settled event of `archives a`. */
const SETTLED_SEQ = `coalesce(
  (SELECT seq - 1 FROM events WHERE ${eventsAfter("(SELECT consumed_seq FROM calibration WHERE archive_id = a.id)", "a.id")}
     AND kind = 'result' ORDER BY id LIMIT 1),
  (SELECT seq FROM events WHERE ${eventsAfter("0", "a.id")} ORDER BY id DESC LIMIT 1))`;

/** The ledger of a fork or an import does not start at 1. */
const WAITING = `
  ${SETTLED_SEQ} + 1 - (SELECT seq FROM events WHERE ${eventsAfter("a.sealed_seq", "a.id")} ORDER BY id LIMIT 1)`;

const selectUnsealed = query()<Named>(`
  SELECT id, name, ${WAITING} AS waiting FROM archives a WHERE state = 'live' AND waiting >= ${FEWEST_EVENTS} ORDER BY waiting DESC`);

const selectEnd = query("archive")<{ sealed_hash: string; waiting: number }>(`
  SELECT sealed_hash, coalesce(${WAITING}, 0) AS waiting FROM archives a WHERE id = @archive AND state = 'live'`);

const ofArchive = (value: string): string => `(SELECT ${value} FROM archives a WHERE a.id = @archive)`;

/** The first is taken whatever its size. */
const selectSettled = query("archive")<EventRow>(`
  SELECT ${EVENT_COLUMNS}
  FROM (
    SELECT id, sum(bytes) OVER (ORDER BY id) AS total, bytes
    FROM (
      SELECT id, octet_length(data) AS bytes FROM events
      WHERE id > ${eventId(ofArchive("sealed_seq"))} AND id <= ${eventId(ofArchive(SETTLED_SEQ))} ORDER BY id LIMIT ${SEGMENT_EVENTS}))
  CROSS JOIN events USING (id)
  WHERE total <= ${SEGMENT_BYTES} OR total = bytes ORDER BY id`);

const insertSegment = query("archive first_seq last_seq previous hash kinds calibrations body")(`
  INSERT INTO segments (archive_id, first_seq, last_seq, previous, hash, kinds, calibrations, body)
  SELECT id, @first_seq, @last_seq, @previous, @hash, @kinds, @calibrations, @body
  FROM archives WHERE id = @archive AND sealed_hash = @previous AND state <> 'deleting'`);

const moveEnd = query("archive last_seq hash")(
  "UPDATE archives SET sealed_seq = @last_seq, sealed_hash = @hash WHERE id = @archive AND changes() > 0",
);

const deleteSealed = query("archive")(`
  DELETE FROM events
  WHERE changes() > 0 AND id > ${eventId("0")} AND id <= ${eventId(`min(${ofArchive("sealed_seq")}, ${LAST_SEQ} - 1)`)}
    AND (kind = 'result' OR EXISTS (
      SELECT 1 FROM events later INDEXED BY events_by_kind
      WHERE later.archive_id = @archive AND later.kind = events.kind AND later.kind <> 'result' AND later.seq > events.seq))`);

/** In no fixed order, so that those which cannot be moved hold up no others. */
const selectInDatabase = query()<Segment>(`
  SELECT ${SEGMENT_COLUMNS} FROM segments INDEXED BY segments_in_database
  WHERE body IS NOT NULL AND archive_id IN (SELECT id FROM archives WHERE state = 'live') ORDER BY random() LIMIT 100`);

const dropBody = query("archive last_seq")(
  "UPDATE segments SET body = NULL WHERE archive_id = @archive AND last_seq = @last_seq",
);
