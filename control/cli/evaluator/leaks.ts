/**
 * Notices a game in which one run leaks into the next, so that a seed's result depends on what its process has played before.
 *
 * Now and then a slot plays one of its earlier jobs again. A different result may also mean that the seed does not control the game.
 * So it is called a leak only if the job keeps going wrong after other runs, while every fresh process gives one and the same result.
 */
import { amount, counted } from "../../model/wording.ts";
import { areAlike } from "../../questions/comparison.ts";
import type { CheckedOutcome, Playable } from "./slots.ts";

/** In runs. The gap starts short, since every run before a leak is found may be wrong. */
const GAP = { first: 10, growth: 3, most: 300 };
/** With these, a game whose results differ by chance alone is taken for a leaking one at most one night in twenty. */
const PROOF = { tries: 8, wrong: 3, freshForEach: 4 };

export interface Replay {
  job: Playable;
  outcome: CheckedOutcome;
}

/** Plays jobs in turn in the slot's own process, or one in a fresh process. It gives the last one's outcome, unless that failed. */
export type Replayer = (jobs: Playable[], isFresh: boolean) => Promise<CheckedOutcome | undefined>;

/** The user's word goes before what the archive remembers. */
export function restartsFor(
  asked: boolean | undefined,
  { restart }: { restart?: boolean },
  notice: (text: string) => void,
): boolean | undefined {
  if (asked === undefined && restart)
    notice(
      "The game is restarted for each run, since a learner has said that one leaks into the next. When that is mended, learn once with --no-restart.",
    );
  return asked ?? restart;
}

/** A slot keeps its first run, which nothing can have leaked into, and its latest few. */
export function remember(past: Replay[], run: Replay): void {
  if (past.push(run) > PROOF.tries + 1) past.splice(1, 1);
}

export function agree(a: CheckedOutcome, b: CheckedOutcome): boolean {
  const played = (run: CheckedOutcome) => ({ ...run, value: run.survival_s, capped: run.capped ?? false });
  return areAlike(played(a), played(b));
}

export class LeakWatch {
  isLeaking = false;
  readonly #onSure?: () => Promise<unknown>;
  readonly #notice: (text: string) => void;
  #runs = 0;
  #dueAt = GAP.first;
  #gap = GAP.first;
  #checks = 0;

  constructor(notice: (text: string) => void, onSure?: () => Promise<unknown>) {
    this.#onSure = onSure;
    this.#notice = notice;
  }

  finished(): void {
    this.#runs++;
  }

  /** It plays nothing unless a check is due, and only one slot checks at a time. A slot that reads files keeps no process between lots. */
  async check(past: Replay[], play: Replayer, keepsProcess: boolean): Promise<void> {
    // One job may not feel a leak that others do, so every other check takes a later one.
    const chosen = past[this.#checks % 2];
    if (this.#runs < this.#dueAt || !chosen || past.length < 2) return;
    this.#dueAt = Infinity;
    this.#checks++;
    const others = past.flatMap((run) => (run === chosen ? [] : run.job));
    const again = await play([...(keepsProcess ? [] : others.slice(0, 1)), chosen.job], false);
    const isSteady = !again || agree(again, chosen.outcome);
    const found = isSteady ? undefined : await investigate(chosen.job, others, play);
    if (found === "unseeded") return;
    if (!found) {
      this.#gap = isSteady ? Math.min(GAP.most, GAP.growth * this.#gap) : GAP.first;
      this.#dueAt = this.#runs + this.#gap;
      return;
    }
    this.isLeaking = true;
    this.#notice(
      `warning: One run leaks into the next: seed ${chosen.job.seed} ${found.seen}. From now on the game is restarted for each run, which takes ${seconds(found.fresh)} in place of ${seconds(found.used)}. The ${counted(this.#runs, "run")} so far may be wrong, and a new epoch leaves them behind.`,
    );
    if (!this.#onSure) return;
    // A false alarm that the archive remembers would slow every learner for good, so that takes the whole proof twice.
    if (typeof (await investigate(chosen.job, others, play)) === "object") await this.#onSure();
    else
      this.#notice("The leak was not shown again, so the archive is not told. Give --restart to questions.");
  }
}

/** What differed, and the seconds that a run takes in a fresh process and in a used one. */
type Leak = { seen: string; fresh: number; used: number };

/** It shows a leak, or that the seed does not control the game, or nothing. */
async function investigate(
  job: Playable,
  others: Playable[],
  play: Replayer,
): Promise<Leak | "unseeded" | undefined> {
  const spent = { fresh: 0, used: 0 };
  const timed = async (jobs: Playable[], isFresh: boolean): Promise<CheckedOutcome | undefined> => {
    const began = performance.now();
    const outcome = await play(jobs, isFresh);
    spent[isFresh ? "fresh" : "used"] = (performance.now() - began) / 1000 / jobs.length;
    return outcome;
  };
  const truth = await timed([job], true);
  for (let tried = 0, wrong = 0; truth && tried < PROOF.tries; tried++) {
    const used = await timed([others[tried % others.length] ?? job, job], false);
    if (!used || agree(used, truth)) continue;
    for (let count = 0; count < PROOF.freshForEach; count++) {
      const fresh = await timed([job], true);
      if (!fresh || !agree(fresh, truth)) return fresh && "unseeded";
    }
    if (++wrong < PROOF.wrong) continue;
    const seen =
      used.survival_s === truth.survival_s
        ? "measured one thing in a fresh process, and another after other runs"
        : `gave ${amount(truth.survival_s)} in a fresh process, and ${amount(used.survival_s)} after other runs`;
    return { seen, ...spent };
  }
  return undefined;
}

function seconds(time: number): string {
  return `${Number(time.toPrecision(2))} s`;
}
