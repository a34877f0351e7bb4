import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { LineEvaluator } from "../../cli/evaluator/line-evaluator.ts";
import { scratchDir } from "../processes.ts";
import { GODOT4, godot4Test as test } from "../programs.ts";

/** Gives a function that has the leaky game play one of its cases, and what the user is told meanwhile. */
function leakyGame() {
  const dir = scratchDir();
  cpSync(join(import.meta.dirname, "leaky"), dir, { recursive: true });
  cpSync("control/godot4/addons", join(dir, "addons"), { recursive: true });
  const told = [];
  const evaluator = new LineEvaluator({
    command: `cd ${dir} && HOME=. XDG_DATA_HOME=${dir} ${GODOT4} --headless --fixed-fps 60 -s evaluator.gd`,
    timeoutMs: 60_000,
    notice: (text) => told.push(text),
    onLog: (line) => /ERROR/.test(line) && !/at exit|unfinished/.test(line) && told.push(line),
  });
  onTestFinished(() => evaluator.close());
  let jobs = 0;
  const play = async (role, more = {}) => {
    const genome = { v: 1, genes: {}, weapon_pref: {} };
    const answers = [];
    const order = { job_id: `job-${++jobs}`, genome, role, skill: "any", seed: 1, ...more };
    await evaluator.play([order], (_id, answer) => answers.push(answer.outcome ?? answer));
    return { ...answers[0], job_id: undefined };
  };
  return { play, told };
}

const SCORES = {
  slow_motion: 100,
  held_action: 31,
  scene_change: 10,
  scene_change_in_silence: 10,
  scene_reload: 10,
  reload_at_the_end: 10,
  autoload: 1,
  static_variable: 1,
  resource: 11,
  inline_preload: 11,
  built_in_script: 1,
  slow_start: 1,
  config_file: 1,
  lasting_area: 1,
  timers: 0,
  tween: 0,
  coroutine: 0,
  held_keys: 0,
  settings: 0,
};

test("each run starts from the same state, in one process, whatever the last one did", async () => {
  const { play, told } = leakyGame();
  const first = await play("look");
  for (const [name, value] of Object.entries(SCORES)) {
    for (let run = 0; run < 3; run++) expect(await play(name), name).toEqual({ value, capped: false });
    expect(await play("look"), name).toEqual(first);
  }
  const pile = await play("pile");
  expect([await play("pile"), await play("pile")]).toEqual([pile, pile]);
  expect((await play("look", { seed: 2 })).value).not.toBe(first.value);
  expect(await play("endless", { max_ticks: 7 })).toMatchObject({ value: 7, capped: true });
  expect(await play("scene_change", { max_ticks: 10 })).toMatchObject({ value: 10, capped: false });
  expect(told).toEqual([]);
});

test("what cannot be put back costs a restart, keeps the run's score, and is told once", async () => {
  const { play, told } = leakyGame();
  const { process: _, ...first } = await play("look");
  expect(await play("timer_loop")).toMatchObject({ value: 1, restart: true });
  expect(await play("freed_child")).toMatchObject({
    value: 1,
    restart_reason: expect.stringContaining("cannot put back /root/State/Clock"),
  });
  expect((await play("freed_spare")).restart_reason).toContain("cannot put back Node2D in /root/State");
  expect(await play("look")).toMatchObject(first);
  expect(told).toEqual([expect.stringMatching(/afresh.*cannot put back a loop that awaits a timer/)]);
  expect((await play("awaits_freed_scene")).error).toMatch(/did not end after a change of scene/);
  expect((await play("broken_preload")).error).toMatch(/unfinished/);
  expect((await play("unimported")).error).toMatch(/not been imported.*godot --headless --import/);
});
