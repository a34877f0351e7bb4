import { seededRandom } from "../model/math/random.ts";
import { droppedNumbersWarning } from "../model/report.ts";
import { SOAK_FINDER } from "../model/spec.ts";
import { ONLY_LEASED } from "../model/versus.ts";
import { ApiError } from "../protocol/errors.ts";
import type { RunOutcome } from "../protocol/evaluator.ts";
import { ClaimAnswer, HeartbeatAnswer, ReleaseAnswer } from "../protocol/jobs.ts";
import type { ProgressAnswer } from "../protocol/progress.ts";
import { classicPick } from "../search/classic/classic-picker.ts";
import { Api } from "./api.ts";
import { type ArchiveView, readArchive, readProgress } from "./archive-view.ts";
import { type Assignment, assignPick, type Origin, resultOf, uniqueId } from "./assignment.ts";
import { inBackground } from "./backoff.ts";
import { DeviceMemory } from "./device-memory.ts";
import type { ClientOptions, Platform } from "./options.ts";
import { type Delivery, Outbox } from "./outbox.ts";
import { ResultQueue } from "./result-queue.ts";
import { Run, type Verdict } from "./run.ts";

const LEASE_S = 600;
const HEARTBEAT_MS = (LEASE_S * 1000) / 3;

type Options = ClientOptions & Required<Pick<ClientOptions, "onVerdict" | "onError">>;

/** The part of a client that touches the network and the store. A client that is switched off has none. */
export class Device {
  readonly outbox: Outbox;
  readonly memory: DeviceMemory;
  /** The learning runs that have not ended, each with the function that stops its heartbeat. */
  readonly running = new Map<Run, (() => void) | undefined>();
  readonly #options: Options;
  readonly #platform: Platform;
  readonly #api: Api;
  readonly #random = seededRandom(uniqueId());
  /** The runs whose `finish` is waiting to hear. */
  readonly #listeners = new Map<string, (delivery: Delivery) => void>();
  readonly #warnOfDropped = droppedNumbersWarning((text) => this.#options.onError(new Error(text)));
  #agreedEpoch?: number;
  #adoption?: Promise<void>;

