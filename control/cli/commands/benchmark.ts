import { type Command, Option } from "commander";
import { clampTo } from "../../model/math/vector.ts";
import { counted, listed } from "../../model/wording.ts";
import { benchmark } from "../../questions/benchmark/benchmark.ts";
import { measurementsIn } from "../../questions/benchmark/measurements.ts";
import { clearLead, type Report, reportOf } from "../../questions/benchmark/report.ts";
import { benchmarkSheet } from "../../questions/benchmark/sheet.ts";
import { defaultBots } from "../../questions/question.ts";
import { withEvaluatorFlag } from "../evaluator/game.ts";
import { readJsonFile } from "../files/json-file.ts";
import { type Asker, asking } from "../questions/asker.ts";
import { type QuestionFlags, withQuestionFlags } from "../questions/command.ts";
import { badInput, EvaluatorFailed, GateFailed } from "../terminal/exit.ts";
import { wholeNumber } from "../terminal/flags.ts";

interface Flags extends QuestionFlags {
  n?: number;
  requireGain?: boolean;
  from?: string;
}

const SEEDS = { least: 2, usual: 20, most: 1000 };
/** --runs caps second tries too. */
const SHARE_FOR_RETRIES = 0.05;

export function addBenchmark(program: Command): void {
  const command = withEvaluatorFlag(program.command("benchmark"))
    .description("play each elite against the default genome, on seeds that learning never uses")
    .option(
      "--n <n>",
      `seeds for each (default: ${SEEDS.usual}, or as many as --runs allows)`,
      wholeNumber(SEEDS.least, SEEDS.most),
    )
    .option("--require-gain", "exit with code 7 unless every elite is shown to beat the default")
    .addOption(
      new Option(
        "--from <file>",
        "play nothing, and render this earlier report again; it writes files only with --out",
      ).conflicts(["archiveFile", "spec", "epoch", "evaluator", "n", "runs", "maxTicks"]),
    );
  withQuestionFlags(command, "--n for each bot", 1e9).action(asking(run));
}

async function run(asker: Asker<Flags>): Promise<void> {
  const { flags } = asker;
  const { from, note } = flags;
  if (!from || flags.out !== undefined) asker.prepareFiles();
  const report = from
    ? reportOf({ ...readJsonFile(from, measurementsIn), ...(note && { note }) })
    : await play(asker);
  const error = (from ? undefined : shortfallOf(report)) ?? (flags.requireGain ? gateOn(report) : undefined);
  await asker.deliver({ report, sheet: benchmarkSheet(report), error });
}

async function play(asker: Asker<Flags>): Promise<Report> {
  const { n, runs } = asker.flags;
  const game = asker.game();
  const found = await asker.bots();
  const bots = found.elites.length + defaultBots(found).length;
  const fitting = (share: number): number => Math.floor((share * (runs ?? Infinity)) / bots);
  const wanted = runs
    ? clampTo({ min: SEEDS.least, max: SEEDS.most }, fitting(1 - SHARE_FOR_RETRIES))
    : SEEDS.usual;
  const seeds = Math.min(n ?? wanted, fitting(1));
  if (seeds < SEEDS.least)
    throw badInput(`--runs ${runs} is too few to play each of ${counted(bots, "bot")} ${SEEDS.least} times.`);
  return asker.answer(found, [["evaluator", game]], (occasion) =>
    benchmark({ ...found, occasion, evaluator: asker.evaluator, seeds, mostRuns: runs }),
  );
}

/** After a signal, the exit code is the signal's. */
function shortfallOf({ seeds, elites, defaults, runs }: Report): Error | undefined {
  const missing = seeds.length * (elites.length + defaults.length) - runs;
  if (missing === 0) return undefined;
  return new (process.exitCode ? Error : EvaluatorFailed)(`The report lacks ${counted(missing, "run")}.`);
}

function gateOn({ cells }: Report): Error | undefined {
  const short = cells.filter((cell) => clearLead(cell) <= 0).map(({ cell }) => cell);
  if (short.length === 0) return undefined;
  return new GateFailed(
    `Not shown to beat the default genome: ${listed(short)}. A larger --n shows smaller gains.`,
  );
}
