import * as z from "zod";
import { ApiError, orFailure, tooLarge } from "../../../protocol/errors.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { questionOf, TrialResult } from "../../../protocol/questions.ts";
import { Batch, BatchAnswer, DocumentedBatch, Result, ResultAnswer } from "../../../protocol/results.ts";
import { validate } from "../../../protocol/validate.ts";
import { route } from "../../http/route.ts";
import { only } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { postTrialResults } from "../questions/outcomes.ts";
import { postResults } from "./post.ts";

export const resultRoutes = [
  route(
    {
      method: "post",
      path: "/personas/result",
      summary: "Post one run",
      access: "learn",
      body: z.unknown(),
      documentedBody: Result,
      answer: ResultAnswer,
    },
    async ({ invocation, archive, body }) => {
      const answer = only(await postAll(invocation, archive, [body], () => undefined));
      if (answer instanceof ApiError) throw answer;
      return answer;
    },
  ),
  route(
    {
      method: "post",
      path: "/personas/results",
      summary: "Post many runs, in order",
      access: "learn",
      body: Batch,
      documentedBody: DocumentedBatch,
      answer: BatchAnswer,
      maxBodyBytes: LIMITS.bulkBodyBytes,
    },
    async ({ invocation, archive, body: { results } }) => {
      if (results.length > LIMITS.batchResults) {
        throw tooLarge("results", `must have at most ${LIMITS.batchResults} items (got ${results.length})`);
      }
      const answers = await postAll(invocation, archive, results, (index) => `results.${index}`);
      return { ok: true, results: answers.map((item) => (item instanceof ApiError ? item.body : item)) };
    },
  ),
];

/** A question's runs are taken out here, so that nothing of learning sees them. The answers are in the order of the items. */
async function postAll(
  invocation: Invocation,
  archive: string,
  items: unknown[],
  fieldOf: (index: number) => string | undefined,
): Promise<(ResultAnswer | ApiError)[]> {
  const own: (Result | ApiError)[] = [];
  const trials = new Map<number, TrialResult>();
  for (const [index, item] of items.entries()) {
    const refusal = orFailure(() => {
      if (questionOf(Object(item).job_id)) trials.set(index, validate(TrialResult, item, fieldOf(index)));
      else own.push(validate(Result, item, fieldOf(index)));
    });
    if (refusal) own.push(refusal);
  }
  const answers = own.length > 0 || trials.size === 0 ? await postResults(invocation, archive, own) : [];
  const asked = await postTrialResults(invocation, archive, [...trials.values()]);
  for (const [at, index] of [...trials.keys()].entries())
    answers.splice(index, 0, ...asked.slice(at, at + 1));
  return answers;
}
