import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { readArchive } from "../../client/archive-view.ts";
import { counted } from "../../model/wording.ts";
import { markdownOf } from "../benchmark/markdown.ts";
import { type Measurements, readMeasurements } from "../benchmark/measurements.ts";
import { reportOf } from "../benchmark/report.ts";
import { playBenchmark } from "../benchmark/runs.ts";
import { type GameFlags, gameOf, withGameFlags } from "../evaluator/game.ts";
import { type Elites, readArchiveFile } from "../files/archive-file.ts";
import { prepareFile, writeFile } from "../files/write-file.ts";
import { action, connect, type GlobalFlags } from "../terminal/command.ts";
import { Ending } from "../terminal/ending.ts";
import { badInput, EvaluatorFailed } from "../terminal/exit.ts";
import { wholeNumber } from "../terminal/flags.ts";
import { printOutcome, warn } from "../terminal/output.ts";
import { showProgress } from "../terminal/progress.ts";

interface Flags extends GameFlags, GlobalFlags {
  n: number;
  archiveFile?: string;
  spec?: string;
  from?: string;
  out?: string;
}

export function addBenchmark(program: Command): void {
  withGameFlags(program.command("benchmark"))
    .description("play each elite against the default genome, on seeds that learning never uses")
    .option("--n <n>", "seeds for each", wholeNumber(2, 1000), 20)
    .option("--archive-file <file>", "what `export` wrote, in place of the live archive")
    .option("--spec <file>", "the spec, for an archive file that has none")
    .addOption(
      new Option("--from <file>", "play nothing, and render this earlier report again").conflicts([
        "archiveFile",
        "spec",
        "evaluator",
        "n",
        "maxTicks",
      ]),
    )
    .option("--out <name>", "writes NAME.json and NAME.md (default: benchmark-TIME, or none with --from)")
    .action(action<Flags>(benchmark));
}

async function benchmark(flags: Flags): Promise<void> {
  const stamp = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  const name = flags.out?.replace(/\.(json|md)$/i, "") ?? (flags.from ? undefined : `benchmark-${stamp}`);
  if (name !== undefined && /(^|[\\/])$/.test(name))
    throw badInput("--out must name a file, such as reports/monday.");
  const [jsonFile, markdownFile] = name === undefined ? [] : [`${name}.json`, `${name}.md`];
  const input = [flags.archiveFile, flags.spec].find(
    (file) => file && jsonFile && resolve(file) === resolve(jsonFile),
  );
  if (input) throw badInput(`--out would overwrite ${input}. Give another name.`);
  for (const file of [jsonFile, markdownFile]) if (file) prepareFile(file);

  const { measurements, error } = flags.from
    ? { measurements: readMeasurements(flags.from) }
    : await measure(flags);
  const report = reportOf(measurements);
  const markdown = markdownOf(report);
  if (jsonFile && markdownFile) {
    writeFile(jsonFile, `${JSON.stringify(report, null, 2)}\n`);
    writeFile(markdownFile, `${markdown}\n`);
    warn(`Wrote ${jsonFile} and ${markdownFile}.`);
  }
  printOutcome(flags, report, markdown, error);
}

async function measure(flags: Flags): Promise<{ measurements: Measurements; error?: Error }> {
  const game = gameOf(flags);
  const archive = await elitesFor(flags);
  if (archive.elites.length === 0)
    throw badInput("The archive has no elites yet. `personactl evolve` finds some.");
  game.checkSpec(archive.spec);

  const view = showProgress();
  const ending = new Ending().onSignals(view.notice);
  const { missing, ...played } = await playBenchmark(archive, flags.n, game, ending, view).finally(view.stop);
  const { min, max, ...objective } = archive.spec.objective;
  const measurements = {
    archive: archive.archive,
    epoch: archive.epoch,
    objective,
    evaluator: flags.evaluator ?? null,
    max_ticks: flags.maxTicks ?? null,
    ...played,
  };
  const short = `The report lacks ${counted(missing, "run")}.`;
  const error =
    ending.error ?? (missing > 0 ? new (ending.signal ? Error : EvaluatorFailed)(short) : undefined);
  // An empty report must not replace an earlier one.
  if (error && played.elites.every(({ runs }) => runs.every((run) => run === null))) throw error;
  return { measurements, error };
}

async function elitesFor(flags: Flags): Promise<Elites> {
  if (flags.archiveFile !== undefined) return readArchiveFile(flags.archiveFile, flags.spec);
  if (flags.spec !== undefined)
    throw badInput("--spec goes with --archive-file. A live archive has its own.");
  const api = connect(flags);
  return { ...(await readArchive(api)), archive: api.archive };
}
