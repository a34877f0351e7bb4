import { setMaxListeners } from "node:events";
import type { Assignment } from "../../client/assignment.ts";
import { cellPlayed, splitCell } from "../../model/cell.ts";
import { admitReport, droppedNumbersWarning, type RunReport } from "../../model/report.ts";
import { meetingOf } from "../../model/versus.ts";
import { ApiError, invalid, orFailure, quote } from "../../protocol/errors.ts";
import type { Order, RunOutcome } from "../../protocol/evaluator.ts";
import type { Meeting } from "../../protocol/genome.ts";
import type { trialFields } from "../../protocol/jobs.ts";
import type { Ending } from "../terminal/ending.ts";
import { EvaluatorFailed } from "../terminal/exit.ts";
import { failureNotices } from "./failure-notices.ts";
import { FailureWatch } from "./failures.ts";
import type { Game } from "./game.ts";
import { HeldResult } from "./held-result.ts";
import { LeakWatch, type Replay, type Replayer, remember } from "./leaks.ts";
import { laneOf, Processes } from "./processes.ts";
import { type Answer, unusable } from "./protocol.ts";
import { BusyClock, type Utilisation } from "./utilisation.ts";

/** A job, as far as it takes to play it. */
export interface Playable
  extends Pick<
    Assignment,
    "job_id" | "genome" | "cell" | "seed" | "max_ticks" | "spec" | keyof typeof trialFields
  > {
  /** The build that plays it, where there are several. */
  build?: Game;
  /** In place of the one that its seed gives. */
  meeting?: Meeting;
}

/** The one way from a job to what an evaluator reads. */
export function orderOf({
  job_id,
  genome,
  cell,
  seed,
  max_ticks,
  spec,
  knobs = {},
  meeting,
}: Playable): Order {
  return {
    job_id,
    genome,
    ...splitCell(cell),
    seed,
    max_ticks,
    ...(meeting ?? meetingOf(spec, cell, seed)),
    ...(Object.keys(knobs).length > 0 && { knobs }),
  };
}

/** `role` is the role played. */
export type CheckedOutcome = Omit<RunOutcome, keyof RunReport | "value"> & RunReport & { role: string };

/** Every job that `take` gives comes back through exactly one of the other three. */
export interface Work<Job extends Playable> {
  /** Jobs for one slot to play in turn. None means that there will be no more. */
  take(): Promise<Job[]>;
  finished(job: Job, outcome: CheckedOutcome): void;
  failed(job: Job, error: string): void;
  unplayed?(jobs: Job[]): void;
  /** Set where later jobs may have other genomes, so that it is worth going on with an evaluator that fails only on some. */
  isSearch?: boolean;
  /** Whether a job may be played again, to see if runs leak into one another. */
  mayReplay?(job: Job): boolean;
  onLeak?(): Promise<unknown>;
  /** Set where the work decides for itself when an evaluator is broken. */
  judgesFailures?: boolean;
}

const SILENCE_HINT_MS = 30_000;
const SILENCE_HINT = `No answer in the first ${SILENCE_HINT_MS / 1000} s. If a run is shorter than that, check that the evaluator flushes each answer, on a line of its own, with the job_id that it was given.`;

