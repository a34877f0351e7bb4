import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { ApiError } from "../../protocol/errors.ts";
import { shellWord } from "../evaluator/game-process.ts";
import { prepareFile } from "../files/write-file.ts";
import { packagePath } from "../system/package-path.ts";
import { action } from "../terminal/command.ts";
import { print } from "../terminal/output.ts";

const PYTHON = {
  files: { "spec.json": "starter/spec.json", "evaluator.py": "starter/evaluator.py" },
  evaluator: "python3 evaluator.py",
};

const ADDON = { "addons/persona_control": "godot/addons/persona_control" };

const GODOT = {
  files: {
    "spec.json": "starter/spec.json",
    "evaluator.gd": "starter/evaluator.gd",
    ...ADDON,
  },
  evaluator: "godot3-server -s evaluator.gd --in={in} --out={out}",
};

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a spec and a working evaluator to start from")
    .argument("[dir]", "where to write them", ".")
    .option("--godot", "an evaluator in GDScript, and the add-on, in place of Python")
    .option("--addon", "the Godot add-on alone, for a game that has its spec")
    .option("--force", "overwrite files that are there")
    .action(
      action<{ godot?: boolean; addon?: boolean; force?: boolean }>(async (flags, dir) => {
        if (flags.addon) {
          const files = copyInto(dir, ADDON, flags.force);
          const next = "Enable Persona Control under Project Settings → Plugins.";
          return print(flags, { ok: true, files }, `Wrote ${files.join(", ")}. ${next}`);
        }
        const { files, evaluator } = flags.godot ? GODOT : PYTHON;
        const paths = copyInto(dir, files, flags.force);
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

/** Copies all of the package's `files` or none, and gives their paths. */
function copyInto(dir: string, files: Record<string, string>, force = false): string[] {
  const paths = Object.keys(files).map((name) => join(dir, name));
  const taken = paths.filter((path) => existsSync(path));
  if (taken.length > 0 && !force) {
    const ways = "Give another folder, or --force to overwrite. --addon writes the Godot add-on alone.";
    throw new ApiError("conflict", `Nothing was written, to keep ${taken.join(", ")}. ${ways}`);
  }
  for (const path of paths) if (!taken.includes(path)) prepareFile(path);
  for (const [name, source] of Object.entries(files)) {
    cpSync(packagePath(`control/${source}`), join(dir, name), { recursive: true });
  }
  return paths;
}
