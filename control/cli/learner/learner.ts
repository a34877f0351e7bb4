import pRetry from "p-retry";
import { type Api, isTransient } from "../../client/api.ts";
import { type ArchiveView, readArchive } from "../../client/archive-view.ts";
import { type Assignment, type Origin, type PostedResult, resultOf } from "../../client/assignment.ts";
import { backoffMs } from "../../client/backoff.ts";
import { agreeOnLimit, limitIn } from "../../client/tick-limit.ts";
import { checkBuild, checkFinder } from "../../model/admission.ts";
import { cellsOf } from "../../model/cell.ts";
import { orFailure } from "../../protocol/errors.ts";
import { questionOf } from "../../protocol/questions.ts";
import { SpecAnswer } from "../../protocol/spec.ts";
import type { Game } from "../evaluator/game.ts";
import { restartsFor } from "../evaluator/leaks.ts";
import { type Playable, playInSlots, type Work } from "../evaluator/slots.ts";
import type { Utilisation } from "../evaluator/utilisation.ts";
import { atMost } from "../system/deadline.ts";
import type { Ending } from "../terminal/ending.ts";
import { ClassicJobs, type Round } from "./classic-jobs.ts";
import { type Closing, ClosingJobs } from "./closing-jobs.ts";
import { KnownCells } from "./known-cells.ts";
import { LeasedJobs } from "./leased-jobs.ts";
import { adoptResults } from "./other-spools.ts";
import { LONGEST_BACKOFF_MS, Poster, type PosterOptions, spoolOf } from "./poster.ts";
import { QuestionClaims } from "./question-claims.ts";
import { tellOfRestarts } from "./restarts.ts";
import { QUESTION_PACE_MS, WorkQueue } from "./work-queue.ts";

export interface LearnerOptions {
  api: Api;
  game: Game;
  origin: Origin;
  ending: Ending;
  /** How many runs are to finish. Failed ones do not count. */
  runs: number;
  /** Plans here, and leases nothing. */
  classic?: Round;
  /** Ends with audits. It does not go with `classic`. */
  closing?: Closing;
  /** Plays the runs of questions that wait for its build, before its own or in their place. */
  questions?: "first" | "only";
  /** Takes each result in place of the Worker. */
  dryRun?(result: PostedResult): void;
  /** Set if the archive is thrown away afterwards. */
  isScratch?: boolean;
  /** Holds a folder of waiting results for each archive. */
  spool: string;
  /** How long to wait at the end for a Worker that is down. */
  waitMs: number;
  notice(text: string): void;
  onProgress(progress: Progress): void;
}

export interface Progress {
  epoch: number;
  runs: number;
  /** Those of `runs` that were audits, and those that were for questions. */
  audits: number;
  question_runs: number;
  capped: number;
  failed: number;
  waiting: number;
  cells: number;
  cells_filled: number;
}

export type Summary = Progress &
  Poster["counts"] &
  Utilisation & {
    seconds: number;
    spool: string;
    /** Those of `waiting` that the disk refused, which end with this process. */
    lost: number;
    /** Whether it stopped because more runs no longer paid. */
    plateau: boolean;
  };

/** With this many results on disk, planning from so old a view is no longer worth the runs. */
const MOST_WAITING = 10_000;
const RELEASE_MS = 3000;

