import type { PostedResult } from "./assignment.ts";
import type { Store } from "./store.ts";

export interface Waiting {
  key: string;
  runId: string;
  /** Missing when what was stored is damaged. */
  result?: PostedResult;
}

export interface QueueListeners {
  /** A trouble that loses nothing. */
  onError(error: Error): void;
  /** Another process on the same store has dealt with this result. */
  onTakenOver?(runId: string): void;
}

/**
 * Results in a store, oldest first, as `ARCHIVE.queue.ORDER.RUN_ID` → `{"format": 1, "result": …}`. Only the keys
 * are held in memory, and any result that the store refused.
 */
export class ResultQueue {
  /** Resolves once the results of earlier processes are listed. */
  readonly opened: Promise<unknown>;
  readonly #store: Store;
  readonly #prefix: string;
  readonly #listeners: QueueListeners;
  readonly #unsaved = new Map<string, string>();
  #keys = new Set<string>();
  #lastOrder = 0;

  constructor(store: Store, archive: string, listeners: QueueListeners) {
    this.#store = store;
    this.#prefix = `${archive}.queue.`;
    this.#listeners = listeners;
    this.opened = store.keys().then((keys) => {
      this.#keys = new Set([...keys.filter((key) => key.startsWith(this.#prefix)).sort(), ...this.#keys]);
      for (const key of this.#keys) {
        this.#lastOrder = Math.max(this.#lastOrder, Number.parseInt(key.slice(this.#prefix.length), 10) || 0);
      }
    }, this.#reporting("Waiting results cannot be listed"));
  }

  get size(): number {
    return this.#keys.size;
  }

  /** How many of them the store refused, and so would not outlive this process. */
  get unsaved(): number {
    return this.#unsaved.size;
  }

  /** Resolves once the result is stored. */
  async add(runId: string, result: PostedResult): Promise<void> {
    // Microseconds, which keep their order within one millisecond and when the clock is set back.
    this.#lastOrder = Math.max(this.#lastOrder + 1, Date.now() * 1000);
    const key = `${this.#prefix}${String(this.#lastOrder).padStart(17, "0")}.${runId}`;
    const text = JSON.stringify({ format: 1, result });
    await this.#store.set(key, text).catch((cause: Error) => {
      this.#unsaved.set(key, text);
      this.#reporting("A result waits in memory only")(cause);
    });
    this.#keys.add(key);
  }

  /** Up to `count`. One that cannot be read now stays in the store for the next process, and holds back no other. */
  async oldest(count: number): Promise<Waiting[]> {
    const entries: Waiting[] = [];
    for (const key of this.#keys) {
      if (entries.length >= count) break;
      const text =
        this.#unsaved.get(key) ??
        (await this.#store.get(key).catch(this.#reporting("A waiting result cannot be read")));
      const runId = key.slice(key.indexOf(".", this.#prefix.length) + 1);
      if (typeof text === "string") entries.push({ key, runId, result: parseEntry(text) });
      else this.#keys.delete(key);
      if (text === undefined) this.#listeners.onTakenOver?.(runId);
    }
    return entries;
  }

  /** Takes over a result that waits for the archive which this one was restored from. */
  async adopt(other: ResultQueue, entry: Waiting): Promise<void> {
    // A restored archive gives the ids of jobs that were leased after the backup to other jobs.
    if (entry.result) await this.add(entry.runId, { ...entry.result, job_id: undefined });
    if (this.unsaved === 0) await other.remove(entry);
  }

  moveToBack({ key }: Waiting): void {
    this.#keys.delete(key);
    this.#keys.add(key);
  }

  async remove({ key }: Waiting): Promise<void> {
    this.#keys.delete(key);
    if (!this.#unsaved.delete(key)) await this.#store.delete(key).catch(this.#listeners.onError);
  }

  #reporting(what: string): (cause: Error) => null {
    return (cause) => {
      this.#listeners.onError(new Error(`${what}: ${cause.message}`, { cause }));
      return null;
    };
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
