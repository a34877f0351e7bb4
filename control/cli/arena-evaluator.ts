import { createInterface } from "node:readline";
import { playArena } from "../arena/run.ts";
import type { Order } from "../protocol/evaluator.ts";

for await (const line of createInterface({ input: process.stdin })) {
  const order: Order = JSON.parse(line);
  // The cards decide the role played, among those that the archive has.
  const { role, ...outcome } = playArena(order);
  console.log(JSON.stringify({ job_id: order.job_id, ...outcome }));
}
