import type { MiddlewareHandler } from "hono";
import { Database } from "../db/database.ts";
import type { AppEnv } from "./route.ts";

export const COST_HEADERS = {
  trips: "X-D1-Trips",
  rowsRead: "X-D1-Rows-Read",
  rowsWritten: "X-D1-Rows-Written",
};

/** Gives the request its database, and reports what it cost. */
export function meteredDatabase(): MiddlewareHandler<AppEnv> {
  return async (context, next) => {
    const db = new Database(context.env.DB);
    context.set("db", db);
    await next();
    const { headers } = context.res;
    headers.set(COST_HEADERS.trips, String(db.cost.trips));
    headers.set(COST_HEADERS.rowsRead, String(db.cost.rowsRead));
    headers.set(COST_HEADERS.rowsWritten, String(db.cost.rowsWritten));
  };
}
