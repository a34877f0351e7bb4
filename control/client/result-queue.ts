import type { PostedResult } from "./assignment.ts";
import type { Store } from "./store.ts";

export interface Waiting {
  key: string;
  runId: string;
  /** Missing when what was stored is damaged. */
  result?: PostedResult;
}

/**
 * Results in a store, oldest first, as `ARCHIVE.queue.ORDER.RUN_ID` → `{"format": 1, "result": …}`. Only the keys
 * are held in memory, and any result that the store refused.
 */
export class ResultQueue {
  /** Resolves once the results of earlier processes are listed. */
  readonly opened: Promise<void>;
  readonly #store: Store;
  readonly #prefix: string;
  readonly #onError: (error: Error) => void;
  readonly #unsaved = new Map<string, string>();
  #keys = new Set<string>();
  #lastOrder = 0;

  constructor(store: Store, archive: string, onError: (error: Error) => void) {
    this.#store = store;
    this.#prefix = `${archive}.queue.`;
    this.#onError = onError;
    this.opened = store.keys().then((keys) => {
      this.#keys = new Set([...keys.filter((key) => key.startsWith(this.#prefix)).sort(), ...this.#keys]);
      for (const key of this.#keys) {
        this.#lastOrder = Math.max(this.#lastOrder, Number.parseInt(key.slice(this.#prefix.length), 10) || 0);
      }
    }, onError);
  }

  get size(): number {
    return this.#keys.size;
  }

  async add(runId: string, result: PostedResult): Promise<void> {
    // Microseconds, which keep their order within one millisecond and when the clock is set back.
    this.#lastOrder = Math.max(this.#lastOrder + 1, Date.now() * 1000);
    const key = `${this.#prefix}${String(this.#lastOrder).padStart(17, "0")}.${runId}`;
    const text = JSON.stringify({ format: 1, result });
    await this.#store.set(key, text).catch((cause: Error) => {
      this.#unsaved.set(key, text);
      this.#onError(new Error(`A result waits in memory only: ${cause.message}`, { cause }));
    });
    this.#keys.add(key);
  }

  /** Up to `count`. One that another process on the same store has dealt with is forgotten. */
  async oldest(count: number): Promise<Waiting[]> {
    const entries: Waiting[] = [];
    for (const key of this.#keys) {
      if (entries.length >= count) break;
      const text = this.#unsaved.get(key) ?? (await this.#store.get(key).catch(this.#setAside));
      const runId = key.slice(key.indexOf(".", this.#prefix.length) + 1);
      if (text === undefined) this.#keys.delete(key);
      else entries.push({ key, runId, result: parseEntry(text) });
    }
    return entries;
  }

  /** What cannot be read now stays in the store for the next process, and does not hold back the rest. */
  readonly #setAside = (cause: Error): undefined => {
    this.#onError(new Error(`A waiting result cannot be read: ${cause.message}`, { cause }));
  };

  moveToBack({ key }: Waiting): void {
    this.#keys.delete(key);
    this.#keys.add(key);
  }

  async remove({ key }: Waiting): Promise<void> {
    this.#keys.delete(key);
    if (!this.#unsaved.delete(key)) await this.#store.delete(key).catch(this.#onError);
  }
}

/** The Worker checks the result itself. */
function parseEntry(text: string): PostedResult | undefined {
  try {
    return JSON.parse(text).result;
  } catch {
    return undefined;
  }
}