  constructor(options: Options, platform: Platform) {
    const { url = "", key = "", archive, timeoutMs = 10_000, queueLimit = 50, onError, onVerdict } = options;
    this.#options = options;
    this.#platform = platform;
    this.#api = new Api(url, key, archive, timeoutMs);
    const store = options.store ?? platform.storeFor(this.#api.url);
    this.memory = new DeviceMemory(store, this.#api.archive, onError);
    this.outbox = new Outbox({
      api: this.#api,
      store,
      limit: queueLimit,
      longestBackoffMs: 60_000,
      onError,
      onDelivery: (delivery) => {
        this.#listeners.get(delivery.runId)?.(delivery);
        onVerdict(delivery);
      },
    });
    this.outbox.flushIn(0);
  }

  /** The live archive, else the cached one. */
  async archive(): Promise<ArchiveView | undefined> {
    await this.#refresh().catch(this.#options.onError);
    return this.memory.archive;
  }

  /** Nothing when the Worker cannot say. */
  progress(): Promise<ProgressAnswer | undefined> {
    return readProgress(this.#api).catch((error: Error) => void this.#options.onError(error));
  }

  /** A leased run, else a local pick, else why there can be no learning run. */
  async startRun(): Promise<Run | string> {
    await this.memory.opened;
    // Waiting results go first, or their jobs might be leased again. One timeout is enough to wait for.
    const stopped = await this.outbox.flush();
    try {
      const isOffline = stopped instanceof ApiError && stopped.code === "unavailable";
      const leased = isOffline ? undefined : await this.#claim();
      if (leased) return this.#open("server", leased);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#options.onError(error);
      if (error.code === "stale_build" || error.code === "conflict") return error.message;
    }
    const view = this.memory.archive;
    if (!view) return "This device has never seen the archive, so it knows no epoch to post to.";
    if (view.spec.versus) return ONLY_LEASED;
    const { maxTicks = view.max_ticks } = this.#options;
    if (maxTicks !== view.max_ticks)
      return `This build asks for a limit of ${maxTicks} ticks, and epoch ${view.epoch} was last seen with ${view.max_ticks ?? "none"}.`;
    const pick = classicPick(view.spec, view, this.#random, { pins: true, ...this.#options.picker });
    // Offline, nothing else would clear the pin.
    if (pick.job === "pinned") await this.memory.remember({ ...view, pinned: null });
    return this.#open("local", assignPick(pick, view, this.#random));
  }

  async #refresh(): Promise<ArchiveView> {
    await this.memory.opened;
    const view = await this.memory.remember(await readArchive(this.#api));
    if (!this.#options.store) this.#adoption ??= this.#adopt(view).catch(this.#options.onError);
    await this.#adoption;
    return view;
  }

  /** Takes over the results that wait under another url, if their epoch began when this one did. A restore keeps that time. */
  async #adopt({ epoch, started_ms }: ArchiveView): Promise<void> {
    for (const url of await this.#platform.storedUrls()) {
      const store = this.#platform.storeFor(url);
      for (const key of url === this.#api.url ? [] : await store.keys()) {
        const [, archive] = /^(.+)\.device$/.exec(key) ?? [];
        if (!archive) continue;
        const memory = new DeviceMemory(store, archive, () => {});
        await memory.opened;
        if (memory.archive?.started_ms !== started_ms) continue;
        const queue = new ResultQueue(store, archive, this.#options);
        await queue.opened;
        for (const entry of await queue.oldest(Infinity))
          if (entry.result?.epoch === epoch) await this.outbox.queue.adopt(queue, entry);
        this.outbox.flushIn(0);
      }
    }
  }

  async #claim(): Promise<Assignment | undefined> {
    const seen = await this.#refresh();
    const { claim = true, picker, maxTicks } = this.#options;
    // A client that picks its own runs claims none, once in each epoch, to agree on the tick limit.
    if (!claim && this.#agreedEpoch === seen.epoch) return undefined;
    const { worker, build, patch_id } = this.#origin(seen);
    const terms = claim ? { lease_s: LEASE_S, pins: picker?.pins ?? true, versus: true } : { only: "limit" };
    const request = { worker, build, patch_id, max_ticks: maxTicks, ...terms };
    const { epoch, jobs, max_ticks } = await this.#api.post("/personas/jobs/claim", request, ClaimAnswer);
    this.#agreedEpoch = epoch;
    const view = epoch === seen.epoch && max_ticks === seen.max_ticks ? seen : await this.#refresh();
    return jobs[0] && view.epoch === epoch ? { ...jobs[0], epoch, spec: view.spec } : undefined;
  }

  #origin({ spec }: Pick<Assignment, "spec">): Origin {
    const { finder, worker = this.memory.worker, build, patchId } = this.#options;
    const usual = spec.finders.includes(this.#platform.finder) ? this.#platform.finder : SOAK_FINDER;
    return { finder: finder ?? usual, worker, build, patch_id: patchId };
  }

  #open(source: "server" | "local", assignment: Assignment): Run {
    const { onError, onVerdict } = this.#options;
    const held = { worker: this.#origin(assignment).worker, job_ids: [assignment.job_id] };
    const beat = (): (() => void) =>
      inBackground(HEARTBEAT_MS, () => {
        this.running.set(run, beat());
        this.#api.post("/personas/jobs/heartbeat", held, HeartbeatAnswer).catch(onError);
      });
    const finish = (): void => {
      this.running.get(run)?.();
      this.running.delete(run);
    };
    const run: Run = new Run(source, assignment, {
      finish: (runId, outcome) => {
        finish();
        return this.#post(runId, assignment, outcome);
      },
      cancel: async (runId, reason) => {
        finish();
        const verdict: Verdict = { runId, status: "cancelled", reason };
        onVerdict(verdict);
        // The reason is not sent as an error, since the job is not at fault.
        if (source === "server") {
          // It may be sent by a page that is closing.
          await this.#api
            .post("/personas/jobs/release", held, ReleaseAnswer, { keepalive: true })
            .catch(onError);
        }
        return verdict;
      },
    });
    this.running.set(run, source === "server" ? beat() : undefined);
    return run;
  }

  async #post(runId: string, assignment: Assignment, outcome: RunOutcome): Promise<Verdict> {
    this.#warnOfDropped(assignment.spec, { ...outcome });
    let verdict: Verdict = { runId, status: "queued" };
    this.#listeners.set(runId, (delivery) => {
      verdict = delivery;
    });
    await this.outbox.queue.add(runId, resultOf(assignment, { ...outcome }, this.#origin(assignment)));
    await this.outbox.flush();
    this.#listeners.delete(runId);
    return verdict;
  }
}
