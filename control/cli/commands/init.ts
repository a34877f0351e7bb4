import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { ApiError } from "../../src/core/errors.ts";
import { action } from "../command.ts";
import { shellWord } from "../evaluator/game-process.ts";
import { print } from "../output.ts";
import { packagePath } from "../package-path.ts";

const PYTHON = {
  files: { "spec.json": "starter/spec.json", "evaluator.py": "starter/evaluator.py" },
  evaluator: "python3 evaluator.py",
};

const GODOT = {
  files: {
    "spec.json": "starter/spec.json",
    "evaluator.gd": "starter/evaluator.gd",
    "addons/persona_control": "godot/addons/persona_control",
  },
  evaluator: "godot3-server -s evaluator.gd --in={in} --out={out}",
};

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a spec and a working evaluator to start from")
    .argument("[dir]", "where to write them", ".")
    .option("--godot", "an evaluator in GDScript, and the add-on, in place of Python")
    .option("--force", "overwrite files that are there")
    .action(
      action<{ godot?: boolean; force?: boolean }>(async (flags, dir) => {
        const { files, evaluator } = flags.godot ? GODOT : PYTHON;
        const paths = Object.keys(files).map((name) => join(dir, name));
        const taken = paths.filter((path) => existsSync(path));
        if (taken.length > 0 && !flags.force) {
          throw new ApiError(
            "conflict",
            `Nothing was written, to keep ${taken.join(", ")}. Give another folder, or --force.`,
          );
        }
        for (const [name, source] of Object.entries(files)) {
          cpSync(packagePath(`control/${source}`), join(dir, name), { recursive: true });
        }
        const steps = [
          ...(dir === "." ? [] : [`cd ${shellWord(dir)}`]),
          "npx personactl serve    # and leave it running",
          "npx personactl spec apply spec.json",
          `npx personactl evolve --runs 1000 --evaluator '${evaluator}'`,
          "npx personactl status",
        ];
        print(
          flags,
          { ok: true, files: paths, evaluator },
          `Wrote ${paths.join(", ")}. Next:\n  ${steps.join("\n  ")}`,
        );
      }),
    );
}
