import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { ApiError, type ErrorCode, quote } from "../../protocol/errors.ts";
import { logFailure } from "../store/log.ts";

const STATUS: Record<ErrorCode, ContentfulStatusCode> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  stale_epoch: 409,
  stale_build: 409,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
};

/** The first is the rate limit's period in wrangler.toml. */
const RETRY_AFTER_S: Partial<Record<ErrorCode, number>> = { rate_limited: 10, unavailable: 5 };

/** A key gets into a path when it is given in place of its id. */
function withoutKeys(path: string): string {
  return path.replace(/[0-9a-f]{32,}/g, "…");
}

export function answerFailure(error: Error, context: Context): Response {
  const failure =
    error instanceof ApiError ? error : new ApiError("internal", "Something went wrong on the server.");
  const status = STATUS[failure.code];
  const { method, path } = context.req;
  if (status >= 500) logFailure("request", error, { method, path: withoutKeys(path), status });
  const waitS = RETRY_AFTER_S[failure.code];
  if (waitS) context.header("Retry-After", String(waitS));
  if (status === 401) context.header("WWW-Authenticate", "Bearer");
  return context.json(failure.body, status);
}

export function answerNoRoute(context: Context): Response {
  const { method, path } = context.req;
  const message = `There is no route ${method} ${quote(withoutKeys(path))}. /openapi.json lists them all.`;
  return answerFailure(new ApiError("not_found", message), context);
}
