import type { Api } from "../../client/api.ts";
import { printTable } from "../shared/table.ts";
import { runLearner, sleeper } from "./sleeper.ts";

const RUNS = 100_000;
const MARKS = [10_000, 25_000, 50_000, 75_000, RUNS];

export async function measureMemory(api: Api, spool: string): Promise<void> {
  const samples: NodeJS.MemoryUsage[] = [];
  const { seconds } = await runLearner({
    api,
    game: sleeper(2),
    runs: RUNS,
    spool,
    onProgress({ runs }) {
      if (runs !== MARKS[samples.length]) return;
      globalThis.gc?.();
      samples.push(process.memoryUsage());
    },
  });
  const row = (name: string, field: "heapUsed" | "rss"): string[] => [
    name,
    ...samples.map(
      (sample) =>
        `${(sample[field] / 2 ** 20).toFixed(0)} MiB (${(sample[field] / (samples[0]?.[field] ?? 1)).toFixed(2)})`,
    ),
  ];
  printTable(
    ["after runs", ...MARKS.map((runs) => runs.toLocaleString("en"))],
    [row("live heap", "heapUsed"), row("resident", "rss")],
  );
  console.log(`${Math.round(RUNS / seconds)} runs a second.`);
}
