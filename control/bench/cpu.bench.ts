// The CPU time of the Worker's own code, from V8's profiler inside workerd. The time inside D1 is not counted,
// as it is not by Cloudflare.
import { serveWorker } from "../cli/server/local-worker.ts";
import { Api } from "../client/api.ts";
import { sum } from "../model/math/vector.ts";
import { ArchiveAnswer } from "../protocol/archives.ts";
import { CalibrateAnswer } from "../protocol/calibration.ts";
import { EpochAnswer } from "../protocol/epochs.ts";
import { ClaimAnswer, type Job } from "../protocol/jobs.ts";
import { Personas } from "../protocol/personas.ts";
import { BatchAnswer } from "../protocol/results.ts";
import { numbered } from "./search/tasks/spec.ts";
import { makeWorld, WORLDS } from "./search/tasks/worlds.ts";
import { inspectorOf } from "./shared/inspector.ts";
import { playJobs } from "./shared/play-jobs.ts";
import { printTable } from "./shared/table.ts";

const INTERVAL_US = 250;
const WAITING = ["(root)", "(idle)", "(program)"];

interface Profile {
  nodes: { id: number; callFrame: { functionName: string } }[];
  samples: number[];
  timeDeltas: number[];
}

const worker = await serveWorker({ key: "bench", overrides: { inspectorPort: 0 } });
const api = new Api(worker.url, "bench");
const inspector = await inspectorOf(worker);

const spent = new Map<string, number[]>();
async function profiled<T>(label: string, work: () => Promise<T>): Promise<T> {
  await inspector.call("Profiler.start");
  const result = await work();
  const { nodes, samples, timeDeltas } = (await inspector.call<{ profile: Profile }>("Profiler.stop"))
    .profile;
  const working = new Set(
    nodes.filter((node) => !WAITING.includes(node.callFrame.functionName)).map((node) => node.id),
  );
  // No samples are taken while the isolate waits, so the usual gap stands in for each sample's own.
  const gap = [...timeDeltas].sort((a, b) => a - b)[timeDeltas.length >> 1] ?? 0;
  spent.set(label, [
    ...(spent.get(label) ?? []),
    (samples.filter((id) => working.has(id)).length * gap) / 1000,
  ]);
  return result;
}

const world = makeWorld(WORLDS.smooth, "cpu");
const play = (job: Job) => world.play(job.genome, job.cell, job.seed);

async function cycle(count: number, on = { api, play, name: "" }): Promise<void> {
  const claim = () => on.api.post("/personas/jobs/claim", { worker: "bench", count }, ClaimAnswer);
  const { epoch, jobs } = await profiled(`a claim of ${count}${on.name}`, claim);
  const results = jobs.map((job) => ({ ...job, ...on.play(job), epoch, finder: "soak" }));
  await profiled(`posting ${count}${on.name}`, () =>
    on.api.post("/personas/results", { results }, BatchAnswer),
  );
}

const calibrate = () => api.post("/personas/calibrate", {}, CalibrateAnswer);
await api.post("/personas/epoch", { spec: { rules: { calibrate_every: 1e9 } } }, EpochAnswer);
for (let round = 0; round < 40; round++) await playJobs(api, "bench", 50, play);
await calibrate();

await inspector.call("Profiler.enable");
await inspector.call("Profiler.setSamplingInterval", { interval: INTERVAL_US });
for (let round = 0; round < 60; round++) await cycle(1);
for (let round = 0; round < 20; round++) await cycle(20);
for (let round = 0; round < 20; round++)
  await profiled("`GET /personas`", () => api.get("/personas", Personas));
await calibrate();
for (let round = 0; round < 10; round++) {
  await cycle(200);
  await profiled("calibrating 200 outcomes", calibrate);
}

const names = (count: number): string[] => Array.from({ length: count }, (_, n) => `n${n}`);
const spec = {
  roles: names(32),
  skills: names(8),
  genes: numbered(128, { min: 0, max: 1, default: 0.5 }),
  weapons: names(32),
  rules: { calibrate_every: 1e9 },
};
const largest = {
  api: new Api(worker.url, "bench", "largest"),
  play: ({ cell, seed }: Job) => ({ cell, survival_s: seed % 100 }),
  name: ", largest spec",
};
await largest.api.post("/archives", { name: "largest", spec }, ArchiveAnswer);
for (let round = 0; round < 25; round++) await playJobs(largest.api, "bench", 200, largest.play);
for (let round = 0; round < 20; round++) await cycle(1, largest);
for (let round = 0; round < 5; round++) await cycle(200, largest);

printTable(
  ["request", "mean CPU (ms)"],
  [...spent].map(([label, times]) => [label, (sum(times) / times.length).toFixed(1)]),
);
inspector.close();
await worker.stop();
