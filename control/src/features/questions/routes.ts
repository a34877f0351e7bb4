import { answer, IdParams } from "../../../protocol/fields.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import * as wire from "../../../protocol/questions.ts";
import type { Spec } from "../../../protocol/spec.ts";
import { route } from "../../http/route.ts";
import { exchange } from "./asking.ts";
import { endQuestion, listQuestions, readQuestion, startQuestion } from "./store.ts";
import { keepTexts, readText } from "./texts.ts";

const ALL = "/personas/questions";
const ONE = { path: `${ALL}/{id}`, params: IdParams };
const READING = { method: "get", access: "read" } as const;
const ASKING = { method: "post", access: "admin", maxBodyBytes: LIMITS.questionBytes } as const;

export const questionRoutes = [
  route(
    {
      ...READING,
      path: ALL,
      summary: "List the questions",
      query: wire.QuestionsQuery,
      answer: wire.QuestionsAnswer,
    },
    async ({ invocation, archive, query }) => ({
      ok: true,
      questions: await listQuestions(invocation, archive, query.before),
    }),
  ),
  route(
    { ...READING, ...ONE, summary: "A question, with its report", answer: wire.QuestionAnswer },
    async ({ invocation, archive, params }) => ({
      ok: true,
      question: await readQuestion(invocation, archive, params.id),
    }),
  ),
  route(
    { ...ASKING, path: ALL, summary: "Start a question", body: wire.StartRequest, answer: wire.StartAnswer },
    async ({ invocation, archive, body }) => ({
      ok: true,
      id: await startQuestion(invocation, archive, body),
    }),
  ),
  route(
    {
      ...ASKING,
      ...ONE,
      path: `${ONE.path}/trials`,
      summary: "Hand over the runs that a question wants, and read those that have ended",
      body: wire.TrialsRequest,
      maxBodyBytes: LIMITS.trialsBytes,
      answer: wire.TrialsAnswer,
    },
    ({ invocation, archive, params, body }) => exchange(invocation, archive, params.id, body),
  ),
  route(
    {
      ...ASKING,
      ...ONE,
      path: `${ONE.path}/report`,
      summary: "End a question with its report",
      body: wire.ReportRequest,
      answer: answer({}),
    },
    ({ invocation, archive, params, body }) => endQuestion(invocation, archive, params.id, body),
  ),
  route(
    { ...ONE, method: "delete", access: "admin", summary: "Cancel a question", answer: answer({}) },
    ({ invocation, archive, params }) => endQuestion(invocation, archive, params.id),
  ),
  route(
    {
      ...ONE,
      method: "get",
      access: "any",
      path: `${ONE.path}/spec`,
      summary: "The spec that a question's runs are played by",
      answer: wire.TrialSpecAnswer,
    },
    async ({ invocation, archive, params }) => ({
      ok: true,
      spec: await readText<Spec>(invocation, archive, params.id, "spec"),
    }),
  ),
  route(
    {
      ...ONE,
      method: "get",
      access: "admin",
      path: `${ONE.path}/setup`,
      summary: "What it takes to resume a question",
      answer: wire.SetupAnswer,
    },
    async ({ invocation, archive, params }) => ({
      ok: true,
      setup: await readText<Record<string, unknown>>(invocation, archive, params.id, "setup"),
    }),
  ),
  route(
    {
      ...ASKING,
      ...ONE,
      path: `${ONE.path}/setup`,
      summary: "Replace what it takes to resume a running question",
      body: wire.SetupRequest,
      answer: answer({}),
    },
    async ({ invocation, archive, params, body }) => {
      await keepTexts(invocation, archive, params.id, body);
      return { ok: true };
    },
  ),
];
