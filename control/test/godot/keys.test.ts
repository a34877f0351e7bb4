import { expect } from "vitest";
import { godotTest as test } from "../programs.ts";
import { useWorker } from "../served.ts";
import { gameOn } from "./game.ts";

const newArchive = useWorker();

test("a held learn key plays leased runs, and asks only once for a parent that it may not read", async () => {
  const archive = await newArchive();
  const { key } = await archive.post("/keys", { name: "build", scope: "learn", archive: archive.name });
  const { game, sent } = await gameOn(archive, { key });
  const { run, troubles } = await game.play(`
    var run = yield(Personas.start_run(), "completed")
    for _try in 2:
      yield(Personas.find_genome("0123456789abcdef"), "completed")
    yield(run.finish({"survival_s": 12.5}), "completed")
    report("run", fields_of(run))`);
  expect([run.source, run.verdict.status, troubles]).toEqual(["server", "accepted", []]);
  expect(sent("/personas/genomes/0123456789abcdef")).toHaveLength(1);
});
