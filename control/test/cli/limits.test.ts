import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { playInSlots } from "../../cli/evaluator/slots.ts";
import { readSpecFile } from "../../cli/files/spec-file.ts";
import { Ending } from "../../cli/terminal/ending.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { deskFor } from "./personactl.ts";

const MOST_BYTES = 64 * 2 ** 20;

function fileOf(desk, bytes) {
  const path = join(desk.dir, desk.write("large.json", "{}"));
  truncateSync(path, bytes);
  return path;
}

test("a file of 64 MiB is read, and a larger one is refused", () => {
  const desk = deskFor();
  expect(() => readSpecFile(fileOf(desk, MOST_BYTES), DEFAULT_SPEC)).toThrow("line 1, column 3");
  expect(() => readSpecFile(fileOf(desk, MOST_BYTES + 1), DEFAULT_SPEC)).toThrow("64 MiB");
});

test.for([
  [["evolve", "--jobs", 513], "1 to 512"],
  [["events", "--limit", 1001], "1 to 1000"],
  [["snapshot", "import", "large.json", "copy"], "64 MiB"],
])("%j is refused before the Worker is asked", async ([args, limit]) => {
  const desk = deskFor();
  fileOf(desk, MOST_BYTES + 1);
  expect(await desk.json(...args)).toMatchObject({ exit: 2, error: expect.stringContaining(limit) });
});

test.for([
  [0, 10],
  [1, 50],
])("after %i good runs, %i failed jobs in a row end the learner", async ([good, patience]) => {
  const ending = new Ending();
  let jobs = 0;
  const evaluator = {
    async play([{ job_id }], onAnswer) {
      onAnswer(job_id, jobs <= good ? { outcome: { survival_s: 1 } } : { error: "It broke." });
    },
    async close() {},
  };
  const job = () => ({ job_id: `${++jobs}`, cell: "tank:weak", spec: DEFAULT_SPEC });
  const work = { take: async () => (ending.error || jobs > 100 ? [] : [job()]), finished() {}, failed() {} };
  await playInSlots({ slots: 1, newEvaluator: () => evaluator }, work, ending, () => {});
  expect([jobs - good, ending.error.message]).toEqual([
    patience,
    `${patience} jobs in a row failed. It broke.`,
  ]);
});
