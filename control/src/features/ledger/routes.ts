import { EventsAnswer, EventsQuery } from "../../../protocol/events.ts";
import { route } from "../../http/route.ts";
import { readEvents } from "./events.ts";

export const ledgerRoutes = [
  route(
    {
      method: "get",
      path: "/personas/events",
      summary: "A page of the ledger, oldest first",
      access: "read",
      query: EventsQuery,
      answer: EventsAnswer,
    },
    ({ invocation, archive, query }) => readEvents(invocation, archive, query),
  ),
];
