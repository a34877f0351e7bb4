import type { Assignment } from "../../client/assignment.ts";
import { questionOf } from "../../protocol/questions.ts";
import type { Game } from "../evaluator/game.ts";
import type { Ending } from "../terminal/ending.ts";
import type { JobSource } from "./job-source.ts";

interface WorkQueueOptions {
  source: JobSource;
  game: Pick<Game, "slots" | "lotSize">;
  ending: Ending;
  /** How many runs are to finish. */
  runs: number;
  /** False while too many results wait. */
  hasRoom(): boolean;
  /** Given for a search, which learns from each result. It posts those that wait, if they are more than `most`. */
  catchUp?(most: number): Promise<void>;
  /** Sees the jobs of each fetch before they are played, and may throw to refuse them. */
  onFetched(jobs: Assignment[]): void;
  /** Gives how long to wait before the next fetch, or throws when waiting will not help. */
  onFetchFailed(error: unknown, failures: number): number;
}

/** The least time for which jobs are kept ready. More would only have them planned from older results. */
const LOOK_AHEAD_MS = 250;
/** A question's runs are all planned already, so they go in fewer and larger requests. */
export const QUESTION_PACE_MS = 1000;
const MOST_AHEAD = 400;
const IDLE_MS = 200;
/**
 * A quick game could have half of its runs in flight at once, all planned from the same few results. So a search looks ahead by
 * this many jobs, or by this share of its runs, even if slots must then wait.
 */
const SEARCH_AHEAD = { jobs: 12, share: 1 / 400 };

/**
 * Hands jobs to slots as each comes free, and fetches ahead so that none waits. It keeps one lot ready for each slot,
 * plus as many jobs as were started in the last few round trips. It never fetches more than `runs` still needs.
 */
export class WorkQueue {
  readonly #options: WorkQueueOptions;
  readonly #waiting: ((lot: Assignment[]) => void)[] = [];
  /** When each of the latest jobs was handed out. */
  readonly #starts: number[] = [];
  #ready: Assignment[] = [];
  #running = 0;
  #finished = 0;
  #fetching?: Promise<void>;
  #pause?: NodeJS.Timeout;
  #failures = 0;
  #roundTripMs = 0;
  #lookAheadMs = LOOK_AHEAD_MS;

  constructor(options: WorkQueueOptions) {
    this.#options = options;
    options.ending.windingDown.addEventListener("abort", () => this.#pump());
  }

  get hasReady(): boolean {
    return this.#ready.length > 0;
  }

  take(): Promise<Assignment[]> {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#pump();
    });
  }

  finished(): void {
    this.#running--;
    this.#finished++;
    this.#pump();
  }

  /** These were taken, and will have no result. */
  giveBack(jobs: Assignment[], error?: string): void {
    this.#running -= jobs.length;
    this.#options.source.giveBack(jobs, error);
    this.#pump();
  }

  /** Gives back every job that was not started. */
  async close(): Promise<void> {
    await this.#fetching;
    clearTimeout(this.#pause);
    this.#options.source.giveBack(this.#ready.splice(0));
    await this.#options.source.close();
  }

  #pump(): void {
    const { source, game, ending, runs } = this.#options;
    if (ending.windingDown.aborted || this.#finished >= runs) {
      for (const resolve of this.#waiting.splice(0)) resolve([]);
      return;
    }
    source.giveBack(this.#ready.filter((job) => !source.isWanted(job)));
    this.#ready = this.#ready.filter((job) => source.isWanted(job));

    // Lots shrink toward the end, so that the last runs are spread over all slots.
    const fairShare = Math.ceil((runs - this.#finished - this.#running) / game.slots);
    const lotSize = Math.ceil(Math.min(game.lotSize, fairShare) / source.groupSize) * source.groupSize;
    while (this.#waiting.length > 0 && this.#ready.length > 0) {
      const lot = this.#ready.splice(0, lotSize);
      this.#running += lot.length;
      this.#starts.push(...lot.map(() => performance.now()));
      this.#waiting.shift()?.(lot);
    }

    const ahead = game.slots * lotSize + Math.min(this.#recentStarts(), this.#mostAhead());
    const most = runs - this.#finished - this.#running - this.#ready.length;
    if (this.#fetching || this.#pause || most <= 0 || this.#ready.length >= ahead) return;
    const count = Math.ceil(1.5 * ahead) + this.#waiting.length * lotSize - this.#ready.length;
    this.#fetching = this.#fetch(count, most)
      .catch((error) => ending.fail(error))
      .finally(() => {
        this.#fetching = undefined;
        this.#pump();
      });
  }

  #mostAhead(): number {
    const { catchUp, runs } = this.#options;
    const length = Number.isFinite(runs) ? runs : this.#finished;
    return catchUp ? Math.max(SEARCH_AHEAD.jobs, Math.floor(SEARCH_AHEAD.share * length)) : Infinity;
  }

  #recentStarts(): number {
    const since = performance.now() - Math.max(this.#lookAheadMs, 4 * this.#roundTripMs);
    while (this.#starts.length > MOST_AHEAD || (this.#starts[0] ?? since) < since) this.#starts.shift();
    return this.#starts.length;
  }

  async #fetch(count: number, most: number): Promise<void> {
    const { source, hasRoom, catchUp, onFetched, onFetchFailed } = this.#options;
    const began = performance.now();
    await catchUp?.(this.#mostAhead());
    let jobs: Assignment[];
    try {
      jobs = hasRoom() ? await source.fetch(count, most) : [];
    } catch (error) {
      return this.#pauseFor(onFetchFailed(error, ++this.#failures));
    }
    this.#failures = 0;
    // The slowest of late, since one slow claim is what empties the queue.
    this.#roundTripMs = Math.max(performance.now() - began, 0.9 * this.#roundTripMs);
    this.#ready.push(...jobs);
    this.#lookAheadMs = questionOf(jobs[0]?.job_id) ? QUESTION_PACE_MS : LOOK_AHEAD_MS;
    if (jobs.length === 0) this.#pauseFor(IDLE_MS);
    else onFetched(jobs);
  }

  #pauseFor(ms: number): void {
    this.#pause = setTimeout(() => {
      this.#pause = undefined;
      this.#pump();
    }, ms);
  }
}
