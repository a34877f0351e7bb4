import { build } from "esbuild";
import { expect } from "vitest";
import { playArena } from "../../arena/run.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { buildGenome } from "../../model/genes/genome.ts";
import { seededRandom } from "../../model/math/random.ts";

import { browserTest, openBrowser } from "../programs.ts";

browserTest("the arena plays the same in a browser as in Node", async () => {
  const random = seededRandom("browser");
  const orders = Array.from({ length: 30 }, (_, seed) => ({
    genome: buildGenome(DEFAULT_SPEC, (gene) => gene.decode([random.uniform()])),
    role: "tank",
    skill: random.pick(DEFAULT_SPEC.skills),
    seed,
  }));
  const bundle = await build({
    entryPoints: ["control/arena/run.ts"],
    bundle: true,
    globalName: "arena",
    write: false,
  });

  const page = await (await openBrowser()).newPage();
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  expect(await page.evaluate((all) => all.map(window.arena.playArena), orders)).toEqual(
    orders.map(playArena),
  );
});
