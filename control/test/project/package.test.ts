// @module-tag long
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { deskFor } from "../cli/personactl.ts";
import { launchIn, takePort } from "../processes.ts";
import { pythonTest } from "../programs.ts";

const GAME = `
import { createClient, fileStore, type Order, type Verdict } from "persona-control";
declare const process: { env: Record<string, string> };
const client = createClient({ url: process.env.URL, key: process.env.KEY, store: fileStore("device") });
const run = await client.startRun();
const verdict: Verdict = await run.finish({ survival_s: 5 });
// @ts-expect-error The types are the schemas', and not \`any\`.
const wrong: string = run.genome.v;
const plain: number = run.genome.genes.kite;
const typed = async () => {
  const { genes } = await createClient<{ lead: "fast" | "bulky" }>({}).genomeFor("a:b");
  const lead: "fast" | "bulky" = genes.lead;
  await run.finish({ value: true, measures: { fights: 1 }, metrics: { kills: 2 } });
};
const costIn = ({ knobs }: Order<{ kite: number }, { cost: number }>): number => knobs?.cost ?? 5;
console.log(verdict.status);
`;

pythonTest(
  "installed from npm pack, it learns the arena and fills a grid with Python, answers every question, its client has types, and it can be deployed",
  { timeout: 300_000 },
  async () => {
    const { dir, write, read } = deskFor();
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local)|CONTROL_|NODE_ENV)/.test(name),
    );
    const env = { ...Object.fromEntries(inherited), XDG_DATA_HOME: join(dir, "data") };
    const start = (...words) => launchIn({ cwd: dir, env }, ...words);
    const run = async (...words) => {
      const { code, output } = await start(...words).ended;
      expect(code, output).toBe(0);
      return output;
    };

    // The tests' own build is packed. Building again would pull it from under the others.
    mkdirSync(join(dir, "packed"));
    await run("npm", "pack", resolve("."), "--ignore-scripts", "--pack-destination", "packed");
    write("package.json", { name: "game", private: true, type: "module" });
    await run(
      "npm",
      "install",
      "--prefer-offline",
      "--no-audit",
      "--no-fund",
      `./packed/${readdirSync(join(dir, "packed"))[0]}`,
    );
    expect(readdirSync(join(dir, "node_modules/persona-control/control/migrations"))).toEqual(
      readdirSync("control/migrations"),
    );

    const personactl = "node_modules/.bin/personactl";
    const [url] = await start(personactl, "serve", "--port", 0).printed(/http:\/\/[\d.:]+/);
    expect(await run(personactl, "evolve", "--runs", 60, "--max-ticks", 600)).toMatch(
      /[1-9]\d* of 12 cells filled/,
    );
    await run(personactl, "init");
    write("spec.json", { ...JSON.parse(read("spec.json")), rules: { search_seed: 1 } });
    await run(personactl, "spec", "apply", "spec.json", "--archive", "dungeon");
    expect(
      await run(
        personactl,
        "evolve",
        "--archive",
        "dungeon",
        "--runs",
        400,
        "--jobs",
        1,
        "--evaluator",
        "python3 evaluator.py",
      ),
    ).toContain("4 of 4 cells filled");
    await run(personactl, "init", "--versus", "duel");
    await run(personactl, "spec", "apply", "duel/spec.json", "--archive", "duel");
    const gameOf = (archive, file) => ["--archive", archive, "--jobs", 1, "--evaluator", `python3 ${file}`];
    const [dungeon, duel] = [gameOf("dungeon", "evaluator.py"), gameOf("duel", "duel/evaluator.py")];
    await run(personactl, "evolve", "--runs", 150, ...duel);
    for (const [question, ...flags] of [
      ["balance", "--set", "potion_heal=5", ...dungeon],
      ["benchmark", ...dungeon],
      ["worth", "--knobs", "knobs.json", "--only", "potion_heal", ...dungeon],
      ["tune", "--knobs", "knobs.json", "--only", "potion_heal", "--even", ...dungeon],
      ["matchups", ...duel],
    ]) {
      await run(personactl, question, ...flags, "--runs", 600, "--out", question, "--save");
      expect(read(`${question}.html`)).toContain('id="page"');
    }
    await run(personactl, "init", "--godot", "game");
    expect(read("game/addons/persona_control/plugin.cfg")).toContain("[plugin]");
    await run(personactl, "init", "--engine", "godot4", "game4");
    expect(read("game4/project.godot")).toContain("coin_chase/watch.tscn");
    // Godot must not scan the package's own scripts when it lies in a game's folder.
    expect(read("node_modules/persona-control/control/.gdignore")).toBe("");
    expect(
      Object.keys(JSON.parse(read("package-lock.json")).packages).filter((path) =>
        existsSync(join(dir, path)),
      ).length,
    ).toBeLessThan(60);

    write("game.ts", GAME);
    await run(
      resolve("node_modules/.bin/tsc"),
      "game.ts",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
    );
    Object.assign(env, { URL: url, KEY: read(".persona-control/key") });
    expect(await run(process.execPath, "game.js")).toBe("accepted\n");

    await run(personactl, "init-worker", "--paid");
    expect(read("persona-worker/wrangler.toml")).toMatch(
      /^main = "..\/node_modules\/persona-control\/.*^limits = /ms,
    );
    const wrangler = [
      process.execPath,
      resolve("node_modules/wrangler/bin/wrangler.js"),
      "--cwd",
      "persona-worker",
    ];
    expect(await run(...wrangler, "deploy", "--dry-run", "--secrets-file", ".dev.vars")).toContain(
      "env.LIVE (LiveFeed)",
    );
    await run(...wrangler, "d1", "migrations", "apply", "DB", "--local");
    const { port, close } = await takePort();
    await close();
    await start(...wrangler, "dev", "--ip", "127.0.0.1", "--port", port, "--inspector-port", 0).printed(
      /Ready on/,
    );
    const key = read("persona-worker/.dev.vars").trim().split("=")[1];
    const deployed = ["--url", `http://127.0.0.1:${port}`, "--key", key];
    await run(personactl, "evolve", "--runs", 50, "--max-ticks", 600, ...deployed);
    await run(personactl, "doctor", ...deployed);
    expect((await start(personactl, "init-worker").ended).output).toContain("Nothing was written");
  },
);
