import { expect, test } from "vitest";
import * as z from "zod";
import { deskFor, SMALL_SPEC } from "../cli/personactl.ts";
import { useWorker } from "../served.ts";
import { SPECS } from "./specs.ts";

const newArchive = useWorker();
const NODE = ["--evaluator", `${process.execPath} evaluator.mjs`];

const rules = { search_seed: 1 };

async function starter() {
  const archive = await newArchive({ rules });
  const desk = deskFor(archive);
  await desk.run("init", "--engine", "node");
  expect(await desk.json("spec", "apply", "spec.json")).toMatchObject({ exit: 0 });
  return { archive, desk };
}

test("the Node starter is checked, learned, shown, benchmarked and exported", async () => {
  const { archive, desk } = await starter();
  expect((await desk.run("evolve", "--dry-run", ...NODE)).output).toMatch(
    /Repeatable.*standard deviation.*fights ran from .* inside its range/s,
  );
  expect((await archive.get("/personas")).recent).toEqual([]);

  expect((await desk.run("evolve", "--runs", 400, "--jobs", 1, ...NODE)).output).toContain(
    "4 of 4 cells filled",
  );
  expect((await desk.run("status")).output).toMatch(/fights.*runner.*0 to 0\.5.*fighter/s);
  expect((await desk.run("benchmark", ...NODE)).output).toMatch(/of 4 elites beat the default/);
  expect((await desk.run("export", "--format", "csv")).output).toMatch(/fights.*potions/);
  const [{ genome_hash, verified_s, genome }] = (await archive.get("/personas")).elites;
  expect(JSON.parse((await desk.run("export", "--bundle")).output).bots).toContainEqual(
    expect.objectContaining({ genome_hash, verified_s, genome }),
  );
});

test("a night offline with measures is uploaded", async () => {
  const { archive, desk } = await starter();
  expect(await desk.json("offline", "--runs", 200, "--jobs", 1, ...NODE)).toMatchObject({
    exit: 0,
    posted: 200,
  });
  expect(await desk.json("upload", "--apply")).toMatchObject({ exit: 0 });
  const { elites } = await archive.get("/personas");
  expect(elites.length).toBeGreaterThan(1);
  for (const { cell, measures } of elites)
    expect(cell, `fights ${measures.fights}`).toMatch(measures.fights >= 0.5 ? /^fighter/ : /^runner/);
});

test("a dry run warns of an unseeded game, a measure outside its range and a number that nothing keeps", async () => {
  const desk = deskFor(
    await newArchive({
      skills: ["s"],
      genes: SMALL_SPEC.genes,
      measures: { far: { min: 0, max: 1, bins: 2 } },
    }),
  );
  desk.write(
    "evaluator.mjs",
    `import { createInterface } from "node:readline";
    for await (const line of createInterface({ input: process.stdin }))
      console.log(JSON.stringify({ job_id: JSON.parse(line).job_id, value: Math.random(), kills: 3, measures: { far: 7 } }));`,
  );
  const { output } = await desk.run("evolve", "--dry-run", ...NODE);
  for (const words of [
    "same seed gave different results",
    "fell outside its range of 0 to 1",
    '"kills", which nothing keeps',
  ])
    expect(output).toContain(words);
});

test("the published schema takes specs that work, and refuses a slip", async () => {
  const { archive, desk } = await starter();
  const published = await (await fetch(`${archive.url}/spec.schema.json`)).json();
  expect(JSON.parse(desk.read("spec.schema.json"))).toEqual(published);
  const schema = z.fromJSONSchema(published);
  for (const spec of [
    JSON.parse(desk.read("spec.json")),
    (await archive.get("/personas/spec")).spec,
    ...Object.values(SPECS),
  ])
    expect(schema.safeParse(spec).error).toBeUndefined();
  expect(schema.safeParse({ objective: { goal: "least" } }).success).toBe(false);

  const knobs = z.fromJSONSchema(JSON.parse(desk.read("knobs.schema.json")));
  expect(knobs.safeParse(JSON.parse(desk.read("knobs.json"))).error).toBeUndefined();
  expect(knobs.safeParse({ lives: { type: "integer", default: 3 } }).success).toBe(false);
});

test("a game that takes no time is still learned in many small steps", async () => {
  const { archive, desk } = await starter();
  await desk.run("evolve", "--runs", 300, "--jobs", 2, ...NODE);
  const claims = await archive.events("claim");
  expect(claims.length).toBeGreaterThan(10);
  expect(Math.max(...claims.map(({ count }) => count))).toBeLessThanOrEqual(23);
});

test("the summary does not count a cell that its elite has left", async () => {
  const genes = { on: { type: "bool", default: false } };
  const archive = await newArchive({
    skills: ["s"],
    genes,
    rules,
    measures: { far: { min: 0, max: 1, bins: 2 } },
  });
  const desk = deskFor(archive);
  desk.write(
    "evaluator.mjs",
    `import { createInterface } from "node:readline";
    import { appendFileSync, statSync } from "node:fs";
    // A count that was kept in the process would be a leak, which the learner ends by restarting it.
    for await (const line of createInterface({ input: process.stdin })) {
      appendFileSync("runs", ".");
      const runs = statSync("runs").size;
      console.log(JSON.stringify({ job_id: JSON.parse(line).job_id, value: runs % 7, measures: { far: runs < 40 ? 0.49 : 1 } }));
    }`,
  );
  const { output } = await desk.run("evolve", "--runs", 200, "--jobs", 1, ...NODE);
  const promoted = (await archive.events("promotion")).map(({ cell }) => cell);
  expect(new Set(promoted).size).toBe(2);
  expect(output).toContain("1 of 2 cells filled");
});
