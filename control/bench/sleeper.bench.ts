// An evaluator for learner.bench.ts. A run sleeps for a time that its seed decides, and notes when it did.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../model/math/random.ts";

const [diary] = process.argv.slice(2);
const now = (): number => performance.timeOrigin + performance.now();

for await (const line of createInterface({ input: process.stdin })) {
  const { job_id, seed, genome } = JSON.parse(line);
  const random = seededRandom(seed, job_id);
  if (diary) {
    const start = now();
    // From 10 ms to 3 s, evenly in the logarithm.
    await sleep(10 * 300 ** random.uniform());
    appendFileSync(diary, `${start} ${now()}\n`);
  }
  console.log(JSON.stringify({ job_id, survival_s: 100 * random.uniform() * genome.genes.kite }));
}
