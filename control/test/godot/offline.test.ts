import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import { SPECS } from "../any-bot/specs.ts";
import { takePort } from "../processes.ts";
import { godotTest as test } from "../programs.ts";
import { useWorker } from "../served.ts";
import { gameOn, newGame } from "./game.ts";

const newArchive = useWorker();

const genomeOf = (w_tank) => ({ v: 1, genes: { w_tank }, weapon_pref: {} });
const BUNDLE = {
  format: "persona-control/bundle",
  version: 1,
  epoch: 3,
  spec: { rules: { max_ticks: 600 } },
  default_genome: genomeOf(0.1),
  bots: [{ name: "Tank-Strong #2", cell: "tank:strong", genome: genomeOf(0.2) }],
};
const REFRESH = `  report("refreshed", yield(Personas.refresh(), "completed"))`;
const LOOK = `
  report("genes", [Personas.genome_for("tank:strong").genes, Personas.genome_for("tank:weak").genes])
  var run = yield(Personas.start_run(), "completed")
  report("learning", Personas.is_learning())
  yield(run.finish({"survival_s": 1}), "completed")
  report("run", fields_of(run))`;

/** A game with a bundle that has seen an elite, and then lost its network. */
async function cutOff(prepare = async () => {}) {
  const setup = await gameOn(await newArchive(), { bundle_path: "res://bundle.json" });
  setup.game.write("bundle.json", BUNDLE);
  await setup.archive.crown("tank:strong", { w_tank: 1.5 });
  await prepare(setup.archive);
  expect(await setup.game.play(REFRESH)).toMatchObject({ refreshed: true });
  setup.gateway.fault = () => "down";
  return setup;
}

test("offline, the cache comes before the bundle, and a local pick counts once it is sent", async () => {
  const { game, gateway } = await cutOff();
  const { genes, run, learning } = await game.play(LOOK, { settings: { picker: { mutate_share: 1 } } });
  expect(genes).toMatchObject([{ w_tank: 1.5 }, { w_tank: 0 }]);
  expect(run).toMatchObject({ source: "local", job: "mutate", verdict: { status: "queued" } });
  expect(learning).toBe(true);

  gateway.fault = () => undefined;
  const { verdicts } = await game.play(`  yield(until_verdicts(1), "completed")`);
  expect(verdicts).toMatchObject([{ run_id: run.id, answer: { genome_hash: run.genome_hash } }]);
});

test("offline, a pin is played once, even across starts", async () => {
  const { game } = await cutOff((archive) =>
    archive.post("/personas/pin", { cell: "tank:weak", genome: genomeOf(-1) }),
  );
  const settings = { picker: { mutate_share: 0, candidate_share: 0 } };
  expect((await game.play(LOOK, { settings })).run.job).toBe("pinned");
  expect((await game.play(LOOK, { settings })).run.job).toBe("elite");
});

test("without a readable cache the bundle plays, and that is no learning run", async () => {
  const { game } = await cutOff();
  writeFileSync(game.stored(".cache")[0], '{"format":1,"personas":{"elites":7}}');
  const { genes, run, learning, troubles } = await game.play(LOOK);
  expect(genes).toEqual([{ w_tank: 0.2 }, { w_tank: 0.1 }]);
  expect(run).toMatchObject({
    source: "fallback",
    persona: "Tank-Strong #2",
    max_ticks: 600,
    verdict: { status: "skipped" },
  });
  expect([learning, run.learning]).toEqual([false, false]);
  expect(troubles.map(({ code }) => code)).toEqual(["storage", "invalid", "unavailable"]);
  expect(game.stored(".queue.")).toEqual([]);
});

test("a silent Worker times out while time stands still, and the default genome of spec.json plays", async () => {
  const { game, gateway } = await gameOn(await newArchive(), { timeout_ms: 100 });
  game.write("spec.json", {
    roles: ["a"],
    skills: ["b"],
    genes: { nerve: { min: 0, max: 1, default: 0.4 } },
  });
  gateway.fault = () => "silent";
  const { run, troubles } = await game.play(`\n  Engine.time_scale = 0${LOOK}`);
  expect(run).toMatchObject({ source: "fallback", cell: "a:b", genome: { genes: { nerve: 0.4 } } });
  expect(troubles.filter(({ code }) => code !== "invalid")).toMatchObject([
    { message: expect.stringContaining("no answer") },
  ]);
});

test("a refused connection is reported, and the run only plays", async () => {
  const { port, close } = await takePort();
  await close();
  const { run, troubles } = await newGame({ url: `http://127.0.0.1:${port}`, key: "k" }).play(LOOK);
  expect(run.source).toBe("fallback");
  expect(troubles).toMatchObject([{ code: "unavailable", message: expect.stringContaining("Cannot reach") }]);
});

test("a bundle of a later version is reported and left out", async () => {
  const game = newGame({ enabled: false, bundle_path: "res://bundle.json" });
  game.write("bundle.json", { ...BUNDLE, version: 2 });
  const { run, troubles } = await game.play(LOOK);
  expect(run.label).toBe("Default genome");
  expect(troubles).toMatchObject([{ message: expect.stringContaining("bundle_path") }]);
});

test("a cell that the spec lacks is told of once, and an empty one is not", async () => {
  const { game } = await cutOff();
  const { troubles } = await game.play(`
  for cell in ["tnak:weak", "tnak:weak", "tank:weak"]:
    Personas.genome_for(cell)`);
  expect(troubles.filter(({ code }) => code === "invalid")).toEqual([
    { code: "invalid", message: '"tnak:weak" is not a known cell, so it plays the default genome.' },
  ]);
});

test("a spec that is beyond the add-on is named as such, and nothing is posted", async () => {
  const { game, archive } = await gameOn(await newArchive(SPECS["a cost with measures"]));
  const { output } = await game.play(`
  var run = yield(Personas.start_run(), "completed")
  report("verdict", yield(run.finish({"survival_s": 1}), "completed"))`);
  expect(output).toContain("which the Godot 3 add-on does not know");
  expect((await archive.get("/personas")).recent).toEqual([]);
});
