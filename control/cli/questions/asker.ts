/** What every question's command does: it gathers its inputs, has the runs played here or on the fleet, and delivers the report. */

import { isDeepStrictEqual } from "node:util";
import type { Command } from "commander";
import { commandLine } from "../../model/command-line.ts";
import { type Knob, knobsOf } from "../../model/knobs.ts";
import { ApiError } from "../../protocol/errors.ts";
import { type BuildChange, QuestionKind } from "../../protocol/questions.ts";
import type { Sheet } from "../../protocol/sheet.ts";
import { asField } from "../../questions/field.ts";
import type { Elites, Occasion, Question } from "../../questions/question.ts";
import { type Game, gameOf } from "../evaluator/game.ts";
import { restartsFor } from "../evaluator/leaks.ts";
import { elitesFor } from "../files/elites.ts";
import { readKnobsFile } from "../files/knobs-file.ts";
import { markdownOf } from "../files/markdown.ts";
import { prepareQuestionFiles, stampedName } from "../files/report-files.ts";
import { placeOf } from "../terminal/command.ts";
import { Ending } from "../terminal/ending.ts";
import { badInput, EvaluatorFailed } from "../terminal/exit.ts";
import { printOutcome, warn } from "../terminal/output.ts";
import { showProgress } from "../terminal/progress.ts";
import { type QuestionFlags, tickLimitOf } from "./command.ts";
import { Fleet } from "./fleet.ts";
import { type Builds, playQuestion, type Table } from "./play.ts";
import { StoredQuestion } from "./stored.ts";

/** These say how one machine plays or where its answer goes. The rest say what is asked, and are kept for resuming. */
const OF_THIS_MACHINE = [
  "url",
  "key",
  "archive",
  "json",
  "out",
  "jobs",
  "timeout",
  "batch",
  "fleet",
  "resume",
  "save",
];

/** The action of a question's command. */
export function asking<Flags extends QuestionFlags>(run: (asker: Asker<Flags>) => Promise<void>) {
  return async (given: Flags, command: Command): Promise<void> => {
    const kind = QuestionKind.parse(command.name());
    const isOnFleet = given.fleet || given.resume !== undefined;
    if (given.build && !isOnFleet)
      throw badInput("--build goes with --fleet. Here, the evaluator is the build.");
    const stored =
      isOnFleet || given.save ? await new StoredQuestion(kind, given).open(given.resume) : undefined;
    if (!stored || !isOnFleet) return run(new Asker(kind, given, stored));

    const askedBy = (flags: object) =>
      Object.fromEntries(Object.entries(flags).filter(([name]) => !OF_THIS_MACHINE.includes(name)));
    const asked = askedBy(given);
    const kept = askedBy(await stored.keep("flags", () => asked));
    const changed = command.options.find((option) => {
      const name = option.attributeName();
      return name in asked && !isDeepStrictEqual(asked[name], kept[name]);
    });
    if (changed)
      throw badInput(
        `Question ${stored.id} was not asked with this ${changed.long}. Leave that out to resume it.`,
      );
    return run(new Asker(kind, { ...kept, ...given, fleet: true }, stored));
  };
}

interface Delivery {
  report: { runs: number };
  sheet: Sheet;
  error?: Error;
  /** What --json prints and the console keeps, where that is less than the file has. */
  shown?: object;
  change?: BuildChange;
}

export class Asker<Flags extends QuestionFlags> {
  readonly flags: Flags;
  readonly out: string;
  readonly #kind: QuestionKind;
  readonly #stored?: StoredQuestion;
  readonly #fleet?: Fleet;
  #write?: (report: object, sheet: Sheet) => void;
  #isInterrupted = false;

  constructor(kind: QuestionKind, flags: Flags, stored?: StoredQuestion) {
    this.flags = flags;
    this.out = flags.out ?? stampedName(kind);
    this.#kind = kind;
    this.#stored = stored;
    this.#fleet = stored && flags.fleet && new Fleet(stored, placeOf(flags));
  }

  /** What a report calls the game. `null` is the arena. */
  get evaluator(): string | null {
    const { fleet, build, evaluator = null } = this.flags;
    return fleet ? `build ${build} on the fleet` : evaluator;
  }

  /** An input, which a resumed question takes from the Worker. */
  async keep<Value>(name: string, make: () => Value | Promise<Value>): Promise<Value> {
    return this.#fleet ? this.#fleet.stored.keep(name, make) : make();
  }

