import { ApiError, type ErrorCode, messageOf } from "../../protocol/errors.ts";

export const EXIT_HELP = `
Exit codes:
  0 done              3 Worker unreachable        6 evaluator keeps failing
  1 anything else     4 key missing or refused    7 a gate failed
  2 bad input         5 refused by the archive  130 interrupted`;

const EXIT_CODES: Record<ErrorCode | "failed" | "evaluator_failed" | "gate_failed", number> = {
  failed: 1,
  internal: 1,
  invalid: 2,
  too_large: 2,
  unavailable: 3,
  rate_limited: 3,
  unauthorized: 4,
  forbidden: 4,
  not_found: 5,
  conflict: 5,
  stale_epoch: 5,
  stale_build: 5,
  evaluator_failed: 6,
  gate_failed: 7,
};

export class EvaluatorFailed extends Error {
  readonly code = "evaluator_failed";
}

export class GateFailed extends Error {
  readonly code = "gate_failed";
}

export class ReportCutShort extends Error {
  override message = "It was interrupted, so the report covers only what was played.";
}

/** Flags that do not go together, or a file that cannot be used. */
export function badInput(message: string, cause?: unknown): ApiError {
  return new ApiError("invalid", message, { cause });
}

export function describeFailure(error: unknown): { code: string; error: string; exitCode: number } {
  const isKnown =
    error instanceof ApiError || error instanceof EvaluatorFailed || error instanceof GateFailed;
  const code = isKnown ? error.code : "failed";
  return { code, error: messageOf(error), exitCode: EXIT_CODES[code] };
}

/** A failure after work worth telling of. With `--json`, the two make one answer. */
export class ReportedFailure extends Error {
  readonly report: object;

  constructor(cause: Error, report: object) {
    super(cause.message, { cause });
    this.report = report;
  }
}