/** Keeps the game's slots busy until the work or `ending` stops them, and leaves no process behind. */
export async function playInSlots<Job extends Playable>(
  game: Game,
  work: Work<Job>,
  ending: Ending,
  notice: (text: string) => void,
): Promise<Utilisation> {
  const clock = new BusyClock(game.slots);
  const watch = new FailureWatch(ending, work.isSearch ?? false);
  const leaks = new LeakWatch(notice, work.onLeak);
  let replays = 0;
  const tellOfFailure = failureNotices(notice);
  const warnOfDropped = droppedNumbersWarning(notice);
  let hint: NodeJS.Timeout | undefined;

  const finish = (job: Job, answer: Answer<CheckedOutcome>): void => {
    if ("outcome" in answer) {
      watch.finished(job);
      work.finished(job, answer.outcome);
      return;
    }
    tellOfFailure(job.job_id, answer.error);
    if (!work.judgesFailures) watch.failed(job, answer.error);
    work.failed(job, answer.error);
  };

  const keepBusy = async (): Promise<void> => {
    const processes = new Processes();
    ending.halted.addEventListener("abort", () => processes.close());
    const held = new HeldResult<CheckedOutcome>();

    /** Gives the jobs that it did not play. */
    const playLot = async <Played extends Playable>(
      lot: Played[],
      onEnd: (job: Played, answer: Answer<CheckedOutcome>) => void,
    ): Promise<Played[]> => {
      const open = new Map(lot.map((job) => [job.job_id, job]));
      const results = new Set<string>();
      const onAnswer = (jobId: string, given: Answer): void => {
        clearTimeout(hint);
        const job = open.get(jobId);
        if (job && open.delete(jobId)) {
          if ("outcome" in given) warnOfDropped(job.spec, given.outcome);
          const answer = checked(job, given);
          if ("outcome" in answer) results.add(jobId);
          held.take(jobId, answer, (last) => onEnd(job, last));
        } else if ("error" in given && results.has(jobId) && !held.replace(jobId, given)) {
          ending.fail(
            new EvaluatorFailed(`Job ${jobId} was answered again after its result was taken. ${given.error}`),
          );
        }
      };
      held.setIdle(false);
      for (let [first] = open.values(); first && !ending.windingDown.aborted; [first] = open.values()) {
        const [build, lane] = [first.build ?? game, laneOf(first)];
        const restarts = first.restart ?? build.restarts;
        await processes.makeWay(build, lane, restarts);
        if (ending.windingDown.aborted) break;
        const evaluator = processes.of(build, lane, notice);
        hint ??= setTimeout(() => notice(evaluator.explain(SILENCE_HINT)), SILENCE_HINT_MS).unref();
        const orders = [...open.values()]
          .filter((job) => (job.build ?? game) === build && laneOf(job) === lane)
          .slice(0, restarts ? 1 : build.lotSize)
          .map(orderOf)
          .map((order) => build.change?.(order) ?? order);
        clock.start(performance.now());
        await evaluator.play(orders, onAnswer, ending.windingDown).catch((error) => ending.fail(error));
        if (restarts) await processes.makeWay(build, lane, restarts);
        clock.end(performance.now());
      }
      held.setIdle(true);
      return [...open.values()];
    };

    const past: Replay[] = [];
    const replay: Replayer = async (jobs, isFresh) => {
      const lot = jobs.map((job) => ({ ...job, job_id: `again-${++replays}`, restart: isFresh }));
      let last: CheckedOutcome | undefined;
      await playLot(lot, (job, answer) => {
        if (job === lot.at(-1) && "outcome" in answer) last = answer.outcome;
      });
      held.close();
      return last;
    };

    for (let lot = await work.take(); lot.length > 0; lot = await work.take()) {
      await leaks.check(past, replay, game.lotSize === 1);
      if (leaks.isLeaking) game.restarts = true;
      const unplayed = await playLot(lot, (job, answer) => {
        if ("outcome" in answer && !game.restarts && work.mayReplay?.(job)) {
          remember(past, { job, outcome: answer.outcome });
          leaks.finished();
        }
        finish(job, answer);
      });
      if (unplayed.length > 0) work.unplayed?.(unplayed);
      for (let probe = watch.takeProbe(); probe; probe = watch.takeProbe())
        await playLot([probe], (job, answer) => watch.probed(job, "outcome" in answer));
    }
    held.setIdle(false);
    await processes.close();
    held.close();
  };

  setMaxListeners(0, ending.halted, ending.windingDown);
  ending.windingDown.addEventListener("abort", () => clock.markWorkLeft(performance.now()));
  await Promise.all(Array.from({ length: game.slots }, keepBusy));
  clearTimeout(hint);
  return clock.shares;
}

/** Plays these jobs once each, and gives the answers of those that were played. */
export async function playAll(
  game: Game,
  jobs: Playable[],
  ending: Ending,
  notice: (text: string) => void,
): Promise<Map<Playable, Answer<CheckedOutcome>>> {
  const [waiting, answers] = [[...jobs], new Map<Playable, Answer<CheckedOutcome>>()];
  const work: Work<Playable> = {
    take: async () => waiting.splice(0, game.lotSize),
    finished: (job, outcome) => answers.set(job, { outcome }),
    failed: (job, error) => answers.set(job, { error }),
  };
  await playInSlots(game, work, ending, notice);
  return answers;
}

/** An answer that the Worker would refuse fails here, where the cause can be shown. */
export function checked({ spec, cell }: Playable, answer: Answer): Answer<CheckedOutcome> {
  if ("error" in answer) return answer;
  const outcome = orFailure(() => {
    const { value, ...said } = { ...answer.outcome, ...admitReport(spec, answer.outcome, "value") };
    const { role } = splitCell(cellPlayed(spec, cell, said));
    if (!spec.roles.includes(role))
      throw invalid("role", `must be one of ${spec.roles.join(", ")} (got ${quote(role)})`);
    return { ...said, role };
  });
  return outcome instanceof ApiError ? { error: unusable(outcome.message) } : { outcome };
}
