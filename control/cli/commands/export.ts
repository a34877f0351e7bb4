import { type Command, Option } from "commander";
import { readArchive } from "../../client/archive-view.ts";
import { archiveFileOf, bundleOf, csvOf } from "../archive-file.ts";
import { action, connect } from "../command.ts";
import { badInput } from "../exit.ts";
import { counted, print } from "../output.ts";
import { writeFile } from "../write-file.ts";

interface Flags {
  format?: "csv" | "json";
  bundle?: boolean;
  out?: string;
}

export function addExport(program: Command): void {
  program
    .command("export")
    .description("write the elites as JSON or CSV, or as a bundle to ship inside a game")
    .addOption(
      new Option("--format <format>", "(default: csv if --out ends so, else json)").choices(["csv", "json"]),
    )
    .option("--bundle", "one small JSON file, with only what a game needs to play the bots")
    .option("--out <file>", "where to write (default: standard output)")
    .action(
      action<Flags>(async (flags) => {
        const { out, bundle } = flags;
        const isCsv = flags.format ? flags.format === "csv" : /\.csv$/i.test(out ?? "");
        if (isCsv && bundle) throw badInput("A bundle is JSON, and cannot be written as CSV.");
        if (isCsv && flags.json && !out)
          throw badInput("--json and CSV cannot share standard output. Give --out.");
        const api = connect(flags);
        const archive = await readArchive(api);
        const text = isCsv
          ? // Without the mark, Excel garbles accents in a file that it opens.
            csvOf(archive, { bom: out !== undefined })
          : `${bundle ? JSON.stringify(bundleOf(archive)) : JSON.stringify(archiveFileOf(api.archive, archive), null, 2)}\n`;
        if (out === undefined) return void process.stdout.write(text);
        writeFile(out, text);
        const elites = archive.elites.length;
        print(flags, { ok: true, file: out, elites }, `Wrote ${counted(elites, "elite")} to ${out}.`);
      }),
    );
}
