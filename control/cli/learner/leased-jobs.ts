import type { Api } from "../../client/api.ts";
import type { Assignment, Origin } from "../../client/assignment.ts";
import {
  ClaimAnswer,
  type ClaimRequest,
  HeartbeatAnswer,
  ReleaseAnswer,
  type ReleaseRequest,
} from "../../protocol/jobs.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { questionOf } from "../../protocol/questions.ts";
import { SpecAnswer } from "../../protocol/spec.ts";
import { inChunks } from "../system/chunks.ts";
import type { JobSource } from "./job-source.ts";
import type { QuestionClaims } from "./question-claims.ts";

/** Short, so that the jobs of a learner that was killed soon return. */
const LEASE_S = 60;
const HEARTBEAT_MS = (LEASE_S * 1000) / 4;

/** Jobs that the Worker plans, or keeps for a question. Each is held, and renewed, from its claim until its result has been answered for. */
export class LeasedJobs implements JobSource {
  readonly groupSize = 1;
  readonly #api: Api;
  readonly #origin: Origin;
  /** By id, when each was claimed. */
  readonly #held = new Map<string, number>();
  readonly #releases = new Set<Promise<unknown>>();
  readonly #timer = setInterval(() => this.#heartbeat().catch(() => {}), HEARTBEAT_MS).unref();
  readonly #maxTicks?: number;
  readonly #questions?: QuestionClaims;
  #current: SpecAnswer;
  #renewedAt = Date.now();
  #longestHoldMs = 0;

  /** `maxTicks` is the tick limit to ask for. */
  constructor(api: Api, origin: Origin, current: SpecAnswer, maxTicks?: number, questions?: QuestionClaims) {
    this.#questions = questions;
    this.#maxTicks = maxTicks;
    this.#api = api;
    this.#origin = origin;
    this.#current = current;
  }

  get held(): number {
    return this.#held.size;
  }

  /** The longest that a job has taken from its claim until its result was answered for. */
  get longestHoldMs(): number {
    return this.#longestHoldMs;
  }

  async fetch(count: number, most: number, only?: ClaimRequest["only"]): Promise<Assignment[]> {
    const questions = (!only && this.#questions?.takeTurn()) || undefined;
    if (this.#questions?.isOnly && !questions) return [];
    // After an outage our own leases have run out, and a claim would hand us those jobs again.
    if (Date.now() - this.#renewedAt > 2 * HEARTBEAT_MS) await this.#heartbeat();
    const { finder, ...origin } = this.#origin;
    const terms = {
      count: Math.min(count, most, LIMITS.claimedJobs),
      lease_s: LEASE_S,
      max_ticks: this.#maxTicks,
    };
    const request = {
      ...origin,
      finder: questions && finder,
      ...terms,
      only: this.#questions?.isOnly ? "questions" : only,
      versus: true,
      questions,
    };
    const { epoch, jobs } = await this.#api.post("/personas/jobs/claim", request, ClaimAnswer);
    if (epoch !== this.#current.epoch) {
      this.#current = await this.#api.get("/personas/spec", SpecAnswer);
      for (const id of this.#held.keys()) if (!questionOf(id)) this.#held.delete(id);
    }
    // A claim's jobs are all of one question, or of none. A question outlasts epochs.
    const question = questionOf(jobs[0]?.job_id);
    if (!question && epoch !== this.#current.epoch) return [];
    const spec = (question && (await this.#questions?.specOf(question))) || this.#current.spec;
    const fresh = jobs.filter((job) => !this.#held.has(job.job_id)).map((job) => ({ ...job, epoch, spec }));
    for (const { job_id } of fresh) this.#held.set(job_id, performance.now());
    return fresh;
  }

  isWanted({ epoch, job_id }: Pick<Assignment, "epoch" | "job_id">): boolean {
    return (epoch === this.#current.epoch || questionOf(job_id) !== undefined) && this.#held.has(job_id);
  }

  giveBack(jobs: Assignment[], error?: string): void {
    const ids = jobs.filter((job) => this.isWanted(job)).map((job) => job.job_id);
    for (const id of ids) this.#held.delete(id);
    for (const job_ids of inChunks(ids, LIMITS.heldJobs))
      this.#release({ job_ids, error, build: error && this.#origin.build });
  }

  #release(request: Omit<ReleaseRequest, "worker">): void {
    const release = this.#api
      .post("/personas/jobs/release", { worker: this.#origin.worker, ...request }, ReleaseAnswer)
      // The lease then runs out by itself.
      .catch(() => {})
      .finally(() => this.#releases.delete(release));
    this.#releases.add(release);
  }

  settled(job: Pick<Assignment, "epoch" | "job_id">): void {
    const claimedAt = this.#held.get(job.job_id);
    if (claimedAt === undefined || !this.isWanted(job)) return;
    this.#held.delete(job.job_id);
    this.#longestHoldMs = Math.max(this.#longestHoldMs, performance.now() - claimedAt);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    if (this.#questions) this.#release({ job_ids: [], build: this.#origin.build, leaving: true });
    await Promise.all(this.#releases);
  }

  async #heartbeat(): Promise<void> {
    const current = this.#current;
    for (const job_ids of inChunks([...this.#held.keys()], LIMITS.heldJobs)) {
      const request = { worker: this.#origin.worker, job_ids };
      const { lost } = await this.#api.post("/personas/jobs/heartbeat", request, HeartbeatAnswer);
      if (current === this.#current) for (const id of lost) this.#held.delete(id);
    }
    this.#renewedAt = Date.now();
  }
}
