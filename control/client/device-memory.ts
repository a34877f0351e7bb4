import { tolerant } from "../protocol/tolerant.ts";
import { ArchiveView } from "./archive-view.ts";
import { uniqueId } from "./assignment.ts";
import type { Store } from "./store.ts";

/**
 * What a device remembers between starts, as `ARCHIVE.device` → `{"format": 1, "worker": …, "archive": …}`: its name,
 * and the archive as it last saw it. A damaged record only costs the cache.
 */
export class DeviceMemory {
  /** Resolves once the record has been read. */
  readonly opened: Promise<void>;
  worker = `device-${uniqueId().slice(0, 12)}`;
  archive?: ArchiveView;
  readonly #store: Store;
  readonly #key: string;
  readonly #onError: (error: Error) => void;

  constructor(store: Store, archive: string, onError: (error: Error) => void) {
    this.#store = store;
    this.#key = `${archive}.device`;
    this.#onError = onError;
    this.opened = this.#load().catch((cause) => {
      onError(new Error("The cached archive cannot be read, and will be fetched again.", { cause }));
    });
  }

  async remember(view: ArchiveView): Promise<ArchiveView> {
    const { epoch, spec, max_ticks, started_ms, elites, candidates, pinned } = view;
    const archive = { epoch, spec, max_ticks, started_ms, elites, candidates, pinned };
    this.archive = archive;
    const record = JSON.stringify({ format: 1, worker: this.worker, archive });
    await this.#store.set(this.#key, record).catch(this.#onError);
    return archive;
  }

  async #load(): Promise<void> {
    const text = await this.#store.get(this.#key);
    if (text === undefined) return;
    const { worker, archive } = JSON.parse(text);
    if (typeof worker === "string") this.worker = worker;
    this.archive = tolerant(ArchiveView).parse(archive);
  }
}
