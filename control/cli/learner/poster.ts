import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Api, isTransient } from "../../client/api.ts";
import type { Assignment, PostedResult } from "../../client/assignment.ts";
import { beingExcluded } from "../../client/exclusion-text.ts";
import { fileStore } from "../../client/file-store.ts";
import { type Delivery, Outbox } from "../../client/outbox.ts";
import { counted } from "../../model/wording.ts";
import { ApiError } from "../../protocol/errors.ts";
import type { ResultAnswer } from "../../protocol/results.ts";
import type { SpecAnswer } from "../../protocol/spec.ts";
import { atMost } from "../system/deadline.ts";
import type { Ending } from "../terminal/ending.ts";

export const LONGEST_BACKOFF_MS = 5000;
/** Runs that finish within this of each other share a request. */
const GATHER_MS = 100;
const CATCH_UP_MS = 1000;
const LAST_TRY_MS = 3000;

type SettledJob = Pick<Assignment, "epoch" | "job_id">;

export interface PosterOptions {
  api: Api;
  /** This archive's own folder. Learners may share it. */
  dir: string;
  ending: Ending;
  notice(text: string): void;
  /** `answer` is missing for a result that was dropped, or that another learner posted. */
  onSettled(job: SettledJob, answer?: ResultAnswer): void;
}

/** Named for the archive and not for its address, so that the Worker may come back on another port. */
export function spoolOf(root: string, { archive }: Api, { created_ms }: SpecAnswer): string {
  return join(root, `${archive}-${created_ms}`);
}

/** Puts each result on disk as it arrives, and posts them in batches. */
export class Poster {
  readonly counts = { posted: 0, duplicates: 0, promotions: 0, stale: 0, rejected: 0 };
  readonly #options: PosterOptions;
  readonly #outbox: Outbox;
  /** Writes end in their order, so this is done when all are. */
  #lastWrite?: Promise<void>;
  /** By run id, this learner's own jobs whose results wait. */
  readonly #own = new Map<string, SettledJob>();
  #isDown = false;
  #diskFailed = false;
  #isExcluded = false;

  constructor(options: PosterOptions) {
    this.#options = options;
    this.#outbox = new Outbox({
      api: options.api,
      // What waits for more than a moment is flushed by the system anyway.
      store: fileStore(options.dir, { fsync: false }),
      limit: Number.POSITIVE_INFINITY,
      longestBackoffMs: LONGEST_BACKOFF_MS,
      onDelivery: (delivery) => this.#count(delivery),
      onTakenOver: (runId) => this.#countTakenOver(runId),
      onError: (error) => this.onTrouble(error),
    });
  }

  get waiting(): number {
    return this.#outbox.queue.size;
  }

  /** Those of the waiting results that the disk refused. */
  get unsaved(): number {
    return this.#outbox.queue.unsaved;
  }

  /** Posts what earlier learners left, before its jobs can be leased again. */
  async recover(): Promise<void> {
    await this.#outbox.flush();
    const found = this.counts.posted + this.counts.duplicates;
    if (found > 0)
      this.#options.notice(`Posted ${counted(found, "result")} that an earlier learner left on disk.`);
  }

  /** It is posted within `gatherMs`, or with an earlier result that waits. At 0, all that wait are posted at once. */
  add(result: PostedResult, gatherMs = GATHER_MS): void {
    const { epoch, job_id = "" } = result;
    const runId = `${epoch}-${job_id}`;
    this.#own.set(runId, { epoch, job_id });
    this.#lastWrite = this.#outbox.queue
      .add(runId, result)
      .then(() => (gatherMs > 0 ? this.#outbox.flushIn(gatherMs) : void this.#outbox.flush()));
  }

  /** Posts at once if more than `most` results wait, unless the Worker is down. */
  async catchUp(most: number): Promise<void> {
    if (this.waiting <= most || this.#isDown) return;
    await this.#lastWrite;
    await atMost(CATCH_UP_MS, this.#outbox.flush());
  }

  /** An outage is told once. A refusal that waiting will not cure ends the learner. */
  onTrouble(error: Error): void {
    const { ending, notice, dir } = this.#options;
    const { message } = error;
    if (isTransient(error)) {
      if (!this.#isDown) notice(`${message} Trying again; results wait in ${dir}.`);
      this.#isDown = true;
    } else if (error instanceof ApiError) ending.fail(error);
    else if (!this.#diskFailed) {
      notice(
        `${message}. Results are still posted, but a crash may lose some. Mend the folder, or give --spool.`,
      );
      this.#diskFailed = true;
    }
  }

  /** Goes on posting for up to `waitMs`, or only briefly after a signal or a failure. */
  async close(waitMs: number): Promise<void> {
    const { ending } = this.#options;
    const until = Date.now() + waitMs;
    await this.#lastWrite;
    await atMost(LAST_TRY_MS, this.#outbox.flush());
    while (this.waiting > 0 && Date.now() < until && !ending.signal && !ending.error) await sleep(50);
    this.#outbox.close();
  }

  #count(delivery: Delivery): void {
    const { api, notice, onSettled } = this.#options;
    if (this.#isDown) notice("The Worker answers again.");
    this.#isDown = false;
    const isOwn = this.#own.delete(delivery.runId);
    if (delivery.status === "accepted") {
      this.counts[delivery.answer.duplicate ? "duplicates" : "posted"]++;
      this.counts.promotions += Number(delivery.answer.promoted);
      if (delivery.answer.excluded && !this.#isExcluded) notice(beingExcluded(api));
      this.#isExcluded ||= delivery.answer.excluded === true;
    } else if (delivery.code === "stale_epoch") {
      this.counts.stale++;
    } else {
      this.#reject(delivery, isOwn);
    }
    const { epoch = 0, job_id = "" } = delivery.result ?? {};
    onSettled({ epoch, job_id }, delivery.status === "accepted" ? delivery.answer : undefined);
  }

  /** A learner that starts on the same folder posts what waits there. */
  #countTakenOver(runId: string): void {
    const job = this.#own.get(runId);
    if (!job) return;
    this.#own.delete(runId);
    this.counts.duplicates++;
    this.#options.onSettled(job);
  }

  #reject(delivery: Delivery & { status: "dropped" }, isOwn: boolean): void {
    const { dir, notice, ending } = this.#options;
    const file = join(dir, "rejected.jsonl");
    const { code, reason } = delivery;
    this.counts.rejected++;
    try {
      mkdirSync(dir, { recursive: true });
      appendFileSync(file, `${JSON.stringify(delivery)}\n`);
      if (this.counts.rejected === 1) notice(`A result was rejected, and is kept in ${file}: ${reason}`);
    } catch {
      notice(`A result was rejected, and cannot be kept in ${file}: ${reason}`);
    }
    // Every further run would meet the same end.
    if (isOwn && (code === "invalid" || code === "stale_build")) ending.fail(new ApiError(code, reason));
  }
}