  /** Checks now that the three files can be written. */
  prepareFiles(): void {
    const { archiveFile, spec, knobs } = this.flags;
    this.#write = prepareQuestionFiles(this.out, [archiveFile, spec, knobs]);
  }

  game(evaluator = this.flags.evaluator, build = this.flags.build, flag?: string): Game {
    if (!this.#fleet) return gameOf({ ...this.flags, evaluator }, flag);
    if (build === undefined) throw badInput("--fleet needs --build, to say which learners play it.");
    return this.#fleet.game(build);
  }

  async knobs(): Promise<Knob[]> {
    const { knobs: file } = this.flags;
    if (file === undefined)
      throw badInput("--knobs is required: the file of the game's knobs, with their ranges.");
    return knobsOf(await this.keep("knobs", () => readKnobsFile(file)));
  }

  async bots(): Promise<Elites> {
    const found = await this.keep("bots", async () => {
      const { archive, epoch, spec, restart, metrics, elites } = await elitesFor(this.flags);
      const bots = elites.map(({ cell, name, genome, genome_hash }) => ({ cell, name, genome, genome_hash }));
      return { archive, epoch, spec, restart, metrics, elites: bots };
    });
    return this.flags.field ? asField(found) : found;
  }

  /** Plays a question, and gives its report. `pose` may play runs of its own first, as relearning does. */
  async answer<Report>(
    found: Elites,
    builds: Builds,
    pose: (occasion: Occasion, table: Table) => Question<Report> | Promise<Question<Report>>,
  ): Promise<Report> {
    const [{ spec }, { note }, fleet] = [found, this.flags, this.#fleet];
    for (const [, game] of builds) game.checkSpec(spec);
    const restart = restartsFor(this.flags.restart, found, warn);
    for (const [, game] of builds) game.restarts ??= restart;
    const max_ticks = tickLimitOf(this.flags, found);
    const date = await this.keep("date", () => new Date().toISOString());
    await fleet?.stored.start({ note, spec, builds: fleet.builds });
    if (fleet) warn(`This is question ${fleet.stored.id}. Follow it at ${fleet.stored.link}`);

    const view = showProgress();
    const ending = new Ending().onSignals(fleet ? () => {} : view.notice);
    const play = async (table: Table): Promise<Report> => {
      const question = await pose({ date, note: note || null, max_ticks: max_ticks ?? null }, table);
      const { outcomes, isCutShort } = await playQuestion(question, table);
      this.#isInterrupted = isCutShort || ending.signal !== undefined;
      if (table.ending.error) throw table.ending.error;
      if (fleet && ending.signal) {
        const again = { resume: fleet.stored.id, out: this.flags.out };
        view.notice(`To go on: ${commandLine(placeOf(this.flags), this.#kind, again)}`);
      }
      // An empty report must not replace an earlier one.
      if (isCutShort && outcomes.length + (question.earlierRuns ?? 0) <= builds.length)
        throw new Error("It was interrupted before there was anything to report.");
      return question.report(outcomes, this.#isInterrupted);
    };
    const table = { spec, max_ticks, restart, builds, view, ending };
    try {
      return await (fleet ? fleet.attend(table, play) : play(table));
    } catch (error) {
      // Resuming would meet the same end.
      if (error instanceof EvaluatorFailed || (error instanceof ApiError && error.code === "invalid"))
        await fleet?.stored.cancel();
      throw error;
    } finally {
      view.stop();
    }
  }

  /** Writes the files, stores a report that is whole, prints the answer, and fails with `error`. */
  async deliver({ report, shown = report, error, change, ...delivery }: Delivery): Promise<void> {
    const { players = [], facts = [] } = this.#fleet?.credits() ?? {};
    const sheet = { ...delivery.sheet, facts: [...delivery.sheet.facts, ...facts] };
    this.#write?.(report, sheet);
    const stored = this.#isInterrupted ? undefined : this.#stored;
    const refusal = await stored
      ?.start({ note: this.flags.note, builds: [] })
      .then(() => stored.finish({ runs: report.runs, report: { ...shown }, sheet, change, players }))
      .catch((cause: Error) => cause);
    if (refusal && error) warn(refusal.message);
    const question_id = this.#stored?.id || undefined;
    printOutcome(this.flags, { ...shown, question_id }, markdownOf(sheet), error ?? (refusal || undefined));
  }
}
