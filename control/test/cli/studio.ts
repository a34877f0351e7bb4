import { deskFor } from "./personactl.ts";

const UNIT = { min: 0, max: 1, default: 0.5 };
export const SPEC = {
  roles: ["archer", "knight"],
  skills: ["s"],
  rules: { search_seed: 1 },
  genes: { bow: { ...UNIT, role: "archer" }, sword: { ...UNIT, role: "knight" } },
};

/** A bot lives on its bow or its sword. `patch` is code that may change `power`, or fail. */
const GAME = `import { createInterface } from "node:readline";
import { readFileSync, writeFileSync } from "node:fs";
const [patch, input, output] = process.argv.slice(2);
const lines = input ? readFileSync(input, "utf8").trim().split("\\n") : createInterface({ input: process.stdin });
const code = "(async () => {" + readFileSync(patch, "utf8") + "})()";
for await (const line of lines) {
  const { job_id, role, seed, genome: { genes } } = JSON.parse(line);
  const power = { archer: genes.bow, knight: genes.sword };
  await eval(code);
  const value = 100 * (0.1 + power[role]) * (1 + 0.3 * Math.sin(seed));
  const answer = JSON.stringify({ job_id, value, metrics: { arrows: power.archer, steps: seed % 9 } });
  if (output) writeFileSync(output, answer + "\\n", { flag: "a" });
  else console.log(answer);
}`;

/** A folder with that game, whose archive has an archer and a knight. `build` gives the command of a build. */
export async function studio(newArchive, more) {
  const archive = await newArchive({ ...SPEC, ...more });
  await archive.crown("archer:s", { bow: 0.9, sword: 0.1 });
  await archive.crown("knight:s", { bow: 0.1, sword: 0.9 });
  const desk = deskFor(archive);
  let builds = 0;
  desk.write("game.mjs", GAME);
  const build = (patch = "") => `node game.mjs ${desk.write(`patch${builds++}.js`, patch)}`;
  return {
    archive,
    desk,
    build,
    builds: (patch) => ["--before", build(), "--after", build(patch), "--out", "out"],
  };
}
