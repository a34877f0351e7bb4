import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { ApiError } from "../../protocol/errors.ts";
import { SPEC_SCHEMA_FILE, specJsonSchema } from "../../protocol/spec.ts";
import { shellWord } from "../evaluator/game-process.ts";
import { prepareFile, writeFile } from "../files/write-file.ts";
import { packagePath } from "../system/package-path.ts";
import { action } from "../terminal/command.ts";
import { badInput } from "../terminal/exit.ts";
import { print } from "../terminal/output.ts";

const ADDON = { "addons/persona_control": "godot/addons/persona_control" };

const ENGINES = {
  python: {
    files: { "spec.json": "starter/spec.json", "evaluator.py": "starter/evaluator.py" },
    evaluator: "python3 evaluator.py",
  },
  node: {
    files: { "spec.json": "starter/spec.json", "evaluator.mjs": "starter/evaluator.mjs" },
    evaluator: "node evaluator.mjs",
  },
  godot3: {
    files: {
      "spec.json": "starter/godot3/spec.json",
      "evaluator.gd": "starter/godot3/evaluator.gd",
      ...ADDON,
    },
    evaluator: "godot3-server -s evaluator.gd --in={in} --out={out}",
  },
};

interface Flags {
  engine?: keyof typeof ENGINES;
  godot?: boolean;
  addon?: boolean;
  force?: boolean;
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a spec and a working evaluator to start from")
    .argument("[dir]", "where to write them", ".")
    .addOption(
      new Option("--engine <engine>", "the evaluator's (default: python)")
        .choices(Object.keys(ENGINES))
        .conflicts("godot"),
    )
    .option("--godot", "the same as --engine godot3, which writes the add-on too")
    .option("--addon", "the Godot add-on alone, for a game that has its spec")
    .option("--force", "overwrite files that are there")
    .action(
      action<Flags>(async (flags, dir) => {
        if (flags.addon) {
          if ((flags.engine ?? "godot3") !== "godot3")
            throw badInput(`There is no add-on for ${flags.engine}.`);
          const files = copyInto(dir, ADDON, flags.force);
          const next = "Enable Persona Control under Project Settings → Plugins.";
          return print(flags, { ok: true, files }, `Wrote ${files.join(", ")}. ${next}`);
        }
        const { files, evaluator } = ENGINES[flags.engine ?? (flags.godot ? "godot3" : "python")];
        const paths = copyInto(dir, files, flags.force);
        // It is never edited, so it is always replaced.
        writeFile(join(dir, SPEC_SCHEMA_FILE), `${JSON.stringify(specJsonSchema(), null, 2)}\n`);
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
