import { query } from "./query.ts";

/** The guard on a write that was planned from a cached context. See context.ts. */
export const IS_CURRENT = "EXISTS (SELECT 1 FROM archives WHERE id = @archive AND stamp = @stamp)";

/** Random, not counted, so that a database restored to an earlier time cannot repeat one. */
export const NEW_STAMP = "lower(hex(randomblob(8)))";

/** Follows the guarded writes of a batch that changes the context, since it ends IS_CURRENT. */
export const renewStamp = query<{ archive: number; stamp: string }>()(`
  UPDATE archives SET stamp = ${NEW_STAMP} WHERE id = @archive AND stamp = @stamp`);
