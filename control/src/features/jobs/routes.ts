import { seededRandom } from "../../../model/math/random.ts";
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
    ({ act, archive, body }) => claimJobs(act, archive, body, seededRandom(crypto.randomUUID())),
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
    ({ act, archive, body }) => heartbeat(act, archive, body),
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
    ({ act, archive, body }) => release(act, archive, body),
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
    ({ act, archive, body }) => setPin(act, archive, body),
  ),
  route(
    {
      method: "delete",
      path: "/personas/pin",
      summary: "Clear the pin",
      access: "admin",
      answer: UnpinAnswer,
    },
    async ({ act, archive }) => ({ ok: true, cleared: await clearPin(act, archive) }),
  ),
];
