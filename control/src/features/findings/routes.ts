import * as z from "zod";
import { withMeeting } from "../../../model/played-run.ts";
import { Label } from "../../../protocol/fields.ts";
import { FindingsAnswer, PlayedRunAnswer } from "../../../protocol/findings.ts";
import { route } from "../../http/route.ts";
import { transact } from "../../store/archive-context.ts";
import { planCrashes } from "./crashes.ts";
import { followTails, planOutliers } from "./outliers.ts";
import { readPlayedRun } from "./played-run.ts";

/** Tails that are further behind than this give the findings so far, and the next request goes on. */
const CHUNKS_PER_REQUEST = 20;

export const findingRoutes = [
  route(
    {
      method: "get",
      path: "/personas/findings",
      summary: "This epoch's crashes, and its runs and genomes that lie far outside the usual",
      access: "read",
      answer: FindingsAnswer,
    },
    async ({ invocation, archive }) => {
      const tails = await followTails(invocation, archive, CHUNKS_PER_REQUEST);
      return transact<FindingsAnswer>(invocation, archive, (context) => {
        const plans = [
          planCrashes(context),
          ...(tails.epoch === context.epoch ? [planOutliers(context, tails)] : []),
        ];
        return {
          statements: plans.flatMap((plan) => plan.statements),
          finish: (...read) => ({
            ok: true,
            epoch: context.epoch,
            findings: plans
              .flatMap((plan) => plan.finish(...read))
              .map((finding) => ({ ...finding, example: withMeeting(context.spec, finding.example) })),
          }),
        };
      });
    },
  ),
  route(
    {
      method: "get",
      path: "/personas/runs/{job_id}",
      summary: "What is needed to play a job of this epoch again",
      access: "read",
      params: z.object({ job_id: Label }),
      answer: PlayedRunAnswer,
    },
    ({ invocation, archive, params }) => readPlayedRun(invocation, archive, params.job_id),
  ),
];
