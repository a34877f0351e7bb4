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
    return fetch(url, { ...init, headers: { ...headers, Authorization: `Bearer ${this.#key}` } });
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
