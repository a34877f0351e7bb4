import { signal } from "@preact/signals";
import type { CardId } from "../../arena/cards.ts";
import { step } from "../../arena/game.ts";
import { takeCard } from "../../arena/loot.ts";
import { ArenaRun, type RunOrder, type RunOutcome } from "../../arena/run.ts";
import { TICKS_PER_SECOND } from "../../arena/state.ts";
import { Keyboard } from "./keyboard.ts";

/** A frame plays for no longer than this, whatever the speed, so that the page stays responsive. */
const FRAME_BUDGET_MS = 8;
/** A tab that was hidden goes on from where it was. */
const LONGEST_FRAME_MS = 100;

interface Options {
  /** Times real time. 0 pauses, and a person always plays at 1. */
  speed(): number;
  onTakeOver(): void;
  stop: AbortSignal;
}

/** One run, played in the page's own time. */
export class Playing {
  readonly run: ArenaRun;
  /** Changes with every frame in which the game did. */
  readonly frame = signal(0);
  readonly isTakenOver = signal(false);
  /** Once the run is over. If it is stopped before, never. */
  readonly ended: Promise<RunOutcome>;
  readonly #keyboard: Keyboard;

  constructor(order: RunOrder, { speed, onTakeOver, stop }: Options) {
    this.run = new ArenaRun(order);
    const over = new AbortController();
    const takeOver = (): void => {
      this.isTakenOver.value = true;
      onTakeOver();
    };
    const listening = AbortSignal.any([stop, over.signal]);
    this.#keyboard = new Keyboard(listening, takeOver, (index) => this.choose(this.run.game.offer[index]));

    this.ended = new Promise((resolve) => {
      let [last, owed] = [performance.now(), 0];
      const onFrame = (now: number): void => {
        if (stop.aborted) return;
        const pace = this.isTakenOver.value ? Math.min(1, speed()) : speed();
        owed += (Math.max(0, Math.min(now - last, LONGEST_FRAME_MS)) / 1000) * TICKS_PER_SECOND * pace;
        this.#play(Math.floor(owed));
        [last, owed] = [now, owed % 1];
        if (!this.run.isOver) return void requestAnimationFrame(onFrame);
        over.abort();
        resolve(this.run.outcome);
      };
      requestAnimationFrame(onFrame);
    });
  }

  /** A person's pick from the cards on offer. The game waits for it. */
  choose(card: CardId | undefined): void {
    if (!card) return;
    takeCard(this.run.game, card);
    this.frame.value++;
  }

  #play(ticks: number): void {
    const { run } = this;
    const [began, until] = [run.game.tick, performance.now() + FRAME_BUDGET_MS];
    while (
      run.game.tick < began + ticks &&
      !run.isOver &&
      run.game.offer.length === 0 &&
      performance.now() < until
    ) {
      if (this.isTakenOver.value) step(run.game, this.#keyboard.controls(run.game));
      else run.advance();
    }
    if (run.game.tick > began) this.frame.value++;
  }
}
