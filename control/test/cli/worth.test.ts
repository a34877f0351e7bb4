import { expect, test } from "vitest";
import { useWorker } from "../served.ts";
import { deskFor, fakeGame, SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();

test("knobs reach the game, and bad input is refused before any run", async () => {
  const [desk, game] = [deskFor(), fakeGame("lines")];
  const elites = [{ cell: "a:s", genome: { v: 1, genes: { g: 1 } } }];
  const knobs = desk.write("knobs.json", { dash: { type: "bool", default: true } });
  const flags = [...game.flags, "--archive-file", desk.write("a.json", { spec: SMALL_SPEC, elites })];
  const worth = (...more) => desk.json("worth", ...flags, "--knobs", knobs, ...more);
  expect(await worth("--runs", 23)).toMatchObject({ exit: 2, error: expect.stringContaining("--runs 24") });
  expect(await worth("--only", "dahs")).toMatchObject({ exit: 2, error: expect.stringContaining('"dash"') });
  expect(await worth("--runs", 24)).toMatchObject({ ok: true, runs: 24, ignored: ["dash"] });
  expect(game.entries("start").flatMap(({ knobs }) => knobs ?? [])).toEqual(Array(12).fill({ dash: false }));
});

test("report shows which genes matter, until an elite changes", async () => {
  const archive = await newArchive(SMALL_SPEC);
  await archive.crown("a:s", { g: 0.5 });
  const desk = deskFor(archive);
  await desk.json("worth", ...fakeGame("lines").flags, "--genes", "--runs", 90, "--out", "genes");
  const report = () => desk.json("report", "--worth", "genes.json", "--out", "bots");
  expect(await report()).toMatchObject({ exit: 0 });
  expect(desk.read("bots.html")).toMatch(/Which genes matter.*g = 1/);
  await archive.crown("b:s", { g: 1 });
  expect(await report()).toMatchObject({ exit: 2, error: expect.stringContaining("elites in b:s") });
});
