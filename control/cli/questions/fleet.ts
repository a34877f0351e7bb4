/** Has the fleet play a question's runs, in place of this machine's evaluators. */
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cellOf } from "../../model/cell.ts";
import { learnerCommand, type Place } from "../../model/command-line.ts";
import { type Cover, isCovered } from "../../model/exclusion.ts";
import { counted, listed, MOST_NAMED } from "../../model/wording.ts";
import type { Order } from "../../protocol/evaluator.ts";
import { LIMITS } from "../../protocol/limits.ts";
import {
  type Learner,
  type ReportRequest,
  type Trial,
  type TrialOutcome,
  type TrialsAnswer,
  trialPrefix,
} from "../../protocol/questions.ts";
import { said } from "../../questions/sheet.ts";
import type { Game } from "../evaluator/game.ts";
import { checked, orderOf, type Work } from "../evaluator/slots.ts";
import { Ending } from "../terminal/ending.ts";
import { FleetCalls } from "./fleet-calls.ts";
import { Pace } from "./pace.ts";
import { brokenBuild, type Job, type Table } from "./play.ts";
import type { StoredQuestion } from "./stored.ts";

/** An idle learner asks every two seconds. */
const LEARNER_WAIT_MS = 4000;
/** How many runs of relearning are out at once. More would all be planned from the same few results. */
const RELEARNING_SLOTS = 32;

type Player = ReportRequest["players"][number];

export class Fleet {
  readonly stored: StoredQuestion;
  readonly #place: Place;
  readonly #builds = new Map<Game | undefined, string>();
  readonly #calls: FleetCalls;
  readonly #pace = new Pace();
  #table?: Table;
  #progress = { text: "0 runs", share: 0 };
  #learners: Learner[] = [];
  /** For each build that has no learner, when to say so. */
  readonly #lacking = new Map<string, number>();
  #attempt?: Ending;
  #relearnings = 0;
  #exclusions: Cover[] = [];
  /** Whose runs this attempt rests on, and the kinds of machine that played each seed. */
  readonly #players = new Map<string, Player>();
  readonly #kinds = new Map<number, Set<string>>();

