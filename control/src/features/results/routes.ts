import { ApiError, orFailure, tooLarge } from "../../../protocol/errors.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { Batch, BatchAnswer, DocumentedBatch, Result, ResultAnswer } from "../../../protocol/results.ts";
import { validate } from "../../../protocol/validate.ts";
import { route } from "../../http/route.ts";
import { only } from "../../store/database.ts";
import { postResults } from "./post.ts";

export const resultRoutes = [
  route(
    {
      method: "post",
      path: "/personas/result",
      summary: "Post one run",
      access: "learn",
      body: Result,
      answer: ResultAnswer,
    },
    async ({ invocation, archive, body }) => {
      const answer = only(await postResults(invocation, archive, [body]));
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
      const parsed = results.map((item, index) =>
        orFailure(() => validate(Result, item, `results.${index}`)),
      );
      const answers = await postResults(invocation, archive, parsed);
      return { ok: true, results: answers.map((item) => (item instanceof ApiError ? item.body : item)) };
    },
  ),
];
