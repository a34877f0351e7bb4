import type { Command } from "commander";
import { readFindings, readProgress } from "../../client/archive-view.ts";
import { commandLine } from "../../model/command-line.ts";
import { storySentences } from "../../model/story/story.ts";
import { geneTables } from "../../questions/worth/gene-table.ts";
import { readJsonFile } from "../files/json-file.ts";
import { readFilled } from "../files/live-elites.ts";
import { pageOf } from "../files/page.ts";
import { prepareReport, stampedName } from "../files/report-files.ts";
import { connect, type GlobalFlags, placeOf } from "../terminal/command.ts";
import { epochOption } from "../terminal/flags.ts";
import { lines, print } from "../terminal/output.ts";

export function addReport(program: Command): void {
  program
    .command("report")
    .description("write one page for a designer, which needs no server and no network")
    .option("--out <file>", "the page to write (default: report-TIME.html)")
    .addOption(epochOption())
    .option("--worth <file>", "also show which genes matter, from the JSON of `worth --genes`")
    .action(async (flags: GlobalFlags & { out?: string; worth?: string; epoch?: number }) => {
      const write = prepareReport(flags.out ?? stampedName("report"), ["html"]);
      const api = connect(flags);
      const { spec, ...personas } = await readFilled(flags, flags.epoch);
      const tables =
        flags.worth === undefined
          ? []
          : readJsonFile(flags.worth, (file) => geneTables(file, spec, personas.elites));
      const [progress, findings] = await Promise.all([readProgress(api), readFindings(api)]);
      const live = progress.epoch === personas.epoch ? { progress, findings } : {};
      const story = { archive: api.archive, written_ms: Date.now(), spec, personas, ...live };
      // Only the current epoch's audits can be played again.
      const audited = personas.elites.filter(
        ({ verified_samples }) => story.progress && verified_samples > 0,
      );
      const watch = audited.map(({ cell }): [string, string] => [
        cell,
        `npx ${commandLine(placeOf(flags), "rerun", { cell, run: "median", evaluator: "YOUR GAME" })}`,
      ]);
      const [file] = write({ html: pageOf({ kind: "archive", story, tables, watch }) });
      const sentences = storySentences(story);
      print(
        flags,
        { ok: true, file, sentences },
        lines(sentences, watch[0] && `To watch a bot play: ${watch[0][1]}`),
      );
    });
}
