import pRetry from "p-retry";
import * as z from "zod";
import { MAIN_ARCHIVE } from "../protocol/archives.ts";
import { ApiError, ErrorCode, Failure, invalid, orFailure } from "../protocol/errors.ts";
import { ArchiveName } from "../protocol/fields.ts";
import { tolerant } from "../protocol/tolerant.ts";
import { validate } from "../protocol/validate.ts";

type Request = Omit<RequestInit, "headers"> & { headers?: Record<string, string> };

const LONGEST_QUIET_MS = 24 * 3600_000;

/** Long enough to hear that a connection on this machine has closed. */
const SETTLE_MS = 25;

/** The writes that are harmless to send twice. A claim's first jobs return when their lease runs out. */
const REPEATABLE =
  /^\/(personas\/(results?|jobs\/\w+|questions\/\d+\/(trials|setup)|calibrate|ticket)|restores(\/\d+\/parts)?)(\?|$)/;

/**
 * Calls one archive of a Worker, and checks each answer against its schema. Every failure is an ApiError. One
 * that is not the Worker's own, such as a dead network or a proxy's page, has the code `unavailable`.
 */
export class Api {
  readonly archive: string;
  /** Without any credentials or query, so it is safe to show. */
  readonly url: string;
  readonly #key: string;
  readonly #timeoutMs: number;
  #quiet?: { until: number; error: ApiError };

  constructor(url: string, key: string, archive = MAIN_ARCHIVE, timeoutMs = 300_000) {
    if (!/^https?:\/\//i.test(url) || !z.url().safeParse(url).success) {
      throw invalid("url", "must be an address that starts with http:// or https://");
    }
    // fetch would refuse such a key with a message that quotes it.
    if (!/^[ -~]+$/.test(key.trim())) throw invalid("key", "must be printable ASCII, and not empty");
    const { origin, pathname } = new URL(url);
    this.url = origin + pathname.replace(/\/+$/, "");
    this.archive = validate(ArchiveName, archive, "archive");
    this.#key = key.trim();
    this.#timeoutMs = timeoutMs;
  }

  /** What is left of the last `Retry-After`. Until it has passed, calls fail without a request. */
  get quietMs(): number {
    return Math.max(0, (this.#quiet?.until ?? 0) - Date.now());
  }

  get<Answer>(path: string, answer: z.ZodType<Answer>): Promise<Answer> {
    return this.#call(path, answer, {});
  }

  /** An answer that is a file, as it was sent. */
  async getText(path: string): Promise<string> {
    const response = await this.fetch(path, {});
    if (!response.ok) throw this.#refusal(response, await response.json().catch(() => undefined));
    return response.text().catch((cause: Error) => {
      throw this.#unreachable(cause);
    });
  }

  /** A body that is text goes as it is. */
  post<Answer>(
    path: string,
    body: object | string,
    answer: z.ZodType<Answer>,
    options?: Pick<Request, "keepalive">,
  ): Promise<Answer> {
    return this.#call(path, answer, {
      ...options,
      method: "POST",
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  }

  delete<Answer>(path: string, answer: z.ZodType<Answer>): Promise<Answer> {
    return this.#call(path, answer, { method: "DELETE" });
  }

  /** For a caller that wants the headers too. */
  async fetch(path: string, { headers, ...init }: Request): Promise<Response> {
    if (this.#quiet && this.quietMs > 0) throw this.#quiet.error;
    const url = new URL(this.url + path);
    if (!url.searchParams.has("archive")) url.searchParams.set("archive", this.archive);
    const signal = AbortSignal.timeout(this.#timeoutMs);
    const request = { ...init, signal, headers: { ...headers, Authorization: `Bearer ${this.#key}` } };
    // A kept connection may have closed unnoticed: while the caller computed, or just after a long answer, as local
    // workerd's do. A call that may be repeated finds out by using it. Any other gives the news time to arrive.
    const mayRepeat = (init.method ?? "GET") === "GET" || REPEATABLE.test(path);
    if (!mayRepeat) await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    return pRetry(() => fetch(url, request), { retries: mayRepeat ? 2 : 0, minTimeout: 50, signal }).catch(
      (cause) => {
        throw this.#unreachable(cause, mayRepeat ? "" : " It may have acted, so look before you try again.");
      },
    );
  }

  async #call<Answer>(path: string, answer: z.ZodType<Answer>, request: Request): Promise<Answer> {
    const response = await this.fetch(path, request);
    const body = await response.json().catch((cause: Error) => {
      if (cause.name !== "SyntaxError") throw this.#unreachable(cause);
    });
    if (!response.ok) throw this.#refusal(response, body);
    const parsed = orFailure(() => validate(tolerant(answer), body, "its body"));
    if (!(parsed instanceof ApiError)) return parsed;
    const message = `${this.url} did not answer as this version of Persona Control does: ${parsed.message}.`;
    throw new ApiError("unavailable", message);
  }

  #refusal({ status, headers }: Response, body: unknown): ApiError {
    const told = tolerant(Failure).safeParse(body).data;
    const code = ErrorCode.safeParse(told?.code).data ?? codeOf(status, told !== undefined);
    const message = told?.error ?? `${this.url} answered ${status}, and not as Persona Control does.`;
    const refusal = new ApiError(code, message, { field: told?.field, epoch: told?.epoch });
    const asked = headers.get("Retry-After") ?? "";
    const waitMs = /^\d+(\.\d+)?$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
    if (waitMs > 0) this.#quiet = { until: Date.now() + Math.min(waitMs, LONGEST_QUIET_MS), error: refusal };
    return refusal;
  }

  #unreachable(cause: Error, advice = ""): ApiError {
    const detail = (cause.cause instanceof Error && cause.cause.message) || cause.message;
    const why = /^(Timeout|Abort)Error$/.test(cause.name)
      ? `no answer in ${this.#timeoutMs / 1000} s`
      : detail;
    return new ApiError("unavailable", `Cannot reach ${this.url}: ${why}.${advice}`, { cause });
  }
}

/** For a failure that has no code, such as a proxy's page, or a code that only a later Worker knows. */
function codeOf(status: number, isWorkers: boolean): ErrorCode {
  if (status === 413) return "too_large";
  if (status === 429) return "rate_limited";
  return isWorkers && status < 500 ? "conflict" : "unavailable";
}

/** Whether the same call may succeed later with nobody's help. */
export function isTransient(error: unknown): boolean {
  return error instanceof ApiError && ["unavailable", "rate_limited", "internal"].includes(error.code);
}
