import { expect, test } from "vitest";
import { elitesFor } from "../../cli/files/elites.ts";
import { KEY, useWorker } from "../served.ts";
import { deskFor, SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();

test.for([
  ["bots.json", ["--bundle"]],
  ["elites.json", []],
  ["elites.csv", []],
])(
  "an export to %s just after a new epoch leaves the file, and names the epoch that has elites",
  async ([file, flags]) => {
    const archive = await newArchive(SMALL_SPEC);
    await archive.crown("a:s", { g: 0.5 });
    const desk = deskFor(archive);
    const exported = (...more) => desk.json("export", ...flags, "--out", file, ...more);
    expect(await exported()).toMatchObject({ exit: 0, elites: 1 });
    const good = desk.read(file);

    await archive.post("/personas/epoch");
    await archive.post("/personas/epoch");
    expect(await exported()).toMatchObject({ exit: 2, error: expect.stringContaining("--epoch 1 ") });
    expect(await exported("--epoch", 2)).toMatchObject({ exit: 2 });
    expect(desk.read(file)).toBe(good);
    expect(await exported("--epoch", 1)).toMatchObject({ exit: 0, elites: 1 });
  },
);

test("JSON holds no raw control character, and loses none", async () => {
  const text = "a\x9b2J\x7f";
  const archive = await newArchive({ ...SMALL_SPEC, objective: { label: text, min: 0, max: 999 } });
  await archive.crown("a:s", { g: 0.5 });
  const desk = deskFor(archive);
  for (const args of [
    ["spec", "show"],
    ["export"],
    ["export", "--bundle"],
    ["status", "--json"],
    ["events", "--json"],
  ]) {
    const { output } = await desk.run(...args);
    expect(output, args.join(" ")).not.toMatch(/[\x7f-\x9f]/);
    expect(JSON.stringify(JSON.parse(output)), args.join(" ")).toContain(text);
  }
});

test("the tick limit that an epoch took from its first learner is shown, exported and played, and is no change", async () => {
  const archive = await newArchive(SMALL_SPEC);
  await archive.post("/personas/jobs/claim", { worker: "w", only: "limit", max_ticks: 600 });
  await archive.crown("a:s", { g: 0.5 });
  const desk = deskFor(archive);
  const limited = { spec: { rules: { max_ticks: 600 } } };
  expect((await desk.run("status")).output).toContain("at most 600 ticks");
  expect(await elitesFor({ url: archive.url, key: KEY, archive: archive.name })).toMatchObject(limited);
  await desk.run("export", "--bundle", "--out", "bots.json");
  expect(await elitesFor({ archiveFile: `${desk.dir}/bots.json` })).toMatchObject(limited);

  const { output: shown } = await desk.run("spec", "show");
  expect(JSON.parse(shown)).toMatchObject(limited.spec);
  for (const spec of [shown, SMALL_SPEC])
    expect(await desk.json("spec", "apply", desk.write("spec.json", spec))).toMatchObject({ changed: false });
  expect(
    await desk.json("spec", "apply", desk.write("spec.json", { rules: { max_ticks: 900 } })),
  ).toMatchObject({
    changes: ["rules.max_ticks: 600 → 900"],
  });
  expect(JSON.parse((await desk.run("export", "--epoch", 1)).output)).toMatchObject(limited);
});

test.for([[["--bundle"]], [[]]])(
  "a partly learned epoch replaces a fuller export %s only by force",
  async ([flags]) => {
    const archive = await newArchive(SMALL_SPEC);
    for (const cell of ["a:s", "b:s"]) await archive.crown(cell, { g: 0.5 });
    const desk = deskFor(archive);
    const exported = (...more) => desk.json("export", ...flags, "--out", "bots.json", ...more);
    await exported();
    const full = desk.read("bots.json");
    await archive.post("/personas/epoch");
    await archive.crown("a:s", { g: 0.6 }, 100, 2);
    expect(await exported()).toMatchObject({ exit: 2, error: expect.stringContaining("b:s") });
    expect(desk.read("bots.json")).toBe(full);
    expect(await exported("--force")).toMatchObject({ exit: 0, elites: 1 });
  },
);
