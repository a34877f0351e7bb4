// The product's own learners and devices, playing a game that takes a few milliseconds.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { learn } from "../../cli/learner/learner.ts";
import { Ending } from "../../cli/terminal/ending.ts";
import { Api } from "../../client/api.ts";
import { createClient, memoryStore } from "../../client/node.ts";
import { scratchDir } from "../processes.ts";
import { KEY } from "../served.ts";

const [LEARNERS, SLOTS, DEVICES] = [6, 2, 4];
const RUN_MS = 60;

/** Resolves once all are at work. `played` lists the seed of every run that has been played. */
export async function startFleet({ url, name }) {
  const [ending, played, begun] = [new Ending(), [], new Set()];
  setMaxListeners(0, ending.windingDown, ending.halted);
  onTestFinished(() => ending.windDown());
  const play = async (worker, { genome, seed }) => {
    begun.add(worker);
    await sleep(RUN_MS);
    played.push(seed);
    return { survival_s: 10 + 20 * genome.genes.g + (seed % 1000) / 100 };
  };

  const learner = async (worker) => {
    const evaluator = {
      async play([order], onAnswer) {
        onAnswer(order.job_id, { outcome: await play(worker, order) });
      },
      async close() {},
    };
    const summary = await learn({
      api: new Api(url, KEY, name),
      game: { slots: SLOTS, lotSize: 1, checkSpec() {}, newEvaluator: () => evaluator },
      origin: { worker, finder: "soak" },
      ending,
      runs: Infinity,
      spool: scratchDir(),
      waitMs: 60_000,
      notice() {},
      onProgress() {},
    });
    expect(summary).toMatchObject({ waiting: 0, rejected: 0, failed: 0 });
  };

  const device = async (worker) => {
    const dropped = [];
    const client = createClient({
      url,
      key: KEY,
      archive: name,
      worker,
      store: memoryStore(),
      queueLimit: 10_000,
      timeoutMs: 60_000,
      onError() {},
      onVerdict: ({ status, code }) => status === "dropped" && code !== "stale_epoch" && dropped.push(code),
    });
    while (!ending.windingDown.aborted) {
      const run = await client.startRun();
      await run.finish(await play(worker, run));
    }
    await expect.poll(() => client.flush(), { timeout: 60_000 }).toBe(0);
    await client.close();
    expect(dropped).toEqual([]);
  };

  const working = Promise.all([
    ...Array.from({ length: LEARNERS }, (_, n) => learner(`learner-${n}`)),
    ...Array.from({ length: DEVICES }, (_, n) => device(`device-${n}`)),
  ]);
  /** Waits for `isDone`, and fails as soon as the fleet does. */
  const until = async (isDone) => {
    while (!isDone() && !ending.windingDown.aborted) await Promise.race([working, sleep(10)]);
    expect(ending.error).toBeUndefined();
  };
  await until(() => begun.size === LEARNERS + DEVICES);
  return {
    played,
    until,
    /** Resolves once every run has had its answer. */
    async stop() {
      ending.windDown();
      await working;
      expect(ending.error).toBeUndefined();
    },
  };
}
