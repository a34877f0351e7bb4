import { expect, test } from "vitest";
import { knobsSetBy } from "../../cli/questions/set-knobs.ts";
import { commandLine } from "../../model/command-line.ts";
import { useWorker } from "../served.ts";
import { deskFor } from "./personactl.ts";
import { studio } from "./studio.ts";

const newArchive = useWorker();
const KNOBS = {
  cost: { type: "int", min: 3, max: 9, default: 5 },
  dash: { type: "bool", default: true },
  level: { type: "choice", options: ["1", "true"], default: "true" },
};

function setWithFile(...set) {
  const desk = deskFor();
  return knobsSetBy({ evaluator: "game", knobs: `${desk.dir}/${desk.write("knobs.json", KNOBS)}`, set });
}

test("a value has its type from knobs.json, or else from its text, and a default is left out", () => {
  expect(setWithFile("cost=5", "dash=false", "level=1")).toEqual({ dash: false, level: "1" });
  const set = ["a=-1e-2", "b=False", "c=0x10", "d = x=y"];
  expect(knobsSetBy({ evaluator: "game", set })).toEqual({ a: -0.01, b: false, c: "0x10", d: "x=y" });
  expect(() => knobsSetBy({ set: ["dsh=false"] })).toThrow('nearest name is "dash"');
});

test.for([
  [["cots=4"], 'nearest name is "cost"'],
  [["cost=10"], "outside its range of 3 to 9"],
  [["cost=4.5"], "must be a whole number"],
  [["level=2"], 'must be one of "1", "true"'],
  [["cost"], "must be NAME=VALUE"],
  [["cost=4", "cost=5"], "twice"],
])("--set %j is refused: %s", ([set, message]) => {
  expect(() => setWithFile(...set)).toThrow(message);
});

test("a printed command repeats a flag for each value of a list", () => {
  expect(commandLine({ archive: "main" }, "balance", { set: ["a=1", "b=x y"] })).toBe(
    'personactl balance --set a=1 --set "b=x y" --archive main',
  );
});

test("knobs reach every run after the patch and none before it, and their runs are never reused", async () => {
  const { desk, build } = await studio(newArchive);
  const game = build("power.archer *= JSON.parse(line).knobs?.bow ?? 1");
  const tried = (command, ...flags) => desk.json("balance", "--evaluator", command, "--runs", 600, ...flags);
  const labels = ["--before-build", "1", "--after-build", "2"];
  expect(await tried(game, "--set", "bow=0.5", ...labels, "--out", "first")).toMatchObject({
    exit: 0,
    knobs: { bow: 0.5 },
    knobs_changed_nothing: false,
    cells: [{ verdict: "worse", moved: [{ before: 0.9, after: 0.45 }] }, { diff: 0 }],
  });
  expect(desk.read("first.md")).toContain("The patch sets bow = 0.5.");
  const reuse = ["--set", "bow=2", "--reuse", "first.json", "--batch", 100, "--before-build"];
  expect(await tried(`${game} {in} {out}`, ...reuse, "1")).toMatchObject({
    reused: { differed: 0, runs: 276 },
    cells: [{ moved: [{ before: 0.9, after: 1.8 }] }, { diff: 0 }],
  });
  expect(await tried(game, ...reuse, "2")).toMatchObject({
    exit: 2,
    error: expect.stringContaining("knobs were set"),
  });
});

test("a gate fails on knobs that change no run, and a value that breaks the game is named", async () => {
  const { desk, build } = await studio(newArchive);
  const flags = ["--set", "bow=0.5", "--max-change", 10, "--out", "out"];
  expect(await desk.json("balance", "--evaluator", build(), ...flags)).toMatchObject({
    exit: 7,
    knobs_changed_nothing: true,
    gate: { reasons: [expect.stringContaining("changed no run")] },
  });
  expect(desk.read("out.md")).toContain("Setting bow = 0.5 changed no run");
  expect(
    await desk.json("balance", "--evaluator", build("if (JSON.parse(line).knobs) process.exit(1)"), ...flags),
  ).toMatchObject({ exit: 6, error: expect.stringContaining("The game with bow = 0.5 finished no run") });
});
