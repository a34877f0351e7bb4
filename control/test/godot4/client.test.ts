// What only the Godot 4 add-on has. devices/cases.ts has the rules that it shares with the other clients.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { seededRandom } from "../../model/math/random.ts";
import { rolePlayed } from "../../model/role-played.ts";
import * as godot3 from "../godot/game.ts";
import { GODOT, godot4Test as test } from "../programs.ts";
import { KEY, onResults, useWorker } from "../served.ts";
import { gameOn, newGame } from "./game.ts";

const newArchive = useWorker();

const TYPED = {
  skills: ["très fort"],
  genes: {
    'a"\\v\u0001\v\n😀': { min: 0.0004, max: 0.0126, default: 0.001 },
    rate: { min: 1.23456e-6, max: 0.5, default: 0.01, scale: "log" },
    nudge: { min: 0, max: 0.002, default: 0.0003, step: 1e-6 },
    depth: { type: "int", min: 1, max: 8, default: 3 },
    odd: { type: "int", min: 1, max: 7, step: 2, default: 3 },
    between: { min: 0, max: 1, default: 0.12345 },
    drinks: { type: "bool", default: true },
    opening: { type: "choice", options: ["rush", "eco", "turtle"], default: "eco" },
  },
  weapons: ["bow"],
  measures: { fights: { min: 0, max: 1, bins: 2, labels: ["shy", "bold"] } },
  objective: { kind: "win" },
};
const WON = '{"value": true, "measures": {"fights": 0.9}, "metrics": {"kills": 2}}';

describe("a run", () => {
  test("the manual's example posts a result", async () => {
    const { archive, game } = await gameOn(await newArchive());
    const manual = readFileSync("docs/godot.md", "utf8");
    game.write("example.gd", manual.match(/```gdscript\n(extends Node\n.*?)```/s)[1]);
    const { output } = await game.play(`
      add_child(load("res://example.gd").new())
      await until_verdicts(1)
      await frames(2)`);
    expect(output).toMatch(/: accepted$/m);
    expect(await archive.events("result")).toHaveLength(1);
  });

  test("that waits until its tick limit is capped", async () => {
    const { game } = await gameOn(await newArchive(), { enabled: false, max_ticks: 5 });
    const { outcome } = await game.play(`
      var run = await Personas.start_run()
      await run.finish({"value": await run.until(tree_exited)})
      report("outcome", run.outcome)`);
    expect(outcome).toEqual({ value: 5, capped: true });
  });

  test("has typed genes, and posts its value, measures and metrics under the job's own hash", async () => {
    const worker = "Zoë's\u0007 \t📱";
    const { archive, game } = await gameOn(await newArchive(TYPED));
    const { run, types, learning } = await game.play(
      `
      Personas.worker = input.worker
      var run: Run = await Personas.start_run()
      report("types", ["depth", "rate", "drinks", "opening"].map(func(name): return type_string(typeof(run.genes[name]))))
      run.genes.depth = 99
      var during: bool = Personas.is_learning()
      await run.finish(${WON})
      report("learning", [during, Personas.is_learning()])
      report("run", run)`,
      { input: { worker } },
    );
    expect([types, learning]).toEqual([
      ["int", "float", "bool", "String"],
      [true, false],
    ]);
    expect(run.verdict.answer).toMatchObject({ genome_hash: run.genome_hash, cell: "bold:très fort" });
    expect(await archive.events("result")).toMatchObject([
      { worker, survival_s: 1, measures: { fights: 0.9 }, metrics: { kills: 2 } },
    ]);
  });

  test("with a number that is not finite costs only itself, and a number that nothing keeps is told of", async () => {
    const { game } = await gameOn(await newArchive());
    const { verdicts, troubles } = await game.play(`
      for outcome in [{"value": NAN}, {"value": 1, "metrics": {"x": INF}}, {}, {"value": 1.25e-9, "kills": 3}]:
        await play_run(outcome)`);
    const refused = (field) => ({ code: "invalid", reason: expect.stringContaining(field) });
    expect(verdicts).toMatchObject([
      ...["value", "metrics.x", "survival_s"].map(refused),
      { answer: { mean_s: 1.25e-9 } },
    ]);
    expect(troubles).toMatchObject([{ message: expect.stringContaining('"kills"') }]);
  });

  test("counts for the role that the TypeScript rule gives, ties included", async () => {
    const [random, roles] = [seededRandom("cards"), ["a", "b", "c"]];
    const counts = () =>
      Object.fromEntries(random.sample(roles, random.below(4)).map((role) => [role, random.below(4)]));
    const cases = Array.from({ length: 500 }, () => ({
      target: random.pick(roles),
      taken: counts(),
      offered: counts(),
    }));
    const { played } = await newGame({ enabled: false }).play(
      `
      var result = load("res://addons/persona_control/internal/result.gd")
      report("played", input.cases.map(func(each): return result.role_in(each, input.roles, each.target)))`,
      { input: { cases, roles } },
    );
    expect(played).toEqual(
      cases.map(({ target, taken, offered }) => rolePlayed(roles, target, taken, offered)),
    );
  });

  test("keeps its lease and is posted while the tree is paused and time stands still", async () => {
    const { game, bodies } = await gameOn(await newArchive(), { lease_s: 1, worker: "w" });
    const playing = game.start(`
      get_tree().paused = true
      Engine.time_scale = 0
      var run: Run = await Personas.start_run()
      await until_told("end")
      await run.finish({"value": 1})`);
    await playing.waitsAt("end");
    await expect
      .poll(() => bodies("/personas/jobs/heartbeat").length, { timeout: 60_000 })
      .toBeGreaterThan(1);
    playing.go("end");
    const [verdict] = (await playing.reports()).verdicts;
    expect(bodies("/personas/jobs/heartbeat")[0]).toEqual({ worker: "w", job_ids: [verdict.result.job_id] });
  });

  test("works with a held learn key, which asks only once for a genome that it may not read", async () => {
    const archive = await newArchive();
    const { key } = await archive.post("/keys", { name: "build", scope: "learn", archive: archive.name });
    const { game, sent } = await gameOn(archive, { key });
    const { verdicts, troubles } = await game.play(`
      await play_run()
      for _try in 2:
        await Personas.find_genome("0123456789abcdef")`);
    expect([verdicts[0].status, troubles]).toEqual(["accepted", []]);
    expect(sent("/personas/genomes/0123456789abcdef")).toHaveLength(1);
  });
});

