import {
  CalibrateAnswer,
  JudgeChangeAnswer,
  JudgesAnswer,
  PriorsAnswer,
} from "../../../protocol/calibration.ts";
import { IdParams } from "../../../protocol/fields.ts";
import { route } from "../../http/route.ts";
import { readPriors } from "../../store/fleet-priors.ts";
import { calibrate } from "./calibrate.ts";
import { approveJudge, readJudges, rollBackJudge } from "./judges.ts";

const judgeChange = {
  method: "post",
  params: IdParams,
  answer: JudgeChangeAnswer,
} as const;

export const calibrationRoutes = [
  route(
    {
      method: "post",
      path: "/personas/calibrate",
      summary: "Calibrate now",
      access: "admin",
      answer: CalibrateAnswer,
    },
    ({ invocation, archive }) => calibrate(invocation, archive),
  ),
  route(
    {
      method: "get",
      path: "/personas/judges",
      summary: "The judges, the prior and the backlog",
      access: "any",
      answer: JudgesAnswer,
    },
    ({ invocation, archive }) => readJudges(invocation, archive),
  ),
  route(
    {
      ...judgeChange,
      path: "/personas/judges/{id}/approve",
      summary: "Approve the challenger",
      access: "admin",
    },
    ({ invocation, archive, params }) => approveJudge(invocation, archive, params.id),
  ),
  route(
    {
      ...judgeChange,
      path: "/personas/judges/{id}/rollback",
      summary: "Crown an earlier champion again",
      access: "admin",
    },
    ({ invocation, archive, params }) => rollBackJudge(invocation, archive, params.id),
  ),
  route(
    {
      method: "get",
      path: "/priors",
      summary: "The fleet priors",
      access: "read",
      global: "closed",
      answer: PriorsAnswer,
    },
    async ({ invocation }) => ({ ok: true, priors: await readPriors(invocation.db) }),
  ),
];
