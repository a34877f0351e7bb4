/**
 * A learner's closing phase. First a race settles which of the genomes found are each cell's best. Its last runs are then audits
 * alone, so that the elites that it leaves are verified.
 *
 * It stops claiming other jobs once just enough of its limit is left, and waits until their results are in, since any of them
 * could change an elite. Then it claims audits.
 */

import type { Api } from "../../client/api.ts";
import { readProgress } from "../../client/archive-view.ts";
import type { Assignment } from "../../client/assignment.ts";
import { AUDITS_TO_VERIFY } from "../../protocol/jobs.ts";
import type { Ending } from "../terminal/ending.ts";
import { LeasedJobs } from "./leased-jobs.ts";

/** Of the limit. The larger share is spent only where the usual one would leave cells unverified. */
const SHARE = { usual: 0.1, most: 0.2 };
/** The race may take this many runs for each closing audit. Audits get those that it does not need. */
const RACE = 0.5;
/** They tell a mean to a tenth of a run's standard deviation. */
const AMPLE_AUDITS = 100;

/** The wait for a run that may have hung is twice the slowest so far, but no less than this. */
const LEAST_WAIT_MS = 2000;
/** Under a limit of time, it keeps this share at most for the wait and for a slip in its pace. */
const MOST_SLACK = 0.05;

/** It looks for a plateau again once it has added this share to the archive's runs. */
const LOOK_EVERY = { share: 0.1, leastRuns: 100 };

/** The genomes to verify: the elites, and the default genome at each skill. */
export interface Subjects {
  count: number;
  isNoisy: boolean;
}

/** How many of `runs` go to the closing phase. */
export function closingSize(runs: number, { count, isNoisy }: Subjects): number {
  const least = Math.min(AUDITS_TO_VERIFY * count, SHARE.most * runs);
  const size = Math.floor(Math.max(least, isNoisy ? Math.min(SHARE.usual * runs, AMPLE_AUDITS * count) : 0));
  // Fewer could not compare one elite with the default genome.
  return size < 2 * AUDITS_TO_VERIFY ? 0 : size;
}

export interface Closing {
  /** It plays nothing but audits. */
  atOnce?: boolean;
  /** How long the learner may take, and when that is over, by `performance.now()`. */
  time?: { lengthMs: number; endsAt: number };
  /** It closes once the search has levelled off. */
  untilPlateau?: boolean;
}

interface ClosingOptions extends Closing {
  ending: Ending;
  /** The limit, and how many of them have finished. */
  runs: number;
  finished(): number;
  subjects(): Subjects;
  notice(text: string): void;
}

export class ClosingJobs extends LeasedJobs {
  readonly #api: Api;
  readonly #options: ClosingOptions;
  readonly #began = performance.now();
  #learnedAt = 0;
  #nextLookAt = 0;
  /** The archive's runs when the search had levelled off. */
  #plateauRuns?: number;
  /** Set in the closing phase: how many audits it has yet to claim. */
  #auditsLeft?: number;
  /** Set once the race has begun: how many runs it may still claim. */
  #raceLeft?: number;
  #mayClose = true;

  constructor(options: ClosingOptions, ...leasing: ConstructorParameters<typeof LeasedJobs>) {
    super(...leasing);
    [this.#api] = leasing;
    this.#options = options;
    if (options.atOnce) this.#auditsLeft = Infinity;
  }

  get hasPlateau(): boolean {
    return this.#plateauRuns !== undefined;
  }

  override async fetch(count: number, most: number): Promise<Assignment[]> {
    if (this.#auditsLeft !== undefined) return this.#fetchAudits(count, most, this.#auditsLeft);
    const { size, room } = await this.#budget(most);
    const racing = Math.floor(RACE * size);
    if (room > racing && !this.hasPlateau && this.#raceLeft === undefined) {
      this.#learnedAt = performance.now();
      return super.fetch(count, room - racing);
    }
    const race = await this.#fetchRace(count, Math.min(this.#raceLeft ?? racing, room));
    return race ?? this.#fetchAudits(count, most, this.#beginAudits(size, most));
  }

  /** The size of the closing audits, and the room that they leave for other runs. */
  async #budget(most: number): Promise<{ size: number; room: number }> {
    const { runs, finished, subjects, untilPlateau } = this.#options;
    this.#plateauRuns ??= untilPlateau ? await this.#lookForPlateau(finished()) : undefined;
    const inTime = this.#runsInTime();
    const all = this.#plateauRuns ?? Math.min(runs, finished() + inTime);
    const size = this.#mayClose ? closingSize(all, subjects()) : 0;
    return { size, room: size === 0 ? most : Math.min(most, Math.ceil(inTime) - this.held) - size };
  }

  /** It gives nothing once the race is over. Until its results are in, they may call for more of it. */
  async #fetchRace(count: number, left: number): Promise<Assignment[] | undefined> {
    const wasWaiting = this.held > 0;
    this.#raceLeft = left;
    const jobs = left > 0 ? await super.fetch(count, left, "race") : [];
    this.#raceLeft -= jobs.length;
    if (jobs.length > 0) this.#learnedAt = performance.now();
    const waitsUntil = this.#learnedAt + Math.max(LEAST_WAIT_MS, 2 * this.longestHoldMs);
    return jobs.length > 0 || (wasWaiting && performance.now() < waitsUntil) ? jobs : undefined;
  }

  /** Gives how many to claim. A limit of runs is met exactly, so audits also stand in for any that fail from here on. */
  #beginAudits(size: number, most: number): number {
    const audits = this.hasPlateau ? size : size + Math.max(0, this.#raceLeft ?? 0);
    const reason = this.hasPlateau ? "The search has levelled off. " : "";
    this.#options.notice(`${reason}Closing with ${Math.min(most, audits)} audits.`);
    this.#auditsLeft = most <= audits ? Infinity : audits;
    return this.#auditsLeft;
  }

  async #lookForPlateau(finished: number): Promise<number | undefined> {
    if (finished < this.#nextLookAt) return undefined;
    const { points, plateau } = await readProgress(this.#api);
    const runs = points.at(-1)?.runs ?? 0;
    this.#nextLookAt = finished + Math.max(LOOK_EVERY.leastRuns, LOOK_EVERY.share * runs);
    return plateau ? runs : undefined;
  }

  async #fetchAudits(count: number, most: number, left: number): Promise<Assignment[]> {
    const { ending, atOnce } = this.#options;
    const jobs = left > 0 ? await super.fetch(count, Math.min(most, left), "audit") : [];
    this.#auditsLeft = left - jobs.length;
    if (jobs.length > 0 || this.held > 0) return jobs;

    if (left <= 0 || atOnce || this.hasPlateau) ending.windDown();
    else {
      // There is no elite, or this worker is excluded.
      this.#auditsLeft = this.#raceLeft = undefined;
      this.#mayClose = false;
    }
    return [];
  }

  /** How many more runs would finish in time, at the pace so far. */
  #runsInTime(): number {
    const { time, finished } = this.#options;
    if (!time || finished() === 0) return Infinity;
    const now = performance.now();
    const slackMs = Math.min(LEAST_WAIT_MS + this.longestHoldMs, MOST_SLACK * time.lengthMs);
    return (Math.max(0, time.endsAt - slackMs - now) * finished()) / (now - this.#began);
  }
}
