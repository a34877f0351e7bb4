import { type Command, Option } from "commander";
import { knobsText } from "../../model/knobs.ts";
import { counted, listed } from "../../model/wording.ts";
import { Label } from "../../protocol/fields.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { balance } from "../../questions/balance/balance.ts";
import { USUAL_RUNS_FOR_EACH_BOT } from "../../questions/balance/plan.ts";
import type { PatchReport } from "../../questions/balance/report.ts";
import { heldRunsIn } from "../../questions/balance/reuse.ts";
import { BUILDS, type ByBuild, type Setup } from "../../questions/balance/setup.ts";
import { patchSheet } from "../../questions/balance/sheet.ts";
import { defaultBots, type Elites } from "../../questions/question.ts";
import { gameOf } from "../evaluator/game.ts";
import { readJsonFile } from "../files/json-file.ts";
import { stampedName } from "../files/report-files.ts";
import {
  answer,
  checkWinSize,
  fieldOption,
  playersFor,
  prepareAnswer,
  type QuestionFlags,
  tickLimitOf,
  withQuestionFlags,
} from "../questions/command.ts";
import type { Builds } from "../questions/play.ts";
import { relearn, relearnOption } from "../questions/relearn.ts";
import { knobsSetBy, type SetFlags } from "../questions/set-knobs.ts";
import { badInput, EvaluatorFailed, GateFailed, ReportCutShort } from "../terminal/exit.ts";
import { collect, fitting, positiveNumber } from "../terminal/flags.ts";
import { warn } from "../terminal/output.ts";

interface Flags extends QuestionFlags, SetFlags, Partial<ByBuild<string>> {
  beforeBuild?: string;
  afterBuild?: string;
  maxChange?: number;
  precision?: number;
  reuse?: string;
  relearn?: number;
}

export function addBalance(program: Command): void {
  const size = positiveNumber(LIMITS.objectiveMagnitude);
  const ofTwoBuilds = (flag: string, about: string): Option =>
    new Option(flag, about).conflicts(["set", "evaluator", "knobs"]);
  const command = program
    .command("balance")
    .description(
      "play each elite in two builds of the game, or with and without some knobs, and report what the patch did",
    )
    .addOption(ofTwoBuilds("--before <command>", "the evaluator of the build without the patch"))
    .addOption(ofTwoBuilds("--after <command>", "the evaluator of the patched build"))
    .option(
      "--set <name=value>",
      "in place of those two, the patch sets this knob; may be given again",
      collect,
    )
    .option(
      "--evaluator <command>",
      "with --set, the evaluator of the one build (default: the bundled arena)",
    )
    .option("--knobs <file>", "with --set, the game's knobs.json, by which names and values are checked")
    .option("--before-build <label>", "the name of the build without the patch", fitting(Label))
    .option("--after-build <label>", "the name of the patched build", fitting(Label))
    .option(
      "--max-change <x>",
      "exit with code 7 unless every bot's mean is shown to change by no more, in the objective's unit",
      size,
    )
    .option("--precision <x>", "stop once every bot's interval is within this of its change", size)
    .option("--reuse <file>", "take the runs of --before-build from this earlier report's JSON")
    .addOption(relearnOption("the patched build"));
  withQuestionFlags(command.addOption(fieldOption()), `${USUAL_RUNS_FOR_EACH_BOT} for each bot`).action(run);
}

async function run(flags: Flags): Promise<void> {
  const { beforeBuild = null, afterBuild = null, maxChange, precision } = flags;
  const { commands, knobs } = patchOf(flags);
  const deliver = prepareAnswer(flags.out ?? stampedName("balance"), flags);
  // Each side has processes of its own, so a game that keeps a knob from one run to the next cannot spoil the other side.
  const [plain, patched] = knobs
    ? [gameOf(flags), gameOf(flags)]
    : [
        gameOf({ ...flags, evaluator: commands.before }, "--before"),
        gameOf({ ...flags, evaluator: commands.after }, "--after"),
      ];
  const builds: Builds = [
    ["before", plain, knobs && "The game"],
    ["after", patched, knobs && `The game with ${knobsText(knobs) || "its default knobs"}`],
  ];
  const found = await playersFor(flags);
  checkSizes(flags, found);
  const held = heldRuns(flags, found);

  const report = await answer(flags, found, builds, async (occasion, table) =>
    balance({
      ...found,
      occasion,
      commands,
      knobs,
      builds: { before: beforeBuild, after: afterBuild },
      mostRuns: flags.runs,
      maxChange,
      precision,
      held,
      relearning: flags.relearn ? await relearn(found, patched, flags.relearn, table, knobs) : undefined,
    }),
  );
  // The runs themselves are only in the file.
  const { played, ...shown } = report;
  deliver(report, patchSheet(shown), failureOf(report), shown);
}

function patchOf(flags: Flags): { commands: ByBuild<string>; knobs?: Knobs } {
  const { before, after, set, evaluator = "personactl arena" } = flags;
  if (set) return { commands: { before: evaluator, after: evaluator }, knobs: knobsSetBy(flags) };
  if (before === undefined || after === undefined)
    throw badInput(
      "Give both --before and --after for two builds, or --set NAME=VALUE for the knobs of one.",
    );
  return { commands: { before, after } };
}

function checkSizes({ runs = Infinity, maxChange, precision }: Flags, found: Elites): void {
  const bots = found.elites.length + defaultBots(found).length;
  if (runs < BUILDS.length * bots)
    throw badInput(
      `--runs ${runs} is too few to play each of ${counted(bots, "bot")} once in both builds. A verdict often takes a few hundred runs for each.`,
    );
  checkWinSize(found, "--max-change", maxChange);
  checkWinSize(found, "--precision", precision);
}

function heldRuns(flags: Flags, found: Elites): Setup["held"] {
  const { reuse, beforeBuild } = flags;
  if (reuse === undefined) return undefined;
  if (beforeBuild === undefined)
    throw badInput(
      "--reuse needs --before-build, to say which of that report's two builds is today's --before.",
    );
  const held = readJsonFile(reuse, (file) =>
    heldRunsIn(file, beforeBuild, found, tickLimitOf(flags, found) ?? null),
  );
  if (!held) warn(`warning: ${reuse} holds no runs, so both builds are played in full.`);
  return held;
}

const REASONS_SHOWN = 3;

function failureOf({ cells, defaults, over_limit, gate, stopped }: PatchReport): Error | undefined {
  const failing = [...cells, ...defaults].filter(({ fails_often }) => fails_often).map(({ name }) => name);
  if (stopped === "interrupted") return new ReportCutShort();
  if (failing.length > 0 && over_limit.length === 0)
    return new EvaluatorFailed(`Too many runs failed for a verdict on ${listed(failing)}.`);
  if (!gate || gate.passed) return undefined;
  const left = gate.reasons.length - REASONS_SHOWN;
  const rest = left > 0 ? [`The report has ${counted(left, "more reason")}.`] : [];
  return new GateFailed(["The gate fails.", ...gate.reasons.slice(0, REASONS_SHOWN), ...rest].join("\n  "));
}
