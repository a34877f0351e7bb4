import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFile } from "../files/write-file.ts";
import { packagePath } from "../system/package-path.ts";
import { warn } from "../terminal/output.ts";
import { copyInto } from "./copy.ts";
import { ADDON_FOLDER, ADDON_SOURCES } from "./engines.ts";

const PROJECT = "project.godot";

/** What Godot needs besides the add-on to open a folder cleanly. `example` is a project file for one without. Gives the paths that it wrote. */
export function fitIntoProject(dir: string, godot: 3 | 4, example?: string): string[] {
  // The editor would import every picture and script of every package.
  if (existsSync(join(dir, "node_modules"))) writeFile(join(dir, "node_modules/.gdignore"), "");

  // A game that has moved between Godots would keep scripts that no longer parse.
  const namesFor = (version: 3 | 4): string[] =>
    readdirSync(packagePath(`control/${ADDON_SOURCES[version]}`));
  const own = namesFor(godot);
  for (const name of namesFor(godot === 4 ? 3 : 4).filter((other) => !own.includes(other)))
    rmSync(join(dir, ADDON_FOLDER, name), { recursive: true, force: true });

  if (!existsSync(join(dir, PROJECT)))
    return godot === 4 && example ? copyInto(dir, { [PROJECT]: example }) : [];
  const format = /^config_version=(\d+)/m.exec(readFileSync(join(dir, PROJECT), "utf8"))?.[1];
  const found = Number(format) >= 5 ? 4 : 3;
  if (format && found !== godot)
    warn(
      `warning: These files are for Godot ${godot}, and the project is Godot ${found}'s. Run it again with --engine godot${found} --force.`,
    );
  return [];
}
