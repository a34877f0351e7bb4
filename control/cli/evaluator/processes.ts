/**
 * Which of a slot's processes plays a job.
 *
 * A job holds only the knobs that differ from their default, and a game may well keep one from an earlier run. So a process plays
 * only jobs whose knobs are alike. A slot keeps two of each build: one for jobs without knobs, and one that is restarted whenever
 * other knobs are wanted.
 */
import type { Game } from "./game.ts";
import type { Evaluator } from "./protocol.ts";
import type { Playable } from "./slots.ts";

/** Jobs of one build and lane may share a process. Plain jobs have the empty lane. */
export function laneOf({ restart, knobs = {}, shares_process }: Playable): string {
  if (restart) return "fresh";
  if (Object.keys(knobs).length === 0) return "";
  return shares_process ? "shared" : JSON.stringify(knobs);
}

/** How many of the last jobs, up to `most`, need the same process with knobs. Each slot that takes some of them must start it. */
export function alikeAtEnd(jobs: Playable[], most: number): number {
  const last = jobs.at(-1);
  if (!last || last.shares_process || laneOf(last) === "") return 0;
  const tail = jobs.slice(-most);
  return tail.length - 1 - tail.findLastIndex((job) => laneOf(job) !== laneOf(last));
}

interface Process {
  build: Game;
  lane: string;
  evaluator: Evaluator;
}

export class Processes {
  readonly #open = new Set<Process>();

  of(build: Game, lane: string, notice: (text: string) => void): Evaluator {
    const found = [...this.#open].find((each) => each.build === build && each.lane === lane);
    const process = found ?? { build, lane, evaluator: build.newEvaluator(notice) };
    this.#open.add(process);
    return process.evaluator;
  }

  /** Ends those that stand in the way of this lane's next job. */
  makeWay(build: Game, lane: string, restarts = false): Promise<void> {
    const isInTheWay = (other: string): boolean => (other === lane ? restarts : lane !== "" && other !== "");
    return this.close((each) => each.build === build && isInTheWay(each.lane));
  }

  async close(which: (process: Process) => boolean = () => true): Promise<void> {
    const closing = [...this.#open].filter(which);
    await Promise.all(closing.map(({ evaluator }) => evaluator.close()));
    for (const process of closing) this.#open.delete(process);
  }
}
