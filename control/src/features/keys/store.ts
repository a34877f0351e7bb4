import { bytesToHex } from "@noble/hashes/utils.js";
import { ApiError } from "../../../protocol/errors.ts";
import type { KeyRequest, KeySummary } from "../../../protocol/keys.ts";
import { remember } from "../../http/recognise.ts";
import { digestOf, newSecret } from "../../http/secret.ts";
import { loadContext } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import type { Reach } from "../../store/reach.ts";

export async function createKey(
  invocation: Invocation,
  request: KeyRequest,
): Promise<KeySummary & { key: string }> {
  const { db, now, actor } = invocation;
  const held_to =
    request.archive === undefined ? null : (await loadContext(invocation, request.archive)).archive;
  const { id, key } = newSecret();
  const hash = bytesToHex(await digestOf(key));
  const stored = selectKey({ id });
  const rows = await db.batch([insertKey({ ...request, id, hash, held_to, now, actor }), stored]);
  const [summary] = rows(stored);
  if (!summary) throw new ApiError("not_found", `The archive ${request.archive} has just been deleted.`);
  // So that its first result takes one trip.
  remember(hash, { ...summary, held_to });
  return { ...summary, key };
}

export function listKeys({ db, heldTo }: Reach): Promise<KeySummary[]> {
  return db.all(heldTo === undefined ? selectAll({}) : selectHeld({ heldTo }));
}

/** Revoking a key again changes nothing. */
export async function revokeKey({ db, heldTo, now, actor }: Invocation, id: string): Promise<KeySummary> {
  const stored = selectKey({ id, heldTo });
  const [summary] = (await db.batch([revoke({ id, heldTo, now, actor }), stored]))(stored);
  // What was given is not quoted, since it may be the key itself.
  if (!summary)
    throw new ApiError("not_found", "There is no key with that id. The list of keys shows each one's.");
  return summary;
}

const insertKey = query("archive? now actor id hash name scope held_to")(`
  INSERT INTO keys (id, hash, name, scope, held_to, archive, created_ms, created_by)
  SELECT @id, @hash, @name, @scope, @held_to, @archive, @now, @actor
  WHERE @held_to IS NULL OR EXISTS (SELECT 1 FROM archives WHERE id = @held_to AND state = 'live')
  ON CONFLICT (hash) DO NOTHING`);

const SUMMARIES = "SELECT id, name, scope, archive, created_ms, created_by, revoked_ms, revoked_by FROM keys";
const IS_CHOSEN = "id = @id AND (@heldTo IS NULL OR held_to = @heldTo)";
const REVOKE = "UPDATE keys SET revoked_ms = @now, revoked_by = @actor WHERE revoked_ms IS NULL";

const selectKey = query("id heldTo?")<KeySummary>(`${SUMMARIES} WHERE ${IS_CHOSEN}`);

const selectAll = query()<KeySummary>(`${SUMMARIES} ORDER BY created_ms DESC`);

const selectHeld = query("heldTo?")<KeySummary>(
  `${SUMMARIES} WHERE held_to = @heldTo ORDER BY created_ms DESC`,
);

const revoke = query("now actor id heldTo?")(`${REVOKE} AND ${IS_CHOSEN}`);

/** Part of deleting an archive, so that a later one of the same name does not inherit its keys. */
export const revokeKeysOfDeleted = query("archive now actor")(`
  ${REVOKE} AND held_to = (SELECT id FROM archives WHERE id = @archive AND state = 'deleting')`);
