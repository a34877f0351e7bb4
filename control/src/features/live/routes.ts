import type { Context } from "hono";
import { ApiError } from "../../../protocol/errors.ts";
import { Overview, TicketAnswer } from "../../../protocol/live.ts";
import { type AppEnv, route } from "../../http/route.ts";
import { readVersion } from "../archive/personas.ts";
import { feedOf } from "./announce.ts";
import { readOverview } from "./overview.ts";

export const liveRoutes = [
  route(
    {
      method: "get",
      path: "/personas/overview",
      summary: "The personas, the spec and the ledger's position, as the live feed pushes them",
      access: "read",
      answer: Overview,
    },
    async ({ invocation, archive }) => (await readOverview(invocation, archive)).overview,
  ),
  route(
    {
      method: "post",
      path: "/personas/ticket",
      summary: "A ticket for the archive's live feed",
      access: "read",
      answer: TicketAnswer,
    },
    async ({ invocation, archive, caller, http }) => {
      await readVersion(invocation, archive);
      const watcher = { archive, keyId: caller.id ?? undefined };
      return { ok: true, ticket: await feedOf(http.env).issueTicket(watcher).catch(feedIsDown) };
    },
  ),
];

export async function openSocket({ env, req }: Context<AppEnv>): Promise<Response> {
  const isSocket = req.header("Upgrade")?.toLowerCase() === "websocket";
  const response = isSocket ? await feedOf(env).fetch(req.raw).catch(feedIsDown) : undefined;
  if (response?.webSocket) return response;
  throw new ApiError(
    "unauthorized",
    "This is a WebSocket, and needs a new ticket from POST /personas/ticket.",
  );
}

function feedIsDown(cause: unknown): never {
  throw new ApiError("unavailable", "The live feed did not answer. Try again shortly.", { cause });
}
