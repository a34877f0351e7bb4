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

const highest = ({ elites }) =>
  Math.max(...elites.flatMap(({ runs }) => runs.map(({ survival_s }) => survival_s)));

test("--restart keeps a leak out of a question, here and on the fleet", async () => {
  const { desk, build } = await studio(newArchive);
  const game = ["--evaluator", build(LEAKS), "--jobs", 1];
  const asked = ["benchmark", "--n", 2, "--restart"];
  desk.start("evolve", "--only-questions", "--build", "1", "--runs", 6, ...game);
  expect(highest(await desk.json(...asked, ...game))).toBeLessThan(150);
  expect(highest(await desk.json(...asked, "--fleet", "--build", "1"))).toBeLessThan(150);
});

test("an archive remembers a leak for questions, exports and the next epoch, until a learner is given --no-restart", async () => {
  const { archive, desk, build } = await studio(newArchive);
  const game = ["--evaluator", build(LEAKS), "--jobs", 1];
  const ask = (...flags) => desk.json("benchmark", "--n", 2, ...game, ...flags);
  const learn = (runs, ...flags) => desk.run("evolve", "--runs", runs, ...game, ...flags);
  await learn(1, "--restart", "--dry-run");
  await desk.run("evolve", "--restart", "--runs", 1, "--evaluator", "exit 1");
  expect(await archive.events("restart")).toEqual([]);

  expect((await learn(14)).output).toMatch(/Every learner and question of \S+ now restarts/);
  const night = await desk.json("offline", "--runs", 8, ...game);
  expect([night.posted, night.upload.winners]).toEqual([8, []]);
  await desk.run("export", "--out", "bots.json");
  expect(highest(await ask())).toBeLessThan(150);
  expect(highest(await ask("--archive-file", "bots.json"))).toBeLessThan(150);
  expect(highest(await ask("--no-restart"))).toBeGreaterThan(150);

  await archive.post("/personas/epoch", {});
  expect((await learn(4)).output).toMatch(/restarted for each run.*--no-restart/);
  const latest = (await archive.events("result")).slice(-4);
  expect(Math.max(...latest.map(({ survival_s }) => survival_s))).toBeLessThan(150);

  await learn(1, "--no-restart");
  expect((await archive.get("/personas/spec")).restart).toBeUndefined();
  expect((await archive.events("restart")).map(({ restart }) => restart)).toEqual([true, false]);
});

test("a leak that relearning finds is kept out of both builds", async () => {
  const { desk, build } = await studio(newArchive);
  const flags = ["--before", build(LEAKS), "--after", build(LEAKS), "--relearn", 12, "--runs", 24];
  const { cells } = await desk.json("balance", ...flags, "--jobs", 1);
  expect(cells.map(({ before, after }) => [before < 150, after < 150])).toEqual([
    [true, true],
    [true, true],
  ]);
});

const KNOBS = { bow: { min: 0.2, max: 2, default: 1 }, sword: { min: 0.2, max: 2, default: 1 } };
const reading = (earlier) => `const knobs = Object.assign(${earlier}, JSON.parse(line).knobs);
  power.archer *= knobs.bow ?? 1; power.knight *= knobs.sword ?? 1;`;
const [CLEAN, STICKY] = ["{}", "globalThis.kept ??= {}"].map(reading);
const READ_ONCE = CLEAN.replace(
  "JSON.parse(line).knobs",
  "globalThis.first ??= JSON.parse(line).knobs ?? {}",
);

test.for([
  ["keeps its knobs", STICKY, ""],
  ["reads its knobs once", READ_ONCE, ""],
  ["keeps its knobs, and reads files", STICKY, " {in} {out}"],
])("worth is right about a game that %s", async ([, faulty, files]) => {
  const { desk, build } = await studio(newArchive);
  const asked = ["worth", "--knobs", desk.write("knobs.json", JSON.stringify(KNOBS)), "--runs", 120];
  const settingsIn = async (game) =>
    (await desk.json(...asked, "--jobs", 1, "--batch", 50, "--evaluator", build(game) + files)).settings;
  expect(await settingsIn(faulty)).toEqual(await settingsIn(CLEAN));
});

const TARGETS = ["--target", "archer=60", "--target", "knight=100"];

test("tune with too few runs to check for a leak is right about a game that keeps its knobs", async () => {
  const { desk, build } = await studio(newArchive);
  const asked = ["tune", "--knobs", desk.write("knobs.json", JSON.stringify(KNOBS)), ...TARGETS];
  const tuned = (game) => desk.json(...asked, "--runs", 160, "--jobs", 1, "--evaluator", build(game));
  const [sticky, clean] = await Promise.all([STICKY, CLEAN].map(tuned));
  expect([sticky.changed, sticky.goals]).toEqual([["bow"], clean.goals]);
});

test.for([
  ["here", STICKY],
  ["on the fleet", READ_ONCE],
])(
  "tune finds that a game keeps its knobs, and gives its true curves, %s",
  { tags: ["long"] },
  async ([where, faulty]) => {
    const { desk, build } = await studio(newArchive);
    const game = ["--evaluator", build(faulty), "--jobs", 2];
    if (where !== "here") desk.start("evolve", "--only-questions", "--build", "1", ...game);
    const knobs = desk.write("knobs.json", JSON.stringify(KNOBS));
    const players = where === "here" ? game : ["--fleet", "--build", "1"];
    const { output } = await desk.run(
      "tune",
      "--knobs",
      knobs,
      ...TARGETS,
      "--runs",
      720,
      "--out",
      "out",
      ...players,
    );
    expect(output).toMatch(/as if it kept a knob.*personactl balance .*--restart/s);
    const { runs, changed, ignored, goals } = JSON.parse(desk.read("out.json"));
    expect([runs, changed, ignored]).toEqual([expect.toBeOneOf([719, 720]), ["bow"], []]);
    const { points } = goals[0].curves.find(({ name }) => name === "bow");
    const near = points.filter(({ value }) => value <= 1);
    expect(near.map(({ means }) => means[0])).toEqual(
      near.map(({ value }) => expect.closeTo(100 * (0.1 + 0.9 * value), -1.3)),
    );
  },
);
