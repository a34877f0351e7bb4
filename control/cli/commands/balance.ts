import { type Command, Option } from "commander";
import { knobsText } from "../../model/knobs.ts";
import { counted, listed } from "../../model/wording.ts";
import { Label } from "../../protocol/fields.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { BuildChange } from "../../protocol/questions.ts";
import { balance } from "../../questions/balance/balance.ts";
import { USUAL_RUNS_FOR_EACH_BOT } from "../../questions/balance/plan.ts";
import type { PatchReport } from "../../questions/balance/report.ts";
import { heldRunsIn } from "../../questions/balance/reuse.ts";
import { BUILDS, type ByBuild, type Setup } from "../../questions/balance/setup.ts";
import { patchSheet } from "../../questions/balance/sheet.ts";
import { defaultBots, type Elites } from "../../questions/question.ts";
import { readJsonFile } from "../files/json-file.ts";
import { type Asker, asking } from "../questions/asker.ts";
import {
  checkWinSize,
  fieldOption,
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
  withQuestionFlags(command.addOption(fieldOption()), `${USUAL_RUNS_FOR_EACH_BOT} for each bot`).action(
    asking(run),
  );
}

async function run(asker: Asker<Flags>): Promise<void> {
  const { flags } = asker;
  const { build = null, beforeBuild = build, afterBuild = build, maxChange, precision } = flags;
  const commands = commandsOf(flags);
  const knobs = flags.set && (await asker.keep("set", () => knobsSetBy(flags)));
  asker.prepareFiles();
  // Each side has processes of its own, so a game that keeps a knob from one run to the next cannot spoil the other side.
  const plain = asker.game(flags.before, flags.beforeBuild, knobs ? undefined : "--before");
  const patched = asker.game(flags.after, flags.afterBuild, knobs ? undefined : "--after");
  const titleOf = (name: string | null): string | undefined => flags.fleet && `Build ${name}`;
  const builds: Builds = [
    ["before", plain, knobs ? "The game" : titleOf(beforeBuild)],
    [
      "after",
      patched,
      knobs ? `The game with ${knobsText(knobs) || "its default knobs"}` : titleOf(afterBuild),
    ],
  ];
  const found = await asker.bots();
  checkSizes(flags, found);
  const held = heldRuns(flags, found);

  const report = await asker.answer(found, builds, async (occasion, table) =>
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
  await asker.deliver({
    report,
    shown,
    sheet: patchSheet(shown),
    error: failureOf(report),
    change: changeOf(report),
  });
}

function commandsOf({
  before,
  after,
  set,
  fleet,
  beforeBuild,
  afterBuild,
  evaluator = "personactl arena",
}: Flags): ByBuild<string> {
  if (fleet && !set && !(beforeBuild && afterBuild))
    throw badInput("With --fleet, give --before-build and --after-build, or --build with --set NAME=VALUE.");
  if (fleet) return { before: "the fleet", after: "the fleet" };
  if (set) return { before: evaluator, after: evaluator };
  if (before === undefined || after === undefined)
    throw badInput(
      "Give both --before and --after for two builds, or --set NAME=VALUE for the knobs of one.",
    );
  return { before, after };
}

/** Knobs that were only tried are no step from one build to the next. */
function changeOf({
  builds: { before, after },
  knobs,
  objective,
  overall,
  by_style,
}: PatchReport): BuildChange | undefined {
  return before && after && before !== after && !knobs
    ? { before, after, scale: objective, overall, by_style }
    : undefined;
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
