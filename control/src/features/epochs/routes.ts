import {
  AcceptAnswer,
  AcceptRequest,
  EpochAnswer,
  EpochQuery,
  EpochRequest,
  EpochsAnswer,
  RestartRequest,
} from "../../../protocol/epochs.ts";
import { answer } from "../../../protocol/fields.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { SpecAnswer } from "../../../protocol/spec.ts";
import { route } from "../../http/route.ts";
import { listEpochs } from "../archive/earlier-epochs.ts";
import { acceptBuilds, readSpec, startEpoch } from "./epochs.ts";
import { setRestart } from "./restart.ts";

export const epochRoutes = [
  route(
    {
      method: "get",
      path: "/personas/spec",
      summary: "The current epoch and its spec",
      access: "any",
      query: EpochQuery,
      answer: SpecAnswer,
    },
    ({ invocation, archive, query }) => readSpec(invocation, archive, query.epoch),
  ),
  route(
    {
      method: "get",
      path: "/personas/epochs",
      summary: "List the epochs",
      access: "read",
      answer: EpochsAnswer,
    },
    ({ invocation, archive }) => listEpochs(invocation, archive),
  ),
  route(
    {
      method: "post",
      path: "/personas/epoch",
      summary: "Start an epoch",
      access: "admin",
      body: EpochRequest,
      answer: EpochAnswer,
      maxBodyBytes: LIMITS.bulkBodyBytes,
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
  route(
    {
      method: "post",
      path: "/personas/restart",
      summary: "Say whether the game must be restarted for each run",
      access: "learn",
      body: RestartRequest,
      answer: answer({}),
    },
    ({ invocation, archive, body }) => setRestart(invocation, archive, body.restart),
  ),
];