describe("offline", () => {
  test("every kind of gene is varied, the Worker counts what was played, and the game's random numbers are left alone", async () => {
    const { archive, game, gateway } = await gameOn(await newArchive(TYPED));
    await game.play("  await Personas.refresh()");
    gateway.fault = () => ({ status: 502 });
    const { runs, draws } = await game.play(`
      seed(7)
      var undisturbed := randi()
      seed(7)
      Personas.queued()
      Personas._device._picker.random.seed = 1
      var runs := []
      for _each in 20:
        runs.append(await play_run(${WON}))
      report("draws", [undisturbed, randi()])
      report("runs", runs)`);
    gateway.fault = () => undefined;
    const { verdicts } = await game.play("  await until_verdicts(20)");
    expect(draws[1]).toBe(draws[0]);
    expect(verdicts.filter(({ answer }) => !answer || answer.warnings)).toEqual([]);
    const counted = (await archive.events("result")).map(({ genome }) => genome.genes);
    const tidy = (genes) =>
      JSON.parse(JSON.stringify(genes), (_, value) =>
        typeof value === "number" ? Number(value.toPrecision(14)) : value,
      );
    expect(counted).toEqual(runs.map(({ genes }) => tidy(genes)));
    expect([1, 3, 5, 7]).toEqual(expect.arrayContaining(runs.map(({ genes }) => genes.odd)));
    for (const name of Object.keys(TYPED.genes))
      expect(new Set(counted.map((genes) => genes[name])).size, name).toBeGreaterThan(1);
  });

  test("a pin is played once, even across starts, and children come from the cached elite", async () => {
    const { archive, game, gateway } = await gameOn(await newArchive());
    await archive.crown("tank:strong", { w_tank: 1.5 });
    await archive.post("/personas/pin", { cell: "tank:weak", genome: { v: 1, genes: { w_tank: -1 } } });
    await game.play("  await Personas.refresh()");
    gateway.fault = () => "down";
    expect((await game.play('  report("run", await play_run())')).run).toMatchObject({
      source: "local",
      kind: "pinned",
      genes: { w_tank: -1 },
    });
    const { runs } = await game.play(`
      var runs := []
      Personas.queued()
      Personas._device._picker.random.seed = 1
      for _each in 6:
        runs.append(await Personas.start_run())
      report("runs", runs)`);
    const [elite] = (await archive.get("/personas")).elites;
    expect(runs.map(({ kind }) => kind)).not.toContain("pinned");
    expect(new Set(runs.filter(({ kind }) => kind === "mutate").map(({ parent_id }) => parent_id))).toEqual(
      new Set([elite.genome_hash]),
    );
  });

  test("a bundle's mix is drawn by its shares, with typed genes", async () => {
    const { game } = await gameOn(await newArchive(), { bundle_path: "res://bundle.json", enabled: false });
    const genomeOf = (depth) => ({ v: 1, genes: { depth }, weapon_pref: {} });
    const mix = [
      ["s", 2, 0.75],
      ["s", 3, 0.25],
      ["t", 4, 1],
    ].map(([skill, depth, share]) => ({ name: "Bot", skill, genome: genomeOf(depth), share }));
    game.write("spec.json", { genes: { depth: { type: "int", min: 1, max: 9, default: 1 } }, versus: {} });
    game.write("bundle.json", {
      format: "persona-control/bundle",
      version: 1,
      default_genome: genomeOf(1),
      bots: [],
      mix,
    });
    const { depths } = await game.play(
      `  report("depths", range(2000).map(func(_index): return str(Personas.draw_bot("s").genes.depth)))`,
    );
    expect(new Set(depths)).toEqual(new Set(["2", "3"]));
    expect(depths.filter((depth) => depth === "2").length / 2000).toBeCloseTo(0.75, 1);
  });

  test("the cache comes first, then the bundle, then the spec's default, and an unknown cell is told of once", async () => {
    const spec = {
      roles: ["a", "b", "c"],
      skills: ["s"],
      genes: { depth: { type: "int", min: 1, max: 9, default: 1 } },
    };
    const genomeOf = (depth) => ({ v: 1, genes: { depth }, weapon_pref: {} });
    const bots = ["a:s", "b:s"].map((cell) => ({ name: "Shipped", cell, genome: genomeOf(2) }));
    const { archive, game, gateway } = await gameOn(await newArchive(spec), {
      bundle_path: "res://bundle.json",
      timeout_ms: 5000,
    });
    game.write("spec.json", spec);
    game.write("bundle.json", {
      format: "persona-control/bundle",
      version: 1,
      default_genome: genomeOf(1),
      bots,
      spec: { rules: { max_ticks: 600 } },
    });
    await archive.crown("a:s", { depth: 3 });
    const LOOK = `  report("depths", ["a:s", "b:s", "c:s", "typo:s", "typo:s"].map(func(cell): return str(Personas.genome_for(cell).genes.depth)))`;
    expect(await game.play(`  await Personas.refresh()\n${LOOK}`)).toMatchObject({
      depths: ["3", "2", "1", "1", "1"],
      troubles: [{ message: '"typo:s" is not a known cell, so it plays the default genome.' }],
    });

    writeFileSync(game.stored(".cache")[0], '{"format":1,"personas":{"elites":7}}');
    gateway.fault = () => "silent";
    const { depths, run, troubles } = await game.play(
      `  Engine.time_scale = 0\n${LOOK}\n  report("run", await play_run())`,
      { settings: { timeout_ms: 100 } },
    );
    expect(depths).toEqual(["2", "2", "1", "1", "1"]);
    expect(run).toMatchObject({
      source: "fallback",
      learning: false,
      persona: "Shipped",
      max_ticks: 600,
      verdict: { status: "skipped" },
    });
    expect(troubles).toMatchObject([
      { code: "storage" },
      { code: "invalid" },
      { message: expect.stringContaining("no answer") },
    ]);
  });
});

