import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { commandLine } from "../../model/command-line.ts";
import { KNOBS_SCHEMA_FILE, knobsJsonSchema } from "../../protocol/knobs.ts";
import { SPEC_SCHEMA_FILE, specJsonSchema } from "../../protocol/spec.ts";
import { writeFile } from "../files/write-file.ts";
import { copyInto } from "../starters/copy.ts";
import { ENGINES, type EngineName } from "../starters/engines.ts";
import { fitIntoProject } from "../starters/godot-project.ts";
import { shellWord } from "../system/shell.ts";
import { type GlobalFlags, placeOf } from "../terminal/command.ts";
import { badInput } from "../terminal/exit.ts";
import { jsonText, lines, print } from "../terminal/output.ts";

interface Flags extends GlobalFlags {
  engine?: EngineName;
  godot?: boolean;
  addon?: boolean;
  versus?: boolean;
  force?: boolean;
}

const ENABLE = "Enable Persona Control under Project Settings → Plugins.";
const OWN_GAME =
  "These play the starter's game. To play yours, put it in evaluator.gd, and its genes and knobs in spec.json and knobs.json.";

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a spec, knobs and a working evaluator to start from")
    .argument("[dir]", "where to write them", ".")
    .addOption(
      new Option("--engine <engine>", "the evaluator's (default: python). Godot's come with the add-on")
        .choices(Object.keys(ENGINES))
        .conflicts("godot"),
    )
    .option("--godot", "the same as --engine godot3")
    .option("--addon", "the add-on alone: Godot 4's with --engine godot4, and else Godot 3's")
    .addOption(new Option("--versus", "a game of two sides, in which bots meet").conflicts("addon"))
    .option("--force", "overwrite files that are there")
    .action(async (dir: string, flags: Flags) => {
      const name = flags.engine ?? (flags.godot || flags.addon ? "godot3" : "python");
      const { addon, evaluator, [flags.versus ? "versus" : "files"]: starter } = ENGINES[name];
      if (!starter)
        throw badInput(
          "The Godot 3 add-on gives a job no opponent or seat, so --versus needs --engine python, node or godot4.",
        );
      if (flags.addon && !addon) throw badInput(`There is no add-on for ${name}.`);
      const isInGame = name === "godot4" && existsSync(join(dir, "project.godot"));
      const files = copyInto(dir, { ...(flags.addon ? {} : starter), ...addon?.files }, flags.force);
      const project = flags.addon ? undefined : `${flags.versus ? "starter/versus" : "godot4"}/project.godot`;
      if (addon) files.push(...fitIntoProject(dir, addon.godot, project));
      if (flags.addon) return print(flags, { ok: true, files }, `Wrote ${files.join(", ")}. ${ENABLE}`);

      // A schema is never edited, so it is always replaced.
      writeFile(join(dir, SPEC_SCHEMA_FILE), jsonText(specJsonSchema()));
      if ("knobs.json" in starter) writeFile(join(dir, KNOBS_SCHEMA_FILE), jsonText(knobsJsonSchema()));
      const place = placeOf(flags);
      const text = lines(
        `Wrote ${files.join(", ")}. Next, start a local Worker and leave it running:`,
        dir !== "." && `  cd ${shellWord(dir.replace(/^-/, "./-"))}`,
        "  npx personactl serve",
        "Then, in another terminal in the same folder:",
        isInGame && "  godot --headless --import",
        `  npx ${commandLine(place, "spec apply", {}, "spec.json")}`,
        `  npx ${commandLine(place, "evolve", { runs: flags.versus ? 1500 : 1000, evaluator })}`,
        `  npx ${commandLine(place, "status")}`,
        flags.versus && `  npx ${commandLine(place, "matchups", { evaluator })}`,
        isInGame && OWN_GAME,
      );
      print(flags, { ok: true, files, evaluator }, text);
    });
}
