// The TypeScript client as a process that does as puppets.ts says.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { createClient, fileStore } from "persona-control";

const say = (kind, value) => console.log(`PUPPET ${JSON.stringify({ [kind]: value ?? null })}`);
const named = ({ runId, ...verdict }) => ({ run_id: runId, ...verdict });

const { queue_limit, max_ticks, ...settings } = JSON.parse(process.argv[2]);
const client = createClient({
  ...settings,
  queueLimit: queue_limit,
  maxTicks: max_ticks,
  store: fileStore("store"),
  onVerdict: (verdict) => say("verdict", named(verdict)),
  onError: (error) => say("trouble", error.code),
});
const runs = new Map();
const COMMANDS = {
  async start() {
    const run = await client.startRun();
    runs.set(run.id, run);
    return {
      id: run.id,
      source: run.source,
      cell: run.cell,
      seed: run.seed,
      max_ticks: run.maxTicks ?? 0,
      opponent: run.opponent,
      seat: run.seat,
    };
  },
  finish: async ({ id, outcome }) => named(await runs.get(id).finish(outcome)),
  cancel: async ({ id, reason }) => named(await runs.get(id).cancel(reason)),
  draw: ({ skill, count }) => Promise.all(Array.from({ length: count }, () => client.drawBot(skill))),
  refresh: async () => Boolean(await client.archive()),
  flush: () => client.flush(),
  close: () => client.close(),
};

for (let number = 0; ; number++) {
  while (!existsSync(`${number}.command`)) await setTimeout(2);
  const command = JSON.parse(readFileSync(`${number}.command`, "utf8"));
  say("reply", await COMMANDS[command.do](command));
}