describe("the queue on disk", () => {
  test("has a result when finish returns, and sends a draft that a kill left whole", async () => {
    const { game } = await gameOn(await newArchive());
    const playing = game.start(`
      for run in [await Personas.start_run(), await Personas.start_run()]:
        run.finish({"value": 8})
      print("WAITING never")
      OS.delay_msec(600000)`);
    await playing.waitsAt("never");
    await playing.kill();
    const [torn, whole] = game.stored(".queue.");
    truncateSync(torn, 40);
    for (const path of [torn, whole]) renameSync(path, `${path}.draft`);
    expect((await game.play("  await Personas.flush()")).verdicts).toMatchObject([
      { code: "unreadable" },
      { status: "accepted" },
    ]);
  });

  test("is not needed for a result to be sent", async () => {
    const { game, gateway } = await gameOn(await newArchive(), { folder: "res://" });
    game.write(createHash("sha256").update(gateway.url).digest("hex").slice(0, 16), "a file in its place");
    const { verdicts, troubles } = await game.play("  await play_run()");
    expect(verdicts).toMatchObject([{ status: "accepted" }]);
    expect(troubles).toContainEqual({ code: "storage", message: expect.stringContaining("memory only") });
  });

  test.skipIf(!GODOT)("of the Godot 3 add-on is taken over, with the device's name", async () => {
    const { archive, game: old, gateway } = await godot3.gameOn(await newArchive());
    gateway.fault = onResults(() => "down");
    await old.play('  yield(play_runs([{"survival_s": 3}]), "completed")');
    gateway.fault = () => undefined;
    const game = newGame({ url: gateway.url, key: KEY, archive: archive.name });
    cpSync(join(old.dir, "godot/app_userdata"), join(game.dir, "godot/app_userdata"), { recursive: true });
    await game.play("  await play_run()");
    const [first, second] = await archive.events("result");
    expect([first.survival_s, second.worker]).toEqual([3, first.worker]);
  });
});

