import { FleetAnswer } from "../../../protocol/fleet.ts";
import { route } from "../../http/route.ts";
import { readFleet } from "./activity.ts";

export const fleetRoutes = [
  route(
    {
      method: "get",
      path: "/personas/fleet",
      summary: "The workers at work, their leases, and what waits",
      access: "read",
      answer: FleetAnswer,
    },
    ({ invocation, archive }) => readFleet(invocation, archive),
  ),
];
