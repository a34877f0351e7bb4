/** Fewer runs tell too little of the time left. */
const LEAST_RUNS = 10;

/** How long some work has left, at its pace since `reset`. */
export class Pace {
  leftMs?: number;
  #from?: { ms: number; share: number; steps: number };

  reset(): void {
    this.#from = this.leftMs = undefined;
  }

  /** Call it after each run. */
  step(share: number): void {
    const now = performance.now();
    this.#from ??= { ms: now, share, steps: 0 };
    const from = this.#from;
    if (++from.steps > LEAST_RUNS && share > from.share)
      this.leftMs = Math.max(0, ((now - from.ms) * (1 - share)) / (share - from.share));
  }
}
