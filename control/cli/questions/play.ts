/** Plays the runs of any question, on this machine or on the fleet. */
import { counted, durationText } from "../../model/wording.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { Outcome, Question, Trial } from "../../questions/question.ts";
import type { Game } from "../evaluator/game.ts";
import { alikeAtEnd } from "../evaluator/processes.ts";
import { type Playable, playInSlots, type Work } from "../evaluator/slots.ts";
import type { Ending } from "../terminal/ending.ts";
import { EvaluatorFailed } from "../terminal/exit.ts";
import type { ProgressView } from "../terminal/progress.ts";
import type { Fleet } from "./fleet.ts";
import { Pace } from "./pace.ts";

/** An error calls a build by its title, or else by its name, as the flag that gave its command. */
type Build = [name: string, game: Game, title?: string];
/** The builds that a question's trials name. */
export type Builds = [Build, ...Build[]];

export interface Table {
  spec: Spec;
  max_ticks?: number;
  /** Whether the fleet is to restart the game for each run. */
  restart?: boolean;
  builds: Builds;
  ending: Ending;
  view: ProgressView;
  pace?: Pace;
  fleet?: Fleet;
}

/** A build is broken if it fails so often, and once for each cell, before it finishes any run. */
const PATIENCE = 10;

export interface Job extends Playable {
  trial: Trial;
  /** Its place in the order of asking. */
  index: number;
  tries: number;
}

export interface Playing {
  outcomes: Outcome[];
  /** Whether the question still wanted runs at the end. */
  isCutShort: boolean;
}

/** Plays round after round, until the question is answered or `ending` stops it. */
export async function playQuestion(
  question: Question<unknown>,
  { spec, max_ticks, builds, ending, view, fleet, pace = new Pace() }: Table,
): Promise<Playing> {
  const games = new Map(builds.map(([name, game]) => [name, game]));
  const [[, game]] = builds;
  const titleOf = (build: string): string => builds.find(([name]) => name === build)?.[2] ?? `--${build}`;
  const lotSize = builds.length * Math.max(...builds.map(([, build]) => build.lotSize));

  const outcomes: Outcome[] = [];
  const count = { asked: 0, ended: 0, retried: 0 };
  /** The next job is the last. */
  let waiting: Job[] = [];
  let isAnswered = false;
  const idle: (() => void)[] = [];
  const wake = (): void => {
    for (const resolve of idle.splice(0)) resolve();
  };
  ending.windingDown.addEventListener("abort", wake);

  const askAgain = (): void => {
    waiting = question
      .ask(outcomes)
      .map((trial) => {
        const { arm, bot, seed, knobs, shares_process, restart, meeting } = trial;
        const index = count.asked++;
        const run = {
          job_id: `${arm}-${seed}-${index}`,
          genome: bot.genome,
          cell: bot.cell,
          seed,
          max_ticks,
          knobs,
          shares_process,
          restart,
          meeting,
          spec,
        };
        return { ...run, build: games.get(trial.build), trial, index, tries: 0 };
      })
      .reverse();
    isAnswered = waiting.length === 0;
    wake();
  };

  pace.reset();
  const end = ({ trial, index }: Job, result: Outcome["result"]): void => {
    outcomes[index] = { trial, result };
    const share = ++count.ended / question.plannedRuns;
    pace.step(share);
    const left = pace.leftMs === undefined ? "" : `, at most ${durationText(pace.leftMs)} left`;
    view.update(`${counted(count.ended, "run")}${left}`, share);
    if (count.ended === count.asked) askAgain();
  };

  /** The failures of each build that has yet to finish a run. */
  const unproven = new Map(builds.map(([name]): [string, string[]] => [name, []]));
  const { tries = 1 } = question;
  const patience = tries * Math.max(PATIENCE, spec.roles.length * spec.skills.length);
  const work: Work<Job> = {
    async take() {
      while (!ending.windingDown.aborted && !isAnswered) {
        const even = Math.ceil(waiting.length / game.slots);
        // Half of an even share at most, so that the slots still end the round together.
        const alike = fleet ? 0 : alikeAtEnd(waiting, Math.ceil(even / 2));
        const size = Math.min(Math.max(lotSize, alike), even);
        const lot = waiting.splice(waiting.length - size).reverse();
        if (lot.length > 0) return lot;
        await new Promise<void>((resolve) => idle.push(resolve));
      }
      return [];
    },
    finished(job, { survival_s, role, capped = false, gold, measures, metrics }) {
      unproven.delete(job.trial.build);
      end(job, { value: survival_s, role, capped, gold, measures, metrics });
    },
    failed(job, error) {
      const { build } = job.trial;
      if ((unproven.get(build)?.push(error) ?? 0) >= patience)
        ending.fail(brokenBuild(titleOf(build), error));
      if (++job.tries >= tries || count.asked + count.retried >= question.mostRuns)
        return end(job, { error });
      count.retried++;
      waiting.push(job);
      wake();
    },
    judgesFailures: true,
  };
  askAgain();
  await (fleet ? fleet.playAll(work, ending) : playInSlots(game, work, ending, view.notice));
  for (const [build, [error]] of unproven)
    if (error && isAnswered) ending.fail(brokenBuild(titleOf(build), error));
  return { outcomes: outcomes.flat(), isCutShort: !isAnswered };
}

export function brokenBuild(title: string, error?: string): Error {
  return new EvaluatorFailed(
    `${title} finished no run, so there is no verdict. If it works by itself, check that these bots are this game's. ${error}`,
  );
}
