// An evaluator of either kind that does as its first argument says, and keeps a diary of what it did.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const [script, input, output] = process.argv.slice(2);
const {
  diary,
  sleepMs = 0,
  atRun = {},
  answer = {},
  helper,
  once,
} = JSON.parse(readFileSync(script, "utf8"));
const write = (entry) => appendFileSync(diary, `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
const say = (line) => (output ? appendFileSync(output, `${line}\r\n`) : console.log(line));

write({ did: "boot", key: process.env.CONTROL_KEY });
if (helper) {
  const child = spawn("sleep", ["600"], { stdio: "ignore" });
  child.unref();
  write({ did: "boot", pid: child.pid });
}
console.log('Engine 1.0 starting\n{"level": "info"}\n[1, 2]\n{broken');

const lines = input
  ? readFileSync(input, "utf8").trim().split("\n")
  : createInterface({ input: process.stdin });
for await (const line of lines) {
  const order = JSON.parse(line);
  const { job_id } = order;
  const survival_s = (order.seed % 10) + 20 * (order.genome.genes.g ?? 0);
  // The learner's checks for leaks are no part of the script.
  if (job_id.startsWith("again-")) {
    say(JSON.stringify({ job_id, survival_s, ...answer }));
    if (once) process.exit(0);
    continue;
  }
  write({ did: "start", ...order });
  const act = atRun[readFileSync(diary, "utf8").split('"did":"start"').length - 1] ?? atRun.all;
  console.error(`playing ${job_id} \x1b[2J`);
  if (act === "crash") process.exit(3);
  await sleep(act === "hang" ? 600_000 : sleepMs);
  if (act === "nan") say(`{"job_id": "${job_id}", "survival_s": NaN}`);
  else {
    say(JSON.stringify({ job_id, survival_s, ...answer, ...act }));
    if (!act) write({ did: "finish", job_id });
  }
  if (once) process.exit(0);
}
