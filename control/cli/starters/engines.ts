import { IS_WINDOWS } from "../system/shell.ts";

/** What to write, by its path in the user's folder, and where it is under control/. */
export type Files = Record<string, string>;

export type EngineName = "python" | "node" | "godot4" | "godot3";

interface Engine {
  files: Files;
  /** In place of `files`, for a game of two sides. */
  versus?: Files;
  addon?: { godot: 3 | 4; files: Files };
  /** The command that plays its runs. */
  evaluator: string;
}

export const ADDON_FOLDER = "addons/persona_control";
export const ADDON_SOURCES = { 3: `godot/${ADDON_FOLDER}`, 4: `godot4/${ADDON_FOLDER}` };

const DUNGEON = { "spec.json": "starter/spec.json", "knobs.json": "starter/knobs.json" };

const skirmish = (evaluator: string): Files =>
  Object.fromEntries(["spec.json", "knobs.json", evaluator].map((name) => [name, `starter/versus/${name}`]));

export const ENGINES: Record<EngineName, Engine> = {
  python: {
    files: { ...DUNGEON, "evaluator.py": "starter/evaluator.py" },
    versus: skirmish("evaluator.py"),
    // Python's Windows installer makes no python3, and the one that is there opens the Store.
    evaluator: `${IS_WINDOWS ? "python" : "python3"} evaluator.py`,
  },
  node: {
    files: { ...DUNGEON, "evaluator.mjs": "starter/evaluator.mjs" },
    versus: skirmish("evaluator.mjs"),
    evaluator: "node evaluator.mjs",
  },
  godot4: {
    files: {
      "spec.json": "godot4/spec.json",
      "knobs.json": "godot4/knobs.json",
      "evaluator.gd": "godot4/evaluator.gd",
      coin_chase: "godot4/coin_chase",
    },
    versus: skirmish("evaluator.gd"),
    addon: { godot: 4, files: { [ADDON_FOLDER]: ADDON_SOURCES[4] } },
    evaluator: "godot --headless --fixed-fps 60 -s evaluator.gd",
  },
  godot3: {
    files: { "spec.json": "starter/godot3/spec.json", "evaluator.gd": "starter/godot3/evaluator.gd" },
    addon: { godot: 3, files: { [ADDON_FOLDER]: ADDON_SOURCES[3] } },
    evaluator: "godot3-server -s evaluator.gd --in={in} --out={out}",
  },
};
