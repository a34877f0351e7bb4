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
    ({ act, archive }) => readSpec(act, archive),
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
    ({ act, archive, body }) => startEpoch(act, archive, body),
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
    ({ act, archive, body }) => acceptBuilds(act, archive, body),
  ),
];
