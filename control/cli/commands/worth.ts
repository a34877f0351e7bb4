import { type Command, Option } from "commander";
import { genesOf } from "../../model/genes/gene-space.ts";
import { counted, durationText } from "../../model/wording.ts";
import type { Sheet } from "../../protocol/sheet.ts";
import type { Relearning } from "../../questions/balance/setup.ts";
import type { Elites } from "../../questions/question.ts";
import { affordableSettings, budgetOf, USUAL_RUNS_FOR_EACH_SETTING } from "../../questions/worth/plan.ts";
import type { WorthReport } from "../../questions/worth/report.ts";
import { leadingSettings, settingText } from "../../questions/worth/sentences.ts";
import { isGene, type Setting, type Setup, withGene } from "../../questions/worth/setup.ts";
import { worthSheet } from "../../questions/worth/sheet.ts";
import { worth } from "../../questions/worth/worth.ts";
import { type Game, withEvaluatorFlag } from "../evaluator/game.ts";
import { onlyOf, onlyOption } from "../files/knobs-file.ts";
import { type Asker, asking } from "../questions/asker.ts";
import { fieldOption, type QuestionFlags, withQuestionFlags } from "../questions/command.ts";
import type { Table } from "../questions/play.ts";
import { relearn, relearnOption } from "../questions/relearn.ts";
import { balanceCommand } from "../questions/set-knobs.ts";
import { Ending } from "../terminal/ending.ts";
import { badInput, EvaluatorFailed, ReportCutShort } from "../terminal/exit.ts";

interface Flags extends QuestionFlags {
  genes?: boolean;
  only?: string;
  relearn?: number;
}

/** The first runs of relearning also wait for its Worker to start, so they tell little of the time left. */
const RUNS_TO_TIME = 100;

export function addWorth(program: Command): void {
  const command = withEvaluatorFlag(program.command("worth"))
    .description("change one knob or gene at a time, and rank them by what they do to the bots")
    .option("--knobs <file>", "try the game's knobs in this file, each against its default")
    .addOption(
      new Option("--genes", "try the bots' genes, each against the bot's own value").conflicts("knobs"),
    )
    .addOption(onlyOption("knobs or genes"))
    .addOption(relearnOption("each value"));
  withQuestionFlags(command.addOption(fieldOption()), `${USUAL_RUNS_FOR_EACH_SETTING} for each value`).action(
    asking(run),
  );
}

async function run(asker: Asker<Flags>): Promise<void> {
  const { flags } = asker;
  const { only, runs: mostRuns } = flags;
  if (flags.knobs === undefined && !flags.genes)
    throw badInput("Say what to change: --knobs FILE, or --genes.");
  const knobs = flags.knobs === undefined ? undefined : onlyOf("knob", await asker.knobs(), only);
  asker.prepareFiles();
  const game = asker.game();
  const found = await asker.bots();
  const subjects = knobs ?? onlyOf("gene", genesOf(found.spec), only);
  const relearns = flags.relearn !== undefined;
  const settings = affordableSettings(subjects, { ...found, mostRuns }, relearns);
  const { least, all } = budgetOf({ ...found, settings, mostRuns }, relearns);
  if (all < least)
    throw badInput(
      `${counted(all, "run")} cannot try ${counted(settings.length, "value")} on ${counted(found.elites.length, "bot")}. That needs at least --runs ${least}, and a verdict often takes a few hundred runs for each value. --only tries fewer.`,
    );

  const report = await asker.answer(found, [["evaluator", game]], async (occasion, table) =>
    worth({
      ...found,
      occasion,
      evaluator: asker.evaluator,
      mostRuns,
      ...(flags.relearn ? await relearnEach(found, game, settings, flags.relearn, table) : { settings }),
    }),
  );
  const sheet = { ...worthSheet(report, subjects), next: nextOf(flags, report) };
  await asker.deliver({ report, sheet, error: failureOf(report) });
}

/** The unchanged game gets as many runs as each setting, since more learning alone may raise a score. */
async function relearnEach(
  found: Elites,
  game: Game,
  settings: Setting[],
  runs: number,
  table: Table,
): Promise<Pick<Setup, "settings" | "relearning">> {
  const began = performance.now();
  const relearnWith = async (done: number, setting?: Setting): Promise<Relearning | undefined> => {
    if (table.ending.windingDown.aborted) return undefined;
    const what = setting ? settingText({ ...setting, name: setting.subject.name }) : "nothing changed";
    const update = (_: string, part = 0): void => {
      const share = (done + part) / (settings.length + 1);
      const left =
        (done + part) * runs >= RUNS_TO_TIME
          ? `, about ${durationText(((performance.now() - began) * (1 - share)) / share)} left`
          : "";
      table.view.update(`Relearning with ${what} (${done + 1} of ${settings.length + 1})${left}`, share);
    };
    const change: Game["change"] = (order) => {
      if (!setting) return order;
      const { subject, value } = setting;
      return isGene(subject)
        ? { ...order, genome: withGene(found.spec, order.genome, subject, value) }
        : { ...order, knobs: { [subject.name]: value } };
    };
    const ending = new Ending(table.ending);
    const learned = await relearn(found, { ...game, change }, runs, {
      ...table,
      ending,
      view: { ...table.view, update },
    });
    if (!ending.error) return learned;
    // A value that keeps crashing the game is a finding, which the question's own runs will make.
    if (!setting || !(ending.error instanceof EvaluatorFailed)) throw ending.error;
    table.view.notice(`The game keeps failing with ${what}, so the bots do not adapt to it.`);
    return undefined;
  };
  const relearning = await relearnWith(0);
  const adapted: Setting[] = [];
  for (const setting of settings)
    adapted.push({ ...setting, relearning: await relearnWith(adapted.length + 1, setting) });
  return { relearning, settings: adapted };
}

function nextOf(flags: Flags, report: WorthReport): Sheet["next"] {
  const [top] = leadingSettings(report);
  if (!top || report.of === "genes") return undefined;
  return {
    about: `To see what ${settingText(top)} does to each bot, on fresh seeds:`,
    command: balanceCommand(flags, { [top.name]: top.value }),
  };
}

function failureOf({ interrupted, bots }: WorthReport): Error | undefined {
  if (interrupted) return new ReportCutShort();
  return bots.every(({ fails_often }) => fails_often)
    ? new EvaluatorFailed("Too many runs of the unchanged game failed for any verdict.")
    : undefined;
}
