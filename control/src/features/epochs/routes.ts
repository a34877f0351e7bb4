import { AcceptAnswer, AcceptRequest, EpochAnswer, EpochRequest } from "../../../protocol/epochs.ts";
import { SpecAnswer } from "../../../protocol/spec.ts";
import { route } from "../../http/route.ts";
import { acceptBuilds, readSpec, startEpoch } from "./epochs.ts";

export const epochRoutes = [
  route(
    {
      method: "get",
      path: "/personas/spec",
      summary: "The current epoch and its spec",
      access: "any",
      answer: SpecAnswer,
    },
    ({ invocation, archive }) => readSpec(invocation, archive),
  ),
  route(
    {
      method: "post",
      path: "/personas/epoch",
      summary: "Start an epoch",
      access: "admin",
      body: EpochRequest,
      answer: EpochAnswer,
    },
    ({ invocation, archive, body }) => startEpoch(invocation, archive, body),
  ),
  route(
    {
      method: "post",
      path: "/personas/epoch/accept",
      summary: "Accept more builds or patches in this epoch",
      access: "admin",
      body: AcceptRequest,
      answer: AcceptAnswer,
    },
    ({ invocation, archive, body }) => acceptBuilds(invocation, archive, body),
  ),
];
