import { readFileSync, statSync } from "node:fs";
import type { Command } from "commander";
import * as z from "zod";
import { cellsOf } from "../../model/cell.ts";
import { counted, listed, MOST_NAMED } from "../../model/wording.ts";
import { archiveFileOf, bundleOf, csvOf } from "../files/archive-file.ts";
import { type ExportFlags, wantsCsv, withExportFlags, writeExport } from "../files/export-flags.ts";
import { type Archive, readFilled } from "../files/live-elites.ts";
import { type GlobalFlags, placeOf } from "../terminal/command.ts";
import { badInput } from "../terminal/exit.ts";
import { epochOption } from "../terminal/flags.ts";
import { jsonText } from "../terminal/output.ts";

export function addExport(program: Command): void {
  withExportFlags(program.command("export"))
    .description("write the elites as JSON or CSV, or as a bundle to ship inside a game")
    .option("--bundle", "one small JSON file, with only what a game needs to play the bots")
    .option("--force", "replace a file that has bots for cells which are empty now")
    .addOption(epochOption())
    .action(
      async (flags: GlobalFlags & ExportFlags & { bundle?: boolean; force?: boolean; epoch?: number }) => {
        const isCsv = wantsCsv(flags);
        if (isCsv && flags.bundle) throw badInput("A bundle is JSON, and cannot be written as CSV.");
        const archive = await readFilled(flags, flags.epoch, flags.bundle);
        if (flags.out && !flags.force) checkNoneLost(flags.out, archive);
        const json = flags.bundle
          ? jsonText(bundleOf(archive), 0)
          : jsonText(archiveFileOf(placeOf(flags).archive, archive));
        const elites = archive.elites.length;
        const text = isCsv ? csvOf(archive, { bom: flags.out !== undefined }) : json;
        const mix = flags.bundle && archive.spec.versus ? " and the mix" : "";
        writeExport(flags, text, counted(elites, "elite") + mix, { elites });
      },
    );
}

const Bots = z.array(z.object({ cell: z.string() })).default([]);
const Exported = z.object({ bots: Bots, elites: Bots });

/** An epoch that is partly learned must not take bots out of a game. A cell that the spec has dropped is no loss. */
function checkNoneLost(path: string, { epoch, spec, elites }: Archive): void {
  const kept = cellsIn(path);
  const lost = cellsOf(spec).filter(
    (cell) => kept.includes(cell) && !elites.some((elite) => elite.cell === cell),
  );
  if (lost.length > 0)
    throw badInput(
      `${path} has bots for ${listed(lost, MOST_NAMED)}, and epoch ${epoch} has none there. Let the bots learn for longer, or give --force to replace it.`,
    );
}

function cellsIn(path: string): string[] {
  try {
    // Reading a pipe, such as /dev/stdout, would never end.
    const { bots, elites } = Exported.parse(
      statSync(path).isFile() && JSON.parse(readFileSync(path, "utf8")),
    );
    return [...bots, ...elites].map(({ cell }) => cell);
  } catch {
    return [];
  }
}
