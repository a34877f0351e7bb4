import { constants } from "node:os";
import { isUnderNohup } from "../system/nohup.ts";

/** How long running runs may take to finish after a signal. */
const SIGNAL_GRACE_MS = 5000;
/** npm passes Ctrl-C on to a program that has had it from the terminal already. */
const ECHO_MS = 300;

/** How long work ends, in two stages: `windingDown` starts no more runs, and `halted` stops the running ones. */
export class Ending {
  readonly #windDown = new AbortController();
  readonly #halt = new AbortController();
  readonly windingDown: AbortSignal;
  readonly halted: AbortSignal;
  /** The first failure. */
  error?: Error;
  signal?: NodeJS.Signals;

  /** A part of some work ends when the `whole` does, but may fail without ending it. */
  constructor(whole?: Ending) {
    this.windingDown = whole
      ? AbortSignal.any([this.#windDown.signal, whole.windingDown])
      : this.#windDown.signal;
    this.halted = whole ? AbortSignal.any([this.#halt.signal, whole.halted]) : this.#halt.signal;
  }

  windDown(): void {
    this.#windDown.abort();
  }

  fail(error: Error): void {
    this.error ??= error;
    this.#haltAfterGrace();
  }

  /** The first signal leaves running runs a moment to finish, and the second does not. */
  onSignals(notice: (text: string) => void): this {
    const outlivesTerminal = isUnderNohup();
    let firstAt = 0;
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(signal, () => {
        if (signal === "SIGHUP" && outlivesTerminal) return;
        if (this.signal) return Date.now() - firstAt > ECHO_MS && this.#halt.abort();
        firstAt = Date.now();
        this.signal = signal;
        process.exitCode = 128 + constants.signals[signal];
        notice(
          `Stopping. Running runs get ${SIGNAL_GRACE_MS / 1000} s to finish; Ctrl-C again ends them now.`,
        );
        return this.#haltAfterGrace();
      });
    }
    return this;
  }

  #haltAfterGrace(): void {
    this.windDown();
    setTimeout(() => this.#halt.abort(), SIGNAL_GRACE_MS).unref();
  }
}
