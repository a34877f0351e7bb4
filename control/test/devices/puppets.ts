/**
 * The TypeScript client and both add-ons, each as a process under remote control, so that one case serves all three.
 * A puppet does what the files 0.command, 1.command and so on say, and prints each reply, verdict and trouble as a line.
 */
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import split2 from "split2";
import { test } from "vitest";
import * as godot3 from "../godot/game.ts";
import * as godot4 from "../godot4/game.ts";
import { launchIn, scratchDir } from "../processes.ts";
import { godot4Test, godotTest } from "../programs.ts";
import { gatewayTo, KEY } from "../served.ts";
import { expectNoFault } from "./godot-project.ts";

function inNode(settings) {
  const dir = scratchDir();
  const store = join(dir, "store");
  return {
    dir,
    launch: () =>
      launchIn(
        { cwd: dir },
        process.execPath,
        // Optimising the parser of fetch would cost more than the puppet's work.
        "--liftoff-only",
        join(import.meta.dirname, "puppet.mjs"),
        JSON.stringify(settings),
      ),
    stored: (part) =>
      (existsSync(store) ? readdirSync(store) : [])
        .filter((name) => name.includes(part))
        .sort()
        .map((name) => join(store, name)),
  };
}

const inGodot =
  ({ newGame }, body) =>
  (settings) => {
    const { dir, start, stored } = newGame(settings);
    return { dir, stored, launch: (changed) => start(body, { settings: changed }).process };
  };

export const CLIENTS = {
  typescript: { test, install: inNode },
  godot3: {
    test: godotTest,
    isAddon: true,
    hasOneSide: true,
    install: inGodot(godot3, '  yield(obey(), "completed")'),
  },
  godot4: { test: godot4Test, isAddon: true, install: inGodot(godot4, "  await obey()") },
};

/** Queues a copy of a stored result for each score, right behind it, which is far quicker than playing them. */
export function copyWaiting(path, scores) {
  const { result } = JSON.parse(readFileSync(path, "utf8"));
  for (const survival_s of scores) {
    const mark = String(survival_s).padStart(3, "0");
    const copy = { ...result, survival_s, job_id: `local-${mark}`, seed: survival_s };
    writeFileSync(path.replace(/\.json$/, `x${mark}.json`), JSON.stringify({ format: 1, result: copy }));
  }
}

/** A device that reaches an archive through a gateway. Its verdicts and troubles are those of all its starts. */
export async function startDevice(client, archive, settings = {}) {
  const gateway = await gatewayTo(archive.url);
  const { dir, launch, stored } = client.install({
    url: gateway.url,
    key: KEY,
    archive: archive.name,
    ...settings,
  });
  const [verdicts, troubles] = [[], []];
  let process;
  let commands;
  let onReply;

  /** Only a Godot game takes `changed` settings. */
  function start(changed) {
    for (const name of readdirSync(dir)) if (name.endsWith(".command")) rmSync(join(dir, name));
    commands = 0;
    process = launch(changed);
    process.child.stdout.pipe(split2()).on("data", (line) => {
      const said = line.startsWith("PUPPET ") ? JSON.parse(line.slice("PUPPET ".length)) : {};
      if ("verdict" in said) verdicts.push(said.verdict);
      if ("trouble" in said) troubles.push(said.trouble);
      if ("reply" in said) onReply(said.reply);
    });
  }

  const ask = (what, fields) =>
    new Promise((resolve, reject) => {
      onReply = resolve;
      process.ended.then(({ output }) => reject(new Error(`The device ended: ${output}`)));
      writeFileSync(join(dir, "draft"), JSON.stringify({ do: what, ...fields }));
      renameSync(join(dir, "draft"), join(dir, `${commands++}.command`));
    });

  start();
  return {
    gateway,
    verdicts,
    troubles,
    start,
    waiting: () => stored(".queue."),
    startRun: () => ask("start"),
    finish: ({ id }, survival_s) => ask("finish", { id, outcome: { survival_s } }),
    cancel: ({ id }, reason) => ask("cancel", { id, reason }),
    draw: (skill, count) => ask("draw", { skill, count }),
    refresh: () => ask("refresh"),
    flush: () => ask("flush"),
    close: () => ask("close"),
    /** Plays a run for each score, and gives what each `finish` gave. */
    async play(...scores) {
      const given = [];
      for (const score of scores) given.push(await this.finish(await this.startRun(), score));
      return given;
    },
    async kill() {
      process.signalGroup("SIGKILL");
      expectNoFault((await process.ended).output);
    },
  };
}
