import { spawnSync } from "node:child_process";
import { describe, expect, onTestFinished } from "vitest";
import { LineEvaluator } from "../../cli/evaluator/line-evaluator.ts";
import { deskFor } from "../cli/personactl.ts";
import { expectNoFault, homeIn } from "../devices/godot-project.ts";
import { GODOT4, godot4Test as test } from "../programs.ts";

const GENES = { fear: 4, sight: 130, sidestep: 0.5, foresight: 12, sprints: true, goes_for: "nearest" };
const orderOf = (seed, genes = GENES) => ({
  job_id: `job-${seed}`,
  genome: { v: 1, genes, weapon_pref: {} },
  role: "careful",
  skill: "expert",
  seed,
});

/** The starter's folder, with `body` as the evaluator's `_play` if it is given. */
async function starter(body) {
  const desk = deskFor();
  await desk.run("init", "--engine", "godot4");
  const head = 'extends "res://addons/persona_control/evaluator.gd"\nfunc _play(job: Job) -> Dictionary:';
  if (body) desk.write("evaluator.gd", `${head}${body}\n`);
  return desk;
}

function answersTo({ dir }, orders, ...flags) {
  const { stdout, stderr, status } = spawnSync(GODOT4, ["--headless", ...flags, "-s", "evaluator.gd"], {
    cwd: dir,
    env: homeIn(dir),
    input: orders.map((order) => `${JSON.stringify(order)}\n`).join(""),
    encoding: "utf8",
    timeout: 100_000,
  });
  expectNoFault(stderr);
  expect([status, stderr]).toEqual([0, expect.not.stringContaining("WARNING")]);
  return stdout.match(/^\{.*/gm).map((line) => JSON.parse(line));
}

test("the example's scene gives one result for one seed, whatever came before and with --fixed-fps or without", async () => {
  const desk = await starter();
  const orders = [1, 2, 3, 1, 2 ** 31 + 5].map((seed) => orderOf(seed));
  const answers = answersTo(desk, [...orders, { ...orderOf(4), max_ticks: 5 }]);
  expect(answers.pop()).toMatchObject({ value: 0, capped: true });
  expect(answers[0].capped).toBe(false);
  expect(answers[3]).toEqual(answers[0]);
  expect(new Set(answers.map(({ measures }) => measures.danger)).size).toBe(4);
  expect(answersTo(desk, orders.toReversed(), "--fixed-fps", "60")).toEqual(answers.toReversed());
});

test.for([[[]], [["--fixed-fps", "60"]]])(
  "with the flags %j, a minute of the game keeps the project's tick",
  async ([flags]) => {
    const desk = await starter(`
	var first := Engine.get_physics_frames()
	await create_timer(60.0, false, true).timeout
	return {"value": Engine.get_physics_frames() - first, "tick": root.get_physics_process_delta_time()}`);
    const [{ value, tick }] = answersTo(desk, [orderOf(1)], ...flags);
    expect(tick).toBeCloseTo(1 / 60, 12);
    expect(Math.abs(value - 3600)).toBeLessThanOrEqual(1);
  },
);

test("a job has typed genes, however long its line and though the spec has comments", async () => {
  const desk = await starter(`
	var types := job.genes.values().slice(0, 4).map(func(gene): return type_string(typeof(gene)))
	return {"value": randi(), "types": types, "said": [job.cell, job.run_seed, job.max_ticks, job.genes.size()]}`);
  desk.write(
    "spec.json",
    `\uFEFF{ // "genes": {}\r\n "$schema": "http://a/*b", /* c */ "genes": {"depth": {"type": "int"}, "rate": {},},}`,
  );
  const padding = Array.from({ length: 1200 }, (_, n) => [`é${"g".repeat(60)}${n}`, n]);
  const genes = { depth: 3, rate: 1, on: true, lead: "fast", ...Object.fromEntries(padding) };
  const answers = answersTo(
    desk,
    [7, 8, 7].map((seed) => ({ ...orderOf(seed, genes), max_ticks: 9 })),
  );
  expect(answers[0]).toMatchObject({
    types: ["int", "float", "bool", "String"],
    said: ["careful:expert", 7, 9, 1204],
  });
  expect(answers[1].value).not.toBe(answers[0].value);
  expect(answers[2].value).toBe(answers[0].value);
});

test("a job's knobs have the types of knobs.json, and a whole number that it lacks is an int", async () => {
  const desk = await starter(`
	return {"value": 1, "types": job.knobs.values().map(func(knob): return type_string(typeof(knob)))}`);
  const knobs = { coins: 3, mine_speed: 200, deadly_mines: false, edges: "wrap", lives: 2, pace: 0.5 };
  expect(answersTo(desk, [{ ...orderOf(1), knobs }, orderOf(1)]).map(({ types }) => types)).toEqual([
    ["int", "float", "bool", "String", "int", "float"],
    [],
  ]);
});

test("a run's nodes and its pause are gone before the next, and the game's own client is off", async () => {
  const desk = await starter(`
	var found := [root.get_child_count(), paused, root.get_node("Personas").enabled]
	root.add_child(Node.new())
	paused = true
	return {"value": 1, "found": found}`);
  expect(answersTo(desk, [orderOf(1), orderOf(2)]).map(({ found }) => found)).toEqual(
    Array(2).fill([1, false, false]),
  );
});

describe("a script error fails its job with its message, and the next job is played", () => {
  const BROKEN = "extends Node\nfunc _physics_process(_delta):\n\tstep()\nfunc step():\n\tprint({}.nope)\n";
  const CASES = {
    "in _play": ["return {}.nope", /'nope'.*evaluator\.gd:\d+/],
    "in a scene that never ends": [
      'root.add_child(load("res://broken.gd").new())\n\t\tawait root.tree_exited',
      /'nope'.*in step, at res:\/\/broken\.gd:5/,
    ],
    "in a loop that never yields": [
      'var game = load("res://broken.gd").new()\n\t\twhile true: game.step()',
      /'nope'.*broken\.gd:5/,
    ],
    "before a result that looks sound": ['load("res://broken.gd").new().step()', /'nope'/],
    "in a script that does not parse": ['load("res://unparsed.gd")', /Parse Error.*unparsed\.gd:1/],
    "that leaves no outcome": ["return {}", /must give a Dictionary/],
  };
  test.for(Object.keys(CASES))("%s", async (name) => {
    const [lines, message] = CASES[name];
    const desk = await starter(`\n\tif job.run_seed == 2:\n\t\t${lines}\n\treturn {"value": job.run_seed}`);
    desk.write("broken.gd", BROKEN);
    desk.write("unparsed.gd", "const A = (");
    const command = `cd ${desk.dir} && HOME=. XDG_DATA_HOME=${desk.dir} ${GODOT4} --headless -s evaluator.gd`;
    const evaluator = new LineEvaluator({ command, timeoutMs: 100_000, notice: expect.unreachable });
    onTestFinished(() => evaluator.close());
    const answers = [];
    for (const seed of [1, 2, 3])
      await evaluator.play([orderOf(seed)], (_id, answer) => answers.push(answer));
    expect(answers).toMatchObject([
      { outcome: { value: 1 } },
      { error: expect.stringMatching(message) },
      { outcome: { value: 3 } },
    ]);
  });
});

test("an exported game plays jobs only if its project allows it, and then in place of its main scene", async () => {
  const desk = await starter();
  const project = desk.read("project.godot");
  const options = { cwd: desk.dir, env: homeIn(desk.dir), encoding: "utf8", timeout: 100_000 };
  const start = () =>
    spawnSync(GODOT4, ["--headless", "--fixed-fps", "60", "--", "--evaluate"], {
      ...options,
      input: `${JSON.stringify(orderOf(1))}\n`,
    });
  expect(start()).toMatchObject({ status: 1, stderr: expect.stringContaining("evaluator_path") });

  // "pc" stands for a feature tag of the export preset.
  desk.write("project.godot", `${project}[persona_control]\nevaluator_path.pc="res://evaluator.gd"\n`);
  desk.write("coin_chase/watch.gd", 'extends Node2D\nfunc _enter_tree():\n\tprinterr("The main scene")');
  const { stdout, stderr } = start();
  expect(stderr).toBe("");
  expect([JSON.parse(stdout.match(/^\{.*/m)[0])]).toEqual(answersTo(desk, [orderOf(1)]));
});

test("a watched game takes at least its own time, even under --fixed-fps", async () => {
  const desk = await starter(`
	var clock := preload("res://addons/persona_control/internal/fast_clock.gd").new()
	await clock.start(self, true)
	var began := Time.get_ticks_msec()
	await job.until(root.tree_exited)
	return {"value": Time.get_ticks_msec() - began}`);
  const [{ value }] = answersTo(desk, [{ ...orderOf(1), max_ticks: 16 }], "--fixed-fps", "60");
  expect(value).toBeGreaterThanOrEqual(250);
});

test("an evaluator that names a class of a project which was never imported fails with the command that imports it", async () => {
  const desk = await starter('\n\treturn {"value": Rules.LIVES}');
  desk.write("rules.gd", "class_name Rules\nconst LIVES := 3\n");
  const command = `cd ${desk.dir} && HOME=. XDG_DATA_HOME=${desk.dir} ${GODOT4} --headless -s evaluator.gd`;
  const evaluator = new LineEvaluator({ command, timeoutMs: 60_000, notice() {} });
  const errors = [];
  await evaluator.play([orderOf(1)], (_id, { error }) => errors.push(error));
  expect(errors).toEqual([expect.stringMatching(/"Rules" not declared.*godot --headless --import/s)]);
});
