import { invalid } from "../../../protocol/errors.ts";
import {
  AnyClaimAnswer,
  ClaimRequest,
  HeartbeatAnswer,
  HeartbeatRequest,
  ReleaseAnswer,
  ReleaseRequest,
} from "../../../protocol/jobs.ts";
import { PinAnswer, PinRequest, UnpinAnswer } from "../../../protocol/personas.ts";
import { route } from "../../http/route.ts";
import { claimTrials } from "../questions/leasing.ts";
import { releaseTrials, renewTrials } from "../questions/outcomes.ts";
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
      answer: AnyClaimAnswer,
    },
    async ({ invocation, archive, body }) => {
      const { questions, only } = body;
      if (only === "questions" && !questions)
        throw invalid("questions", 'must be true where `only` is "questions"');
      const asked =
        questions && (only ?? "questions") === "questions" && (await claimTrials(invocation, archive, body));
      if (asked && (only || asked.jobs.length > 0)) return asked;
      return claimJobs(invocation, archive, body, crypto.randomUUID());
    },
  ),
  route(
    {
      method: "post",
      path: "/personas/jobs/heartbeat",
      summary: "Renew leases, each for its claim's lease_s",
      access: "learn",
      body: HeartbeatRequest,
      answer: HeartbeatAnswer,
    },
    async ({ invocation, archive, body: { worker, job_ids } }) => {
      const held = new Set(await renewTrials(invocation, archive, worker, job_ids));
      return heartbeat(invocation, archive, { worker, job_ids: job_ids.filter((id) => !held.has(id)) });
    },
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
    async ({ invocation, archive, body }) => {
      const trials = await releaseTrials(invocation, archive, body);
      const { released, retired } = await release(invocation, archive, body);
      return {
        ok: true,
        released: [...released, ...trials.released],
        retired: [...retired, ...trials.retired],
      };
    },
  ),
  route(
    {
      method: "post",
      path: "/personas/pin",
      summary: "Ask a device to play a genome once, in place of any earlier pin",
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
