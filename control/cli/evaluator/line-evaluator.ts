import type { Order } from "../../protocol/evaluator.ts";
import { AnswerReader } from "./answer-reader.ts";
import { GameProcess } from "./game-process.ts";
import {
  type Evaluator,
  type EvaluatorOptions,
  EXIT_GRACE_MS,
  excerpt,
  type OnAnswer,
  orderLine,
} from "./protocol.ts";

/** How a run ended. A number is the exit code of a process that gave no answer. */
type End = "answered" | "restart" | "hung" | number;

/** All the slots of a command share one `notice`, so the user is told once. */
const TOLD_OF_RESTART = new WeakSet<object>();

/** A process that stays alive, reads an order on each line and prints an answer for each. */
export class LineEvaluator implements Evaluator {
  readonly #options: EvaluatorOptions;
  readonly #reader = new AnswerReader();
  #game?: GameProcess;
  #hasAnswered = false;
  /** Set while a run is in hand. */
  #endRun?: (end: End) => void;
  #closed = false;

  constructor(options: EvaluatorOptions) {
    this.#options = options;
  }

  explain(sentence: string): string {
    return this.#game?.explain(sentence) ?? sentence;
  }

  async play([order]: Order[], onAnswer: OnAnswer): Promise<void> {
    if (!order) return;
    const { timeoutMs } = this.#options;
    const game = this.#game ?? this.#start();
    const timer = setTimeout(() => this.#endRun?.("hung"), timeoutMs);
    const end = await new Promise<End>((resolve) => {
      this.#endRun = resolve;
      this.#reader.expect(order, (answer, restart, reason) => {
        if (restart && typeof reason === "string") this.#tellOfRestart(excerpt(reason));
        this.#hasAnswered = true;
        onAnswer(order.job_id, answer);
        resolve(restart ? "restart" : "answered");
      });
      game.write(orderLine(order));
    });
    this.#endRun = undefined;
    clearTimeout(timer);

    const fail = (what: string): void =>
      onAnswer(order.job_id, { error: withImportHint(game.explain(`The evaluator ${what}.`)) });
    if (end === "hung" || end === "restart") {
      this.#game = undefined;
      await game.stop();
    }
    if (end === "hung") fail(`gave no answer in ${timeoutMs / 1000} s`);
    // One that exits cleanly between runs, to start each afresh, has not failed.
    if (typeof end === "number" && !this.#closed && !(end === 0 && this.#hasAnswered))
      fail(`exited with code ${end} before it answered`);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#game?.stop(this.#endRun ? 0 : EXIT_GRACE_MS);
  }

  #tellOfRestart(reason: string): void {
    const { notice } = this.#options;
    if (TOLD_OF_RESTART.has(notice)) return;
    TOLD_OF_RESTART.add(notice);
    notice(`warning: The game asks to be started afresh after a run, which is slower. ${reason}`);
  }

  #start(): GameProcess {
    const { command, onLog, notice } = this.#options;
    const game = new GameProcess(command, (line) => this.#game === game && this.#reader.read(line), onLog);
    game.ended.then((exitCode) => {
      if (this.#game !== game) return;
      this.#game = undefined;
      this.#reader.end();
      if (this.#endRun) this.#endRun(exitCode);
      else if (!this.#closed && exitCode !== 0)
        notice(game.explain(`The evaluator exited with code ${exitCode} between runs.`));
    });
    this.#game = game;
    this.#hasAnswered = false;
    return game;
  }
}

/** The add-on names this cause itself, unless Godot cannot even load it. */
function withImportHint(error: string): string {
  if (!/Parse Error: (Identifier|Could not find)/.test(error)) return error;
  return `${error}\n  Godot knows no class_name until the project is imported: run \`godot --headless --import\` in its folder.`;
}
