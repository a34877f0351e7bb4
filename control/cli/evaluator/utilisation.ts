/** Shares from 0 to 1, or `null` when nothing ran. */
export interface Utilisation {
  /** From the first run's start until no more were to be started. */
  utilisation: number | null;
  /** Until the last run's end, so that the wait for it counts as idle. */
  utilisation_overall: number | null;
}

/** Adds up the time that slots spend with a run in hand. */
export class BusyClock {
  readonly #slots: number;
  #busySlots = 0;
  #busyMs = 0;
  #firstAt?: number;
  #lastAt = 0;
  #anyEnded = false;
  #steady?: number | null;

  constructor(slots: number) {
    this.#slots = slots;
  }

  get shares(): Utilisation {
    return { utilisation: this.#steady ?? this.#share, utilisation_overall: this.#share };
  }

  start(now: number): void {
    this.#firstAt ??= now;
    this.markWorkLeft(now);
    this.#busySlots++;
  }

  end(now: number): void {
    this.#advance(now);
    this.#anyEnded = true;
    this.#busySlots--;
  }

  /** Notes that there was still work to start. The time until the first run ends is too short to count. */
  markWorkLeft(now: number): void {
    this.#advance(now);
    if (this.#anyEnded) this.#steady = this.#share;
  }

  get #share(): number | null {
    const elapsed = this.#lastAt - (this.#firstAt ?? this.#lastAt);
    return elapsed > 0 ? this.#busyMs / (elapsed * this.#slots) : null;
  }

  #advance(now: number): void {
    this.#busyMs += this.#busySlots * (now - this.#lastAt);
    this.#lastAt = now;
  }
}