describe("settings", () => {
  test("switched off, it makes no request and writes no file", async () => {
    const { game, gateway } = await gameOn(await newArchive(), { enabled: false });
    const { verdicts, refreshed } = await game.play(`
      await play_run()
      report("refreshed", await Personas.refresh())
      await Personas.close()`);
    expect([verdicts[0].status, refreshed, gateway.requests, game.stored("")]).toEqual([
      "skipped",
      false,
      [],
      [],
    ]);
  });

  test("switching off ends a wait and cancels the run, until it is switched on", async () => {
    const { game, gateway } = await gameOn(await newArchive(), { timeout_ms: 3600_000 });
    const playing = game.start(`
      await Personas.start_run()
      await until_told("silent")
      Personas.start_run()
      await until_told("asked")
      Personas.enabled = false
      await frames(2)
      await Personas.latest_run.finish({"value": 1})
      Personas.enabled = true
      await play_run()`);
    await playing.waitsAt("silent");
    gateway.fault = () => {
      gateway.fault = () => undefined;
      playing.go("asked");
      return "silent";
    };
    playing.go("silent");
    expect((await playing.reports()).verdicts.map(({ status }) => status)).toEqual([
      "cancelled",
      "skipped",
      "accepted",
    ]);
  });

  test("with no url, it uses the Worker that is served from the project's folder", async () => {
    const archive = await newArchive();
    const game = newGame({ archive: archive.name });
    mkdirSync(join(game.dir, ".persona-control"));
    game.write(".persona-control/url", `${archive.url}\n`);
    game.write(".persona-control/key", `${KEY}\n`);
    expect((await game.play("  await play_run()")).verdicts).toMatchObject([{ status: "accepted" }]);
  });

  test("a bad one is named, and runs only play", async () => {
    const { game, gateway } = await gameOn(await newArchive());
    const mistakes = [
      { url: "" },
      { url: "example.com" },
      { key: "" },
      { key: `${KEY}\nX: y` },
      { archive: "Main" },
      { archive: "main\n" },
      { build: "b".repeat(65) },
      { queue_limit: 0 },
    ];
    const { reasons, output } = await game.play(
      `
      Personas.enabled = false
      var reasons := []
      for mistake in input.mistakes:
        var client = Personas.get_script().new()
        client.set(mistake.keys()[0], mistake.values()[0])
        add_child(client)
        reasons.append((await (await client.start_run()).finish({"value": 1})).reason)
      report("reasons", reasons)`,
      { input: { mistakes } },
    );
    expect(reasons.map((reason) => reason.split(" ")[0])).toEqual(mistakes.flatMap(Object.keys));
    expect(output).toMatch(/WARNING.*queue_limit must be between/);
    expect([output.includes(KEY), gateway.requests]).toEqual([false, []]);
  });

  test("Retry-After is read as seconds or as a date, up to a day", async () => {
    const now = Date.UTC(2030, 10, 30, 23, 59, 0);
    const asked = ["7", ...[90_000, -1000].map((ms) => new Date(now + ms).toUTCString()), "9999999", "soon"];
    const { waits } = await newGame({ enabled: false }).play(
      `
      var retry_after = load("res://addons/persona_control/internal/retry_after.gd")
      report("waits", input.asked.map(func(asked): return retry_after.wait_ms(["Retry-After: " + asked], input.now)))`,
      { input: { asked, now: now / 1000 } },
    );
    expect(waits).toEqual([7000, 90_000, 0, 86_400_000, 0]);
  });
});
