import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { deskFor } from "../cli/personactl.ts";
import { launchIn } from "../processes.ts";
import { GODOT, godotTest, pythonTest } from "../programs.ts";
import { KEY, useWorker } from "../served.ts";

const newArchive = useWorker();

function blocksOf(page, language) {
  const blocks = readFileSync(`docs/${page}.md`, "utf8").matchAll(
    new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"),
  );
  return [...blocks].map(([, code]) => code);
}

test.for([
  ["json", "spec.json"],
  ["python", "evaluator.py"],
  ["gdscript", "godot3/evaluator.gd"],
])("the guide's %s is what init writes", ([language, file]) => {
  expect(blocksOf("own-game", language)[0]).toBe(readFileSync(`control/starter/${file}`, "utf8"));
});

for (const [word, guideTest] of [
  ["python3", pythonTest],
  ["godot3-server", godotTest],
]) {
  guideTest(`the guide's commands for ${word} fill its grid with bots that beat the default`, async () => {
    const archive = await newArchive();
    const desk = deskFor(archive);
    const block = blocksOf("own-game", "sh").find((code) => code.includes(`--evaluator '${word}`));
    const commands = block
      .split("\n")
      .filter((line) => line.startsWith("npx personactl") && !line.includes(" serve "));
    const script = commands
      .join("\n")
      .replaceAll("npx personactl", 'node "$CLI"')
      .replaceAll("godot3-server", GODOT);
    const env = {
      PATH: process.env.PATH,
      HOME: desk.dir,
      CLI: resolve("dist/bin/personactl.js"),
      CONTROL_URL: archive.url,
      CONTROL_KEY: KEY,
      CONTROL_ARCHIVE: archive.name,
    };
    expect(await launchIn({ cwd: desk.dir, env }, "sh", "-ec", script).ended).toEqual({
      code: 0,
      output: expect.stringMatching(/4 of 4 cells filled.*[1-4] of 4 elites beat the default/s),
    });
  });
}

test("the client page's example posts a run", async () => {
  const archive = await newArchive();
  const desk = deskFor();
  mkdirSync(join(desk.dir, "node_modules"));
  symlinkSync(resolve("."), join(desk.dir, "node_modules/persona-control"));
  const game = `const [url, key] = ${JSON.stringify([archive.url, KEY])}; const play = async () => ({ seconds: 42 });`;
  desk.write("game.mjs", game + blocksOf("client", "js")[0]);
  const place = { cwd: desk.dir, env: { HOME: desk.dir } };
  expect(await launchIn(place, process.execPath, "game.mjs").ended).toEqual({
    code: 0,
    output: "Mean so far: 42\n",
  });
});
