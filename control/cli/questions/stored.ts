/** A question as the Worker keeps it: what it takes to resume it, and at the end its report. */
import pRetry from "p-retry";
import { type Api, isTransient } from "../../client/api.ts";
import { commandLine, reportLink } from "../../model/command-line.ts";
import { ApiError } from "../../protocol/errors.ts";
import { answer } from "../../protocol/fields.ts";
import {
  QuestionAnswer,
  type QuestionKind,
  type ReportRequest,
  SetupAnswer,
  StartAnswer,
  type StartRequest,
} from "../../protocol/questions.ts";
import { REQUEST_MS } from "../learner/from-flags.ts";
import { checkIsAdmin, connect, type GlobalFlags, placeOf } from "../terminal/command.ts";
import { badInput } from "../terminal/exit.ts";
import { warn } from "../terminal/output.ts";

/** How long a report waits for a Worker that is down. */
const STORING_MS = 60_000;

export class StoredQuestion {
  readonly api: Api;
  /** It has none until it has started. */
  id = 0;
  readonly #kind: QuestionKind;
  readonly #flags: GlobalFlags;
  #setup: Record<string, unknown> = {};

  constructor(kind: QuestionKind, flags: GlobalFlags) {
    this.api = connect(flags, REQUEST_MS);
    this.#kind = kind;
    this.#flags = flags;
  }

  get path(): string {
    return `/personas/questions/${this.id}`;
  }

  get link(): string {
    return reportLink(this.api.url, this.api.archive, this.id);
  }

  /** Refuses now, before any run is played, if the key may not store it or there is no such question to resume. */
  async open(resume?: number): Promise<this> {
    await checkIsAdmin(this.api, "This key cannot store a question.");
    if (resume === undefined) return this;
    this.id = resume;
    const { kind, status } = (await this.api.get(this.path, QuestionAnswer)).question;
    if (kind !== this.#kind)
      throw badInput(`Question ${resume} is a \`${kind}\`, so resume it with that command.`);
    if (status === "cancelled") throw this.ended(status);
    const kept = await this.api.get(`${this.path}/setup`, SetupAnswer).catch((error: ApiError) => {
      throw error.code === "not_found" && status === "done" ? this.ended(status) : error;
    });
    this.#setup = kept.setup;
    return this;
  }

  ended(status: string): ApiError {
    const show = commandLine(placeOf(this.#flags), "questions show", {}, this.id);
    const fate = status === "done" ? `is done already. \`${show}\` gives its report` : "was cancelled";
    return new ApiError("conflict", `Question ${this.id} ${fate}.`);
  }

  /** What `make` gave when the question was first asked, so that a file or an archive may change meanwhile. Only what `holds` is kept. */
  async keep<Value>(
    name: string,
    make: () => Value | Promise<Value>,
    holds = (_: Value) => true,
  ): Promise<Value> {
    const kept = this.#setup[name] as Value | undefined;
    if (kept !== undefined && holds(kept)) return kept;
    const value = await make();
    if (!holds(value)) return value;
    this.#setup[name] = value;
    // Without it a resumed question only makes this again.
    if (this.id)
      await this.api.post(`${this.path}/setup`, { setup: this.#setup }, answer({})).catch(() => {});
    return value;
  }

  async start(request: Omit<StartRequest, "kind" | "setup">): Promise<void> {
    const setup = request.builds.length > 0 ? this.#setup : undefined;
    this.id ||= (
      await this.api.post("/personas/questions", { ...request, kind: this.#kind, setup }, StartAnswer)
    ).id;
  }

  /** If an earlier try, or another asker, has stored the report, that one stands. */
  async finish(request: ReportRequest): Promise<void> {
    await pRetry(() => this.api.post(`${this.path}/report`, request, answer({})), {
      maxRetryTime: STORING_MS,
      maxTimeout: 5000,
      retries: Infinity,
      shouldRetry: ({ error }) => isTransient(error),
    }).catch(async (error: ApiError) => {
      if (
        error.code !== "conflict" ||
        (await this.api.get(this.path, QuestionAnswer)).question.status !== "done"
      )
        throw new ApiError(error.code, `The report was not stored. ${error.message}`);
    });
    warn(`Its report is at ${this.link}`);
  }

  async cancel(): Promise<void> {
    await this.api.delete(this.path, answer({})).catch(() => {});
  }
}
