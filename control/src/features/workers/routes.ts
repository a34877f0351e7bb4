import { WorkersAnswer } from "../../../protocol/fleet.ts";
import { route } from "../../http/route.ts";
import { readWorkers } from "./workers.ts";

export const workerRoutes = [
  route(
    {
      method: "get",
      path: "/personas/workers",
      summary: "The epoch's workers, and whose results are skewed",
      access: "read",
      answer: WorkersAnswer,
    },
    ({ invocation, archive }) => readWorkers(invocation, archive),
  ),
];
