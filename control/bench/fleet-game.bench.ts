// An evaluator for fleet.bench.ts. A run follows from its job alone. The tick limit chooses one of the made-up games.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../model/math/random.ts";
import type { Order } from "../protocol/evaluator.ts";
import { CIRCLE } from "./questions/duels.ts";
import { KINDS } from "./questions/games.ts";
import { truthOf } from "./questions/knob-games.ts";

const sleepMs = Number(process.argv[2]);

for await (const line of createInterface({ input: process.stdin })) {
  const { job_id, ...order }: Order = JSON.parse(line);
  const { genome, role, skill, seed, knobs = {}, max_ticks = 0, opponent, seat } = order;
  const random = seededRandom(
    max_ticks,
    seed,
    role,
    skill,
    JSON.stringify([genome.genes, knobs, opponent?.role, seat]),
  );
  const styleOf = (bot: Pick<Order, "genome" | "role">): string =>
    bot.genome.genes.g ? bot.role : "default";
  const { normal } = KINDS;
  const mean = truthOf("smooth", max_ticks)(knobs)["abcd".indexOf(role)] ?? 1;
  const value = opponent
    ? Number(random.chance(0.5 + CIRCLE(styleOf(order), styleOf(opponent)) + (seat === 0 ? 0.1 : -0.1)))
    : Math.max(0, normal.draw(random, normal.mean * (mean - 1)));
  if (sleepMs > 0) await sleep(sleepMs);
  console.log(JSON.stringify({ job_id, value }));
}
