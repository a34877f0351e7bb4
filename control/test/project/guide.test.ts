// @module-tag long
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { deskFor } from "../cli/personactl.ts";
import { launchIn } from "../processes.ts";
import { GODOT, GODOT4, godot4Test, godotTest, pythonTest } from "../programs.ts";
import { KEY, useWorker } from "../served.ts";
import { blocksOf, commandsOf, PAGES } from "./manual.ts";

const newArchive = useWorker();

test.for([
  ["own-game", "json", "starter/spec.json"],
  ["own-game", "python", "starter/evaluator.py"],
  ["godot", "gdscript", "godot4/evaluator.gd"],
])("the first example of %s in %s is what init writes", ([page, language, file]) => {
  expect(blocksOf(page, language)[0]).toBe(readFileSync(`control/${file}`, "utf8"));
});

test("no command in the docs has what cmd.exe would misread: single quotes, a comment after it, or a variable", () => {
  const typed = PAGES.flatMap(commandsOf);
  expect(typed.length).toBeGreaterThan(50);
  expect(typed.filter((line) => /'|\s#|\$|\\$|^export /.test(line))).toEqual([]);
});

for (const [page, word, program, guideTest, runs] of [
  ["own-game", "python3", "python3", pythonTest, 500],
  ["godot", "godot", GODOT4, godot4Test, 1000],
  ["godot3", "godot3-server", GODOT, godotTest, 500],
]) {
  guideTest(`the first commands of ${page} fill its grid with bots that beat the default`, async () => {
    const archive = await newArchive({ rules: { search_seed: 1 } });
    const desk = deskFor(archive);
    const script = blocksOf(page, "sh")
      .slice(0, 2)
      .join("")
      .replace(/^npx personactl serve$/m, "")
      // Where the bots are far ahead after half of the page's runs, those are enough.
      .replace("--runs 1000", `--runs ${runs} --jobs 1`)
      .replaceAll("npx personactl", 'node "$CLI"')
      .replaceAll(`"${word} `, `"${program} `);
    const env = { ...desk.env, CLI: resolve("dist/bin/personactl.js") };
    expect(await launchIn({ cwd: desk.dir, env }, "sh", "-ec", script).ended).toEqual({
      code: 0,
      output: expect.stringMatching(
        /4 of 4 cells filled.*(and [1-4] shown to|[1-4] of 4 elites) beat the default/s,
      ),
    });
  });
}

test("the client page's example posts a run", async () => {
  const archive = await newArchive();
  const desk = deskFor();
  mkdirSync(join(desk.dir, "node_modules"));
  symlinkSync(resolve("."), join(desk.dir, "node_modules/persona-control"));
  const game = `const [url, key] = ${JSON.stringify([archive.url, KEY])}; const play = async () => ({ seconds: 42 });`;
  desk.write("game.mjs", game + blocksOf("client", "js").find((block) => block.includes("Mean so far")));
  const place = { cwd: desk.dir, env: { HOME: desk.dir } };
  expect(await launchIn(place, process.execPath, "game.mjs").ended).toEqual({
    code: 0,
    output: "Mean so far: 42\n",
  });
});
