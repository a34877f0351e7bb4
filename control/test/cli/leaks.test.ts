import { expect, test } from "vitest";
import { useWorker } from "../served.ts";
import { studio } from "./studio.ts";

const newArchive = useWorker();

const LEAKS = "globalThis.runs = (globalThis.runs ?? 0) + 1; if (runs > 1) power[role] = 5;";

test.for(["", " {in} {out}"])(
  "a learner notices a leak, restarts the game from then on, and says what that costs:%s",
  async (files) => {
    const { archive, desk, build } = await studio(newArchive);
    const { code, output } = await desk.run(
      "evolve",
      "--runs",
      24,
      "--jobs",
      1,
      "--evaluator",
      build(LEAKS) + files,
    );
    expect([code, output]).toEqual([
      0,
      expect.stringMatching(
        /One run leaks into the next: seed \d+ gave .* which takes [\d.]+ s in place of [\d.]+ s/,
      ),
    ]);
    const leaked = (await archive.events("result")).slice(8).map(({ survival_s }) => survival_s > 150);
    expect([leaked.length, leaked.slice(0, 10).includes(true), leaked.slice(14).includes(true)]).toEqual([
      24,
      true,
      false,
    ]);
  },
);

test("--restart keeps a leak out of a question", async () => {
  const { desk, build } = await studio(newArchive);
  const { elites } = await desk.json(
    "benchmark",
    "--n",
    2,
    "--jobs",
    2,
    "--restart",
    "--evaluator",
    build(LEAKS),
  );
  expect(Math.max(...elites.flatMap(({ runs }) => runs.map(({ survival_s }) => survival_s)))).toBeLessThan(
    150,
  );
});
