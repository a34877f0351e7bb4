/**
 * How a stored key costs no trip of its own, and yet is revoked at once.
 *
 * What a key may do never changes, so each isolate remembers it. Whether it has been revoked is asked in every batch of
 * the request, by a first statement that fails the whole transaction if it has. Revoking is final, so that is
 * remembered too: the devices of a revoked build cost the database nothing.
 */
import { ApiError } from "../../protocol/errors.ts";
import type { Database } from "../store/database.ts";
import { query } from "../store/query.ts";
import type { Caller } from "./caller.ts";

interface KnownKey extends Caller {
  id: string;
  revoked_ms: number | null;
}

const MAX_REMEMBERED = 1000;
/** By hash. Only keys that exist are here, so guesses cannot push them out. */
const known = new Map<string, KnownKey>();

export function remember(hash: string, key: KnownKey): void {
  if (known.size >= MAX_REMEMBERED) known.clear();
  known.set(hash, key);
}

/** The stored key with this hash, if there is one. From here on `db` does nothing once the key is revoked. */
export async function recognise(db: Database, hash: string): Promise<KnownKey | undefined> {
  const key = known.get(hash) ?? (await lookUp(db, hash));
  if (!key) return undefined;
  if (key.revoked_ms !== null) throw revoked();
  db.guardWith({
    statement: failIfRevoked(key),
    refusalFor(error) {
      if (!error.message.includes(REVOKED)) return undefined;
      known.delete(hash);
      return revoked();
    },
  });
  return key;
}

async function lookUp(db: Database, hash: string): Promise<KnownKey | undefined> {
  const [key] = await db.all(selectKey({ hash })).catch(cannotCheck);
  if (key) remember(hash, key);
  return key;
}

/** For a request that ends before any batch has shown that its key is not revoked. */
export function confirmKey(db: Database): Promise<void> {
  return db.passGuard().catch(cannotCheck);
}

function cannotCheck(cause: unknown): never {
  if (cause instanceof ApiError) throw cause;
  throw new ApiError(
    "unavailable",
    "The database failed, so the key could not be checked. Try again shortly.",
    {
      cause,
    },
  );
}

function revoked(): ApiError {
  return new ApiError("unauthorized", "That key has been revoked.");
}

const selectKey = query("hash")<KnownKey>(
  "SELECT id, name, scope, archive, held_to, revoked_ms FROM keys WHERE hash = @hash",
);

const REVOKED = "the key is revoked";

/** SQLite has RAISE only in triggers. A bad JSON path fails too, and the error quotes it. */
const failIfRevoked = query("id")(`
  SELECT json_extract('{}', '${REVOKED}')
  WHERE NOT EXISTS (SELECT 1 FROM keys WHERE id = @id AND revoked_ms IS NULL)`);
