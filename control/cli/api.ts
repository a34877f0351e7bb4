import pRetry from "p-retry";
import type { z } from "zod";
import { ApiError, Failure } from "../src/core/errors.ts";

/** Calls one archive of a Worker, and checks each answer against its schema. */
export class Api {
  readonly #url: string;
  readonly #key: string;
  readonly #archive: string;

  constructor(url: string, key: string, archive = "main") {
    this.#url = url;
    this.#key = key;
    this.#archive = archive;
  }

  get<Answer>(path: string, answer: z.ZodType<Answer>): Promise<Answer> {
    return this.#call(path, answer, {});
  }

  post<Answer>(path: string, body: object, answer: z.ZodType<Answer>): Promise<Answer> {
    return this.#call(path, answer, { method: "POST", body: JSON.stringify(body) });
  }

  /** For a caller that wants the headers too. */
  fetch(
    path: string,
    { headers, ...init }: RequestInit & { headers?: Record<string, string> },
  ): Promise<Response> {
    const url = new URL(path, this.#url);
    url.searchParams.set("archive", this.#archive);
    const request = { ...init, headers: { ...headers, Authorization: `Bearer ${this.#key}` } };
    // A caller that computes for long misses the closing of its idle connection, and finds out by using it.
    return pRetry(() => fetch(url, request), { retries: 2, minTimeout: 50 });
  }

  async #call<Answer>(
    path: string,
    answer: z.ZodType<Answer>,
    init: { method?: string; body?: string },
  ): Promise<Answer> {
    const response = await this.fetch(path, init);
    const body = await response.json();
    if (response.ok) return answer.parse(body);
    const { code, error } = Failure.parse(body);
    throw new ApiError(code, error);
  }
}
