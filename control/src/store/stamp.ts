import { query } from "./query.ts";

/** The guard on a write that was planned from a cached context. See archive-context.ts. */
export const IS_CURRENT = "EXISTS (SELECT 1 FROM archives WHERE id = @archive AND stamp = @stamp)";

/** Random, not counted, so that a database restored to an earlier time cannot repeat one. */
export const NEW_STAMP = "lower(hex(randomblob(8)))";

/** For a batch that changes the context. IS_CURRENT is false afterwards, so it must come after the guarded writes. */
export const renewStamp = query("archive stamp")(`
  UPDATE archives SET stamp = ${NEW_STAMP} WHERE id = @archive AND stamp = @stamp`);
