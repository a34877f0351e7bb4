/** Who is behind each socket, and whether their key still stands. */
import type { Database } from "../../store/database.ts";
import { query } from "../../store/query.ts";

/** Kept with its socket, through hibernation. */
export interface Watcher {
  archive: string;
  /** Missing for CONTROL_KEY. */
  keyId?: string;
  /** The `lists` of its key's standing, as it was last told of them. */
  lists?: string | null;
  /** Of the overview that it was last sent. */
  version?: string;
  seq?: number;
}

export function watcherOf(socket: WebSocket): Watcher {
  return socket.deserializeAttachment();
}

export function noteOn(socket: WebSocket, changes: Partial<Watcher>): void {
  socket.serializeAttachment({ ...watcherOf(socket), ...changes });
}

/** Of a key that has not been revoked. */
interface Standing {
  id: string;
  /** Changes with the snapshots, studies and keys of the archive that it is held to. Null if it is not held. */
  lists: string | null;
}

/** By id, those of these keys that stand. */
export async function readStandings(db: Database, keyIds: string[]): Promise<Map<string, Standing>> {
  const rows = keyIds.length > 0 ? await db.all(selectStandings({ ids: JSON.stringify(keyIds) })) : [];
  return new Map(rows.map((standing) => [standing.id, standing]));
}

/** RFC 6455, 7.4.1. */
const POLICY_VIOLATION = 1008;

/** Closes the sockets whose key has been revoked, and gives the standings of the others' keys. */
export async function closeRevoked(db: Database, sockets: WebSocket[]): Promise<Map<string, Standing>> {
  const standings = await readStandings(db, [
    ...new Set(sockets.flatMap((socket) => watcherOf(socket).keyId ?? [])),
  ]);
  for (const socket of sockets.filter(isOpen)) {
    const { keyId } = watcherOf(socket);
    if (keyId && !standings.has(keyId)) socket.close(POLICY_VIOLATION, "The key has been revoked.");
  }
  return standings;
}

export function isOpen(socket: WebSocket): boolean {
  return socket.readyState === WebSocket.OPEN;
}

const selectStandings = query("ids")<Standing>(`
  SELECT id, iif(held_to IS NULL, NULL, json_array(
    (SELECT json_array(count(*), max(id)) FROM snapshots WHERE source_id = k.held_to AND state = 'ready'),
    (SELECT json_array(count(*), max(id), sum(run)) FROM studies WHERE source_id = k.held_to AND status <> 'deleting'),
    (SELECT json_array(count(*), count(undone_ms)) FROM exclusions WHERE archive_id = k.held_to),
    (SELECT json_array(count(*), count(revoked_ms)) FROM keys WHERE held_to = k.held_to))) AS lists
  FROM keys k WHERE id IN (SELECT value FROM json_each(@ids)) AND revoked_ms IS NULL`);
