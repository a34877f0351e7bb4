// The released command and client parse answers strictly, so they notice any new key in a spec, or any new kind.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { deskFor, fakeGame, SMALL_SPEC } from "../cli/personactl.ts";
import { unpack } from "../fixtures.ts";
import { launchIn } from "../processes.ts";
import { KEY, useWorker } from "../served.ts";

const newArchive = useWorker();
const dir = mkdtempSync(join(tmpdir(), "released-"));

beforeAll(async () => {
  unpack("programs", dir);
  await build({
    absWorkingDir: dir,
    entryPoints: { personactl: "control/cli/personactl.ts", client: "control/client/node.ts" },
    outdir: "dist/bin",
    bundle: true,
    platform: "node",
    format: "esm",
    nodePaths: [resolve("node_modules")],
    external: ["miniflare"],
    mainFields: ["module", "main"],
    define: { __filename: "import.meta.filename" },
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
});
afterAll(() => rmSync(dir, { recursive: true }));

test("the released command learns, and reads every kind of answer", async () => {
  const desk = deskFor(await newArchive(), {}, join(dir, "dist/bin/personactl.js"));
  const run = async (...args) => {
    const answer = await desk.json(...args);
    expect(answer, args.join(" ")).toMatchObject({ exit: 0, ok: true });
    return answer;
  };
  const { flags } = fakeGame("lines");
  await run("spec", "apply", desk.write("spec.json", SMALL_SPEC));
  const { id } = (await run("snapshot", "take", "start")).snapshot;
  expect(await run("evolve", "--runs", 240, "--worker", "w", ...flags)).toMatchObject({
    posted: 240,
    cells_filled: 2,
  });
  await run("evolve", "--runs", 10, "--picker", "classic", "--worker", "bad", ...flags);
  await run("calibrate");
  await run("exclusions", "add", "--worker", "bad", "--reason", "a test");
  await run("pin", "a:s");
  await run("snapshot", "fork", id, "fork");
  await run("export", "--out", "elites.json");
  const experiment = await run("experiment", "define", desk.write("what-if.json", { snapshot_id: id }));
  await run("experiment", "run", experiment.experiment.id);
  expect((await run("replay", "run", id)).replay.summary).toMatchObject({ approximate: 0, diverged: 0 });
  await run("compare", "fork", "main");
  await run("benchmark", "--n", 2, ...flags);
  for (const command of [
    "status",
    "judges",
    "workers",
    "exclusions",
    "events",
    "archives",
    "keys",
    "doctor",
  ]) {
    await run(command);
  }
  await run("epoch", "--build", "2");
  expect((await run("seed", "elites.json")).seeds).toHaveLength(2);
});

test("the released client leases a run and has its result accepted", async () => {
  const archive = await newArchive(SMALL_SPEC);
  await archive.crown("a:s", { g: 0.5 });
  const game = `
    import { createClient, memoryStore } from "./dist/bin/client.js";
    const onError = (error) => console.log(error.message);
    const client = createClient({ url: "${archive.url}", key: "${KEY}", archive: "${archive.name}", store: memoryStore(), onError });
    const run = await client.startRun();
    console.log(run.source, (await run.finish({ survival_s: 5 })).status, (await client.genomeFor("a:s")).genes.g);`;
  const { output } = await launchIn({ cwd: dir }, process.execPath, "--input-type=module", "-e", game).ended;
  expect(output).toBe("server accepted 0.5\n");
});
