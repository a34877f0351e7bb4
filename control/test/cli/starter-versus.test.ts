import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readKnobsFile } from "../../cli/files/knobs-file.ts";
import { knobsOf } from "../../model/knobs.ts";
import { homeIn } from "../devices/godot-project.ts";
import { GODOT4, godot4Test, pythonTest } from "../programs.ts";
import { deskFor } from "./personactl.ts";

const CIRCLE = ["knights", "militia", "ogres"];
const genomeOf = (troops) => ({ v: 1, genes: { troops, fury: 0.3, focus: 0.8, caution: 0.3 } });
const GAMES = 300;

for (const [engine, engineTest, [program, ...words]] of [
  ["python", pythonTest, ["python3", "evaluator.py"]],
  ["node", test, [process.execPath, "evaluator.mjs"]],
  ["godot4", godot4Test, [GODOT4, "--headless", "--fixed-fps", "60", "-s", "evaluator.gd"]],
]) {
  engineTest(
    `${engine}: the skirmish has a circle, a better first seat, and the knobs of knobs.json`,
    async () => {
      const desk = deskFor();
      expect(
        (await desk.run("init", "--versus", "--engine", engine)).output.trim().split("\n").at(-1),
      ).toContain("matchups");
      const knobs = knobsOf(readKnobsFile(join(desk.dir, "knobs.json")));
      const match = (own, other, more, length = GAMES) =>
        Array.from({ length }, (_, seed) => {
          const opponent = { genome: genomeOf(other), role: other, skill: "expert" };
          return {
            job_id: "a",
            genome: genomeOf(own),
            role: own,
            skill: "expert",
            opponent,
            seat: seed % 2,
            seed,
            ...more,
          };
        });
      const circle = (more, length) =>
        CIRCLE.map((own, at) => match(own, CIRCLE[(at + 1) % 3], more, length));
      const settings = [
        {},
        Object.fromEntries(knobs.map((knob) => [knob.name, knob.default])),
        ...knobs.map((knob) => ({ [knob.name]: knob.decode([0]) })),
      ];
      const lots = [
        ...circle(),
        match("ogres", "ogres", { seat: 0 }),
        ...settings.map((knobs) => circle({ knobs }, 60).flat()),
      ];
      const input = lots
        .flat()
        .map((job) => `${JSON.stringify(job)}\n`)
        .join("");
      const env = { ...process.env, ...homeIn(desk.dir) };
      const answers = spawnSync(program, words, { cwd: desk.dir, env, input, encoding: "utf8" }).stdout.match(
        /^\{.*/gm,
      );
      const values = lots.map((lot) => answers.splice(0, lot.length).map((line) => JSON.parse(line).value));
      for (const own of values.splice(0, 4))
        expect(own.reduce((a, b) => a + b) / GAMES).toBeGreaterThan(0.55);
      const [plain, usual, ...changed] = values.map(String);
      expect(usual).toBe(plain);
      expect(knobs.filter((_, at) => changed[at] === plain).map(({ name }) => name)).toEqual([]);
    },
  );
}

test("Godot 3 has no game of two sides", async () => {
  expect(await deskFor().run("init", "--versus", "--godot")).toMatchObject({
    code: 2,
    output: expect.stringContaining("no opponent or seat"),
  });
});

test("worth --field --relearn plays adapted bots, and the balance command that it prints keeps --field", async () => {
  const desk = deskFor();
  await desk.run("init", "--versus", "--engine", "node");
  desk.write("bots.json", {
    spec: JSON.parse(desk.read("spec.json")),
    elites: CIRCLE.map((role) => ({ cell: `${role}:expert`, genome: genomeOf(role) })),
  });
  desk.write("knobs.json", { ogres_damage: { type: "int", min: 2, max: 22, step: 20, default: 22 } });
  const flags = "--field --archive-file bots.json --knobs knobs.json --relearn 20 --runs 900".split(" ");
  const { code, output } = await desk.run(
    "worth",
    "--evaluator",
    `"${process.execPath}" evaluator.mjs`,
    ...flags,
  );
  expect(output).toMatch(/against the field changes by −\d+ points .* for ogres/);
  expect(output).toMatch(/balance .* --set ogres_damage=2 --field/);
  expect(code).toBe(0);
});
