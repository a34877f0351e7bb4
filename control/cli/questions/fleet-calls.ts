/** The asker's side of protocol/questions.ts: it hands trials to the Worker, and gives each one's outcome when that has come. */
import { setTimeout as sleep } from "node:timers/promises";
import { isTransient } from "../../client/api.ts";
import { backoffMs } from "../../client/backoff.ts";
import { isCovered } from "../../model/exclusion.ts";
import { clampTo } from "../../model/math/vector.ts";
import { byteLength } from "../../protocol/bytes.ts";
import { messageOf } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { type Trial, type TrialOutcome, TrialsAnswer, type TrialsRequest } from "../../protocol/questions.ts";
import { LONGEST_BACKOFF_MS } from "../learner/poster.ts";
import { atMost } from "../system/deadline.ts";
import type { StoredQuestion } from "./stored.ts";

/** Half of the Worker's limit, since an earlier asker may have left as many. */
const MOST_OPEN = LIMITS.openTrials / 2;
const PAUSE_MS = { min: 50, max: 2000 };
const LEAVING_MS = 3000;

interface Listeners {
  progress(): Pick<TrialsRequest, "share" | "left_ms">;
  onAnswer(answer: TrialsAnswer): void;
  notice(text: string): void;
}

export class FleetCalls {
  readonly #stored: StoredQuestion;
  readonly #listeners: Listeners;
  readonly #ended = new Map<string, TrialOutcome>();
  readonly #wanted = new Map<string, { trial: Trial; resolve(outcome: TrialOutcome): void }>();
  readonly #unsent = new Set<string>();
  readonly #sent = new Set<string>();
  #read = 0;
  #exclusions = "[]";
  #waking = new AbortController();
  #isLeaving = false;

  constructor(stored: StoredQuestion, listeners: Listeners) {
    this.#stored = stored;
    this.#listeners = listeners;
  }

  hasEnded({ job_id }: Trial): boolean {
    return this.#ended.has(job_id);
  }

  hasFinishedOne(prefix: string): boolean {
    return [...this.#ended.values()].some(
      ({ job_id, answer }) => job_id.startsWith(prefix) && "outcome" in answer,
    );
  }

  async outcomeOf(trial: Trial): Promise<TrialOutcome> {
    return (
      this.#ended.get(trial.job_id) ??
      new Promise((resolve) => {
        this.#wanted.set(trial.job_id, { trial, resolve });
        if (!this.#sent.has(trial.job_id)) this.#unsent.add(trial.job_id);
        this.#waking.abort();
      })
    );
  }

  /** Nobody waits for the outcomes that were asked for so far. */
  clear(): void {
    this.#wanted.clear();
    this.#unsent.clear();
  }

  /** Calls until `leave`, through any outage. It rejects when waiting will not help. */
  async keepCalling(): Promise<void> {
    const { progress, onAnswer, notice } = this.#listeners;
    // A resumed question first reads all that has been played.
    let [hasReadAll, failures, pauseMs, calledAt] = [false, 0, 0, performance.now()];
    while (!this.#isLeaving) {
      this.#waking = new AbortController();
      const trials: Trial[] = hasReadAll ? this.#nextTrials() : [];
      const answer: TrialsAnswer | undefined = await this.#call({ trials, ...progress() }).catch((error) => {
        if (!isTransient(error)) throw error;
        if (failures++ === 0) notice(`${messageOf(error)} Trying again; no run is lost.`);
        return undefined;
      });
      if (!answer) {
        await sleep(backoffMs(this.#stored.api, failures, LONGEST_BACKOFF_MS), undefined, {
          ref: !this.#isLeaving,
        });
        continue;
      }
      if (failures > 0) notice("The Worker answers again.");
      failures = 0;
      for (const { job_id } of trials) if (this.#unsent.delete(job_id)) this.#sent.add(job_id);
      this.#take(answer);
      onAnswer(answer);
      const { length } = answer.outcomes;
      hasReadAll = length < LIMITS.trialsPerRequest;
      if (answer.status === "cancelled" || (answer.status !== "running" && trials.length > 0))
        throw this.#stored.ended(answer.status);

      // It calls about four times while the runs that it waits for should end, and less and less often while none does.
      const [now, isBusy] = [
        performance.now(),
        !hasReadAll || (this.#unsent.size > 0 && this.#sent.size < MOST_OPEN),
      ];
      const expectedMs = length > 0 ? ((now - calledAt) / length) * this.#sent.size : 4 * 1.3 * pauseMs;
      [pauseMs, calledAt] = [trials.length > 0 ? PAUSE_MS.min : clampTo(PAUSE_MS, expectedMs / 4), now];
      await sleep(isBusy ? 0 : pauseMs, undefined, { signal: this.#waking.signal }).catch(() => {});
    }
  }

  /** The Worker stops leasing the question's runs. It would in time by itself. */
  async leave(calling: Promise<unknown>): Promise<void> {
    this.#isLeaving = true;
    this.#waking.abort();
    const leaving = calling.then(() =>
      this.#call({ trials: [], leaving: true, ...this.#listeners.progress() }),
    );
    await atMost(LEAVING_MS, leaving).catch(() => {});
  }

  #call(request: Partial<TrialsRequest>): Promise<TrialsAnswer> {
    return this.#stored.api.post(
      `${this.#stored.path}/trials`,
      { ...request, after: this.#read },
      TrialsAnswer,
    );
  }

  #nextTrials(): Trial[] {
    const most = Math.min(LIMITS.trialsPerRequest, MOST_OPEN - this.#sent.size);
    const trials: Trial[] = [];
    let bytes = 0;
    for (const id of this.#unsent) {
      const trial = this.#wanted.get(id)?.trial;
      if (!trial || trials.length >= most || bytes > LIMITS.trialsBytes / 2) break;
      bytes += byteLength(JSON.stringify(trial));
      trials.push(trial);
    }
    return trials;
  }

  #take({ outcomes, exclusions }: TrialsAnswer): void {
    if (JSON.stringify(exclusions) !== this.#exclusions) {
      this.#exclusions = JSON.stringify(exclusions);
      for (const [id, outcome] of this.#ended) if (isCovered(exclusions, outcome)) this.#ended.delete(id);
    }
    this.#read += outcomes.length;
    for (const outcome of outcomes) {
      const id = outcome.job_id;
      this.#sent.delete(id);
      if (isCovered(exclusions, outcome)) {
        if (this.#wanted.has(id)) this.#unsent.add(id);
      } else if (!this.#ended.has(id)) {
        this.#ended.set(id, outcome);
        this.#wanted.get(id)?.resolve(outcome);
        this.#wanted.delete(id);
        this.#unsent.delete(id);
      }
    }
  }
}
