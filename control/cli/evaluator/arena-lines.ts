import { createInterface } from "node:readline";
import { playArena } from "../../arena/run.ts";
import type { Order } from "../../protocol/evaluator.ts";
import type { Knobs } from "../../protocol/knobs.ts";

/** Plays the arena as an evaluator, until its input ends. */
export async function answerForArena(patch?: Knobs): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    const order: Order = JSON.parse(line);
    // The cards decide the role played, among those that the archive has.
    const { role, ...outcome } = playArena({ ...order, knobs: { ...patch, ...order.knobs } });
    console.log(JSON.stringify({ job_id: order.job_id, ...outcome }));
  }
}
