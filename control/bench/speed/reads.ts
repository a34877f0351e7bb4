import { printTable } from "../shared/table.ts";
import { race, ratio, typical } from "./race.ts";
import { fill } from "./runs.ts";
import { serveOurs, serveYardsticks } from "./servers.ts";

/** `GET /personas` against the baseline's, on the same samples. */
export async function measureReads(samples: number): Promise<void> {
  const [ours, yardsticks] = [await serveOurs(), await serveYardsticks()];
  await Promise.all([fill(ours, samples), fill(yardsticks, samples)]);
  const entrants = {
    "the baseline": { send: () => yardsticks.send("/personas") },
    ours: { send: () => ours.send("/personas") },
  };
  const turns = await race(entrants);
  printTable(
    [`\`GET /personas\` at ${samples.toLocaleString("en")} samples`, "median (ms)", "times as fast"],
    (["the baseline", "ours"] as const).map((name) => [
      name,
      typical("medianMs", turns(name)).toFixed(1),
      ratio("medianMs", turns("the baseline"), turns(name)),
    ]),
  );
  await Promise.all([ours.stop(), yardsticks.stop()]);
}
