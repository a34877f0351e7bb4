import type { Invocation } from "./invocation.ts";

/** The database, as far as the caller's key may see it. */
export type Reach = Pick<Invocation, "db" | "heldTo">;

/** SQL for whether the archive whose id is in `column` is within `@heldTo`. It is a range, so that an index serves. */
export function inReach(column: string): string {
  return `${column} BETWEEN coalesce(@heldTo, 0) AND coalesce(@heldTo, ${Number.MAX_SAFE_INTEGER})`;
}
