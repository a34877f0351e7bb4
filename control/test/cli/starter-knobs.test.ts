import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readKnobsFile } from "../../cli/files/knobs-file.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { identifiedDefault } from "../../model/genes/genome.ts";
import { knobsOf, roundValues } from "../../model/knobs.ts";
import { homeIn } from "../devices/godot-project.ts";
import { GODOT4, godot4Test, pythonTest } from "../programs.ts";
import { deskFor } from "./personactl.ts";

const DUNGEON = { aggression: 0.5, caution: 0.6, blunder: 0.1, lookahead: 4, drinks: true, weapon: "bow" };
const CHASE = { fear: 0.1, sight: 130, sidestep: 0.5, foresight: 12, sprints: true, goes_for: "nearest" };
const ARENA = [process.execPath, join(process.cwd(), "dist/bin/arena-evaluator.js")];

for (const [game, gameTest, [program, ...words], genome, skills, seeds] of [
  ["python", pythonTest, ["python3", "evaluator.py"], { genes: DUNGEON }, ["novice", "expert"], 4],
  ["node", test, [process.execPath, "evaluator.mjs"], { genes: DUNGEON }, ["novice", "expert"], 4],
  ["godot4", godot4Test, [GODOT4, "--headless", "-s", "evaluator.gd"], { v: 1, genes: CHASE }, ["expert"], 3],
  ["arena", test, ARENA, identifiedDefault(DEFAULT_SPEC).genome, ["median"], 8],
]) {
  gameTest(`${game}: the defaults in knobs.json are the game's, and every knob changes a run`, async () => {
    const desk = deskFor();
    if (game === "arena") desk.write("knobs.json", (await desk.run("arena", "--print-knobs")).output);
    else await desk.run("init", "--engine", game);
    const knobs = knobsOf(readKnobsFile(join(desk.dir, "knobs.json")));
    const settings = [
      undefined,
      Object.fromEntries(knobs.map((knob) => [knob.name, knob.default])),
      ...knobs.map((knob) => ({
        [knob.name]: roundValues(knob, 2).findLast((value) => value !== knob.default),
      })),
    ];
    const jobs = skills.flatMap((skill) =>
      Array.from({ length: seeds }, (_, seed) => ({
        job_id: "a",
        genome,
        role: "tank",
        skill,
        seed,
      })),
    );
    const input = settings
      .flatMap((knobs) => jobs.map((job) => `${JSON.stringify({ ...job, knobs })}\n`))
      .join("");
    const env = { ...process.env, ...homeIn(desk.dir) };
    const answers = spawnSync(program, words, { cwd: desk.dir, env, input, encoding: "utf8" }).stdout.match(
      /^\{.*/gm,
    );
    expect(answers.filter((line) => !line.includes("error"))).toHaveLength(settings.length * jobs.length);
    const [plain, usual, ...changed] = settings.map(() => answers.splice(0, jobs.length).join());
    expect(usual).toBe(plain);
    expect(knobs.filter((_, index) => changed[index] === plain).map(({ name }) => name)).toEqual([]);
  });
}
