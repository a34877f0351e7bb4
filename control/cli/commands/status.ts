import type { Command } from "commander";
import { readArchive } from "../../client/archive-view.ts";
import { action, connect } from "../terminal/command.ts";
import { renderGrid } from "../terminal/grid.ts";
import { print, timeOf } from "../terminal/output.ts";

export function addStatus(program: Command): void {
  program
    .command("status")
    .description("show the grid of elites")
    .action(
      action(async (flags) => {
        const api = connect(flags);
        const archive = await readArchive(api);
        const { spec, pinned, recent } = archive;
        const lines = [
          `Archive ${api.archive} at ${api.url}`,
          renderGrid(spec, archive),
          ...(pinned ? [`Pinned: ${pinned.genome_hash} in ${pinned.cell}.`] : []),
          recent[0]
            ? `The last run was posted at ${timeOf(recent[0].ts)}.`
            : "No runs yet. `personactl evolve` plays some.",
        ];
        print(flags, { ...archive, archive: api.archive }, lines.join("\n"));
      }),
    );
}