  constructor(stored: StoredQuestion, place: Place) {
    this.stored = stored;
    this.#place = place;
    this.#calls = new FleetCalls(stored, {
      progress: () => ({ share: Math.min(1, this.#progress.share), left_ms: this.#pace.leftMs }),
      onAnswer: (answer) => {
        this.#exclusions = answer.exclusions;
        if (this.#isAnyExcluded([...this.#players.values()])) this.#attempt?.windDown();
        if (answer.status === "running") this.#meet(answer);
      },
      notice: (text) => this.#table?.view.notice(text),
    });
  }

  get builds(): string[] {
    return [...new Set(this.#builds.values())];
  }

  /** A build of the game. Only relearning uses its evaluators, which hand each run to the fleet. */
  game(build: string): Game {
    const game: Game = {
      slots: RELEARNING_SLOTS,
      lotSize: 1,
      // Its runs share no process here, so there is no leak to look for.
      restarts: true,
      checkSpec() {},
      newEvaluator: () => ({
        explain: () => "No learner has finished a run yet.",
        play: (orders, onAnswer, windingDown) =>
          untilAborted(windingDown, async () => {
            for (const order of orders) {
              const trial = this.#trialOf(build, { ...order, job_id: crypto.randomUUID() }, 0);
              const outcome = await this.#calls.outcomeOf(trial);
              if (windingDown.aborted) return;
              this.#credit(outcome);
              onAnswer(order.job_id, outcome.answer);
            }
          }),
        close: async () => {},
      }),
    };
    this.#builds.set(game, build);
    return game;
  }

  /**
   * Keeps in touch with the Worker while `work` goes on. Later runs are chosen by earlier ones, so once a worker is excluded, the work
   * starts again from the runs that still count.
   */
  async attend<Value>(table: Table, work: (table: Table) => Promise<Value>): Promise<Value> {
    this.#table = table;
    const update = (text: string, share = 0): void => {
      this.#progress = { text, share };
    };
    const calling = this.#calls.keepCalling().catch((error) => table.ending.fail(error));
    try {
      for (;;) {
        const ending = new Ending(table.ending);
        [this.#attempt, this.#relearnings] = [ending, 0];
        for (const each of [this.#players, this.#kinds, this.#calls]) each.clear();
        const working = work({
          ...table,
          ending,
          fleet: this,
          pace: this.#pace,
          view: { ...table.view, update },
        });
        await working.catch(() => {});
        if (table.ending.error) throw table.ending.error;
        if (ending.error || table.ending.signal || !ending.windingDown.aborted) return await working;
        table.view.notice("A worker has been excluded, so others play its runs again.");
      }
    } finally {
      await this.#calls.leave(calling);
    }
  }

  /** A search does not go the same way twice, so a resumed question takes each that had ended from the Worker. */
  async keepRelearning<Value>(learn: () => Promise<Value>, { windingDown }: Ending): Promise<Value> {
    const { learned, players } = await this.stored.keep(
      `relearning ${++this.#relearnings}`,
      async () => ({ learned: await learn(), players: [...this.#players.values()] }),
      (kept) => !windingDown.aborted && !this.#isAnyExcluded(kept.players),
    );
    for (const player of players) this.#credit(player);
    return learned;
  }

  /** Whose runs the report rests on, for the Worker and in sentences. */
  credits(): { players: Player[]; facts: string[] } {
    const players = [...this.#players.values()];
    const mixed = [...this.#kinds.values()].filter(({ size }) => size > 1).length;
    const facts = said(
      `It was played by ${counted(new Set(players.map(({ worker }) => worker)).size, "worker")} of the fleet.`,
      mixed > 0 &&
        `The runs on ${mixed.toLocaleString("en")} of its ${counted(this.#kinds.size, "seed")} were split between kinds of machine, so a difference between those counts as one between the runs.`,
    );
    return { players: players.slice(0, LIMITS.workers), facts: [facts.join(" ")] };
  }

  async playAll(work: Work<Job>, ending: Ending): Promise<void> {
    for (let lot = await work.take(); lot.length > 0; lot = await work.take()) {
      for (const job of lot) {
        const order = { ...orderOf(job), job_id: `${job.job_id}-${job.tries}` };
        const build = this.#builds.get(job.build) ?? "";
        const trial = {
          ...this.#trialOf(build, order, job.index, job.restart),
          shares_process: job.shares_process,
        };
        if (this.#calls.hasEnded(trial)) this.#pace.reset();
        const hear = (outcome: TrialOutcome): void => {
          if (ending.windingDown.aborted) return;
          this.#credit(outcome);
          if (outcome.finder)
            this.#kinds.set(job.seed, (this.#kinds.get(job.seed) ?? new Set()).add(outcome.finder));
          const answer = checked(job, outcome.answer);
          if ("error" in answer) work.failed(job, answer.error);
          else work.finished(job, answer.outcome);
        };
        this.#calls
          .outcomeOf(trial)
          .then(hear)
          .catch((error) => ending.fail(error));
      }
    }
  }

  #credit({ worker, key_id }: Player): void {
    this.#players.set(`${key_id} ${worker}`, { worker, key_id });
  }

  #isAnyExcluded(players: Player[]): boolean {
    return players.some((player) => isCovered(this.#exclusions, player));
  }

  #trialOf(build: string, order: Order, place: number, restart = this.#table?.restart): Trial {
    const { role, skill, ...rest } = order;
    const hash = createHash("sha256").update(JSON.stringify(order)).digest("hex").slice(0, 16);
    const job_id = `${trialPrefix(this.stored.id, this.builds.indexOf(build))}${String(place).padStart(7, "0")}-${hash}`;
    return { ...rest, job_id, cell: cellOf(role, skill), restart };
  }

  #meet({ learners, errors }: TrialsAnswer): void {
    const [table, now] = [this.#table, performance.now()];
    if (learners.length !== this.#learners.length) this.#pace.reset();
    this.#learners = learners;
    const names = listed([...new Set(learners.map(({ worker }) => worker))], MOST_NAMED);
    table?.view.update(
      `${this.#progress.text}; ${counted(learners.length, "learner")}${names && `: ${names}`}`,
      this.#progress.share,
    );
    for (const [place, build] of this.builds.entries()) {
      const dueAt = this.#lacking.get(build) ?? now + LEARNER_WAIT_MS;
      this.#lacking.set(build, dueAt <= now ? Infinity : dueAt);
      if (learners.some((learner) => learner.build === build)) this.#lacking.delete(build);
      else if (dueAt > now) continue;
      else if (
        Object.hasOwn(errors, build) &&
        !this.#calls.hasFinishedOne(trialPrefix(this.stored.id, place))
      )
        throw brokenBuild(`Build ${build}`, errors[build]);
      else
        table?.view.notice(
          `No learner with build ${build} is asking for runs, so the question waits. To start one: ${learnerCommand(this.#place, build)}`,
        );
    }
  }
}

async function untilAborted(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work(), once(signal, "abort", { signal: done.signal })]).finally(() => done.abort());
}
