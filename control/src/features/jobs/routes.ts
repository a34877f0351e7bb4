import {
  ClaimAnswer,
  ClaimRequest,
  HeartbeatAnswer,
  HeartbeatRequest,
  ReleaseAnswer,
  ReleaseRequest,
} from "../../../protocol/jobs.ts";
import { PinAnswer, PinRequest, UnpinAnswer } from "../../../protocol/personas.ts";
import { route } from "../../http/route.ts";
import { claimJobs } from "./claim.ts";
import { heartbeat, release } from "./leases.ts";
import { clearPin, setPin } from "./pin.ts";

export const jobRoutes = [
  route(
    {
      method: "post",
      path: "/personas/jobs/claim",
      summary: "Lease the next runs",
      access: "learn",
      body: ClaimRequest,
      answer: ClaimAnswer,
    },
    ({ invocation, archive, body }) => claimJobs(invocation, archive, body, crypto.randomUUID()),
  ),
  route(
    {
      method: "post",
      path: "/personas/jobs/heartbeat",
      summary: "Renew leases",
      access: "learn",
      body: HeartbeatRequest,
      answer: HeartbeatAnswer,
    },
    ({ invocation, archive, body }) => heartbeat(invocation, archive, body),
  ),
  route(
    {
      method: "post",
      path: "/personas/jobs/release",
      summary: "Hand jobs back",
      access: "learn",
      body: ReleaseRequest,
      answer: ReleaseAnswer,
    },
    ({ invocation, archive, body }) => release(invocation, archive, body),
  ),
  route(
    {
      method: "post",
      path: "/personas/pin",
      summary: "Pin a genome",
      access: "admin",
      body: PinRequest,
      answer: PinAnswer,
    },
    ({ invocation, archive, body }) => setPin(invocation, archive, body),
  ),
  route(
    {
      method: "delete",
      path: "/personas/pin",
      summary: "Clear the pin",
      access: "admin",
      answer: UnpinAnswer,
    },
    async ({ invocation, archive }) => ({ ok: true, cleared: await clearPin(invocation, archive) }),
  ),
];