/** Learns until `runs` have finished or `ending` says so. A failure once it has begun is left in `ending`. */
export async function learn(options: LearnerOptions): Promise<Summary> {
  const { api, game, origin, ending, notice, classic, closing, dryRun } = options;
  const began = performance.now();
  // A Worker that was started a moment ago gets a few seconds.
  const terms = await pRetry(() => api.get("/personas/spec", SpecAnswer), {
    retries: 3,
    minTimeout: 400,
    shouldRetry: ({ error }) => isTransient(error) && !ending.windingDown.aborted,
  });
  const { epoch, spec, builds, patch_ids } = terms;
  let known = new KnownCells(spec);
  const tally = {
    epoch,
    runs: 0,
    audits: 0,
    question_runs: 0,
    capped: 0,
    failed: 0,
    cells: cellsOf(spec).length,
  };
  const progress = (): Progress => ({ ...tally, waiting: poster.waiting, cells_filled: known.filled.size });

  const questions = options.questions && new QuestionClaims(api, options.questions === "only");
  checkFinder(spec, origin.finder);
  // A question may be about a build that the epoch does not accept yet.
  if (!questions?.isOnly) {
    game.checkSpec(spec);
    checkBuild({ epoch, builds, patchIds: patch_ids }, origin);
  }
  const asked = game.restarts;
  game.restarts = restartsFor(asked, terms, notice);
  const isRemembered = !dryRun && !options.isScratch;
  let telling: Promise<void> | undefined;
  let agreed: { epoch: number; max_ticks?: number } | undefined;
  /** The archive, with the tick limit of the runs that are planned here. */
  const readView = async (): Promise<ArchiveView> => {
    const view = await readArchive(api);
    if (dryRun) return { ...view, max_ticks: limitIn(view, game.maxTicks) };
    if (classic && agreed?.epoch !== view.epoch) agreed = await agreeOnLimit(api, origin, game.maxTicks);
    return { ...view, max_ticks: agreed?.max_ticks };
  };
  const view = await readView();
  for (const elite of view.elites) known.hear(elite, true);
  const leasing = [api, origin, terms, game.maxTicks, questions] as const;
  const pace = { runs: options.runs, finished: () => tally.runs, subjects: () => known.subjects };
  const closingJobs = closing && new ClosingJobs({ ...closing, ...pace, ending, notice }, ...leasing);
  const source = classic
    ? new ClassicJobs(readView, view, classic)
    : (closingJobs ?? new LeasedJobs(...leasing));

  const onSettled: PosterOptions["onSettled"] = (job, verdict) => {
    source.settled(job);
    if (verdict && job.epoch === tally.epoch && !questionOf(job.job_id))
      known.hear(verdict, verdict.elite_hash !== null);
    options.onProgress(progress());
  };
  const spool = spoolOf(options.spool, api, terms);
  if (!dryRun) await adoptResults(api, epoch, spool, notice);
  const poster = new Poster({ api, dir: spool, ending, notice, onSettled });
  if (!dryRun) await poster.recover();

  const isSearch = !dryRun && !closing?.atOnce;
  const queue = new WorkQueue({
    source,
    game,
    ending,
    runs: options.runs,
    hasRoom: () => dryRun !== undefined || poster.waiting < MOST_WAITING,
    catchUp: isSearch && !classic && !questions?.isOnly ? (most) => poster.catchUp(most) : undefined,
    onFetched([job]) {
      if (!job || job.epoch === tally.epoch || questionOf(job.job_id)) return;
      game.checkSpec(job.spec);
      checkFinder(job.spec, origin.finder);
      notice(`Epoch ${job.epoch} has begun. Runs of the last one no longer count.`);
      Object.assign(tally, { epoch: job.epoch, cells: cellsOf(job.spec).length });
      known = new KnownCells(job.spec);
    },
    onFetchFailed(error, failures) {
      if (!(error instanceof Error) || !isTransient(error)) throw error;
      poster.onTrouble(error);
      return backoffMs(api, failures, LONGEST_BACKOFF_MS);
    },
  });

  const playable = (job: Assignment): Assignment & Playable => {
    const { opponent, seat = 0 } = job;
    return { ...job, meeting: opponent && { opponent, seat } };
  };
  const work: Work<Assignment> = {
    async take() {
      const lot = await queue.take();
      // A question about another game must not end a night's learning.
      const refusal = orFailure(() => lot.forEach(({ spec }) => void game.checkSpec(spec)));
      if (!refusal) return lot.map(playable);
      queue.giveBack(lot, refusal.message);
      return work.take();
    },
    finished(job, outcome) {
      const result = resultOf(job, outcome, origin);
      if (dryRun) {
        dryRun(result);
        source.settled(job);
      } else if (questionOf(job.job_id)) {
        // A report tells a game that has no gold from one that gave none.
        Object.assign(result, { gold: outcome.gold });
        // With no more jobs to be had, the question's next round waits for this one.
        poster.add(result, queue.hasReady ? QUESTION_PACE_MS : 0);
        tally.question_runs++;
      } else poster.add(result);
      // A learner that finishes no run has shown nothing of its game.
      if (isRemembered && asked !== undefined && asked !== Boolean(terms.restart))
        telling ??= tellOfRestarts(api, asked, notice);
      tally.runs++;
      tally.audits += Number(job.job === "audit");
      tally.capped += Number(result.capped);
      queue.finished();
      options.onProgress(progress());
    },
    failed(job, error) {
      tally.failed++;
      queue.giveBack([job], error);
    },
    unplayed: (jobs) => queue.giveBack(jobs),
    isSearch,
    // A question plays nothing beyond its cap.
    mayReplay: ({ job_id }) => !questionOf(job_id),
    onLeak: isRemembered ? () => tellOfRestarts(api, true, notice) : undefined,
  };
  const utilisation = await playInSlots(game, work, ending, notice);
  await Promise.all([
    atMost(RELEASE_MS, Promise.all([queue.close(), telling])),
    dryRun ?? poster.close(options.waitMs),
  ]);
  const seconds = (performance.now() - began) / 1000;
  const plateau = closingJobs?.hasPlateau ?? false;
  return { ...progress(), ...poster.counts, ...utilisation, seconds, spool, lost: poster.unsaved, plateau };
}
