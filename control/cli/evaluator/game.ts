import { availableParallelism } from "node:os";
import type { Command } from "commander";
import type { Order } from "../../protocol/evaluator.ts";
import type { Spec } from "../../protocol/spec.ts";
import { badInput } from "../terminal/exit.ts";
import { positiveNumber, wholeNumber } from "../terminal/flags.ts";
import { ARENA_COMMAND, checkIsArena, playsArena } from "./arena.ts";
import { FileEvaluator } from "./file-evaluator.ts";
import { LineEvaluator } from "./line-evaluator.ts";
import type { Evaluator } from "./protocol.ts";

/** How runs are played. `evolve` and `benchmark` share these, so that their runs compare. */
export interface GameFlags {
  evaluator?: string;
  jobs: number;
  maxTicks?: number;
  timeout: number;
  batch: number;
  restart?: boolean;
  /** Sees each line that the game logs. */
  onLog?(line: string): void;
}

export const GAME_DEFAULTS: GameFlags = { jobs: availableParallelism(), timeout: 1800, batch: 4 };

export function withGameFlags(command: Command): Command {
  return withPlayingFlags(withEvaluatorFlag(command));
}

export function withEvaluatorFlag(command: Command): Command {
  return command.option(
    "--evaluator <command>",
    "plays the runs, through a shell (default: the bundled arena)",
  );
}

/** All of them but the command. */
export function withPlayingFlags(command: Command): Command {
  const { jobs, timeout, batch } = GAME_DEFAULTS;
  return command
    .option("--jobs <n>", "runs at once", wholeNumber(1, 512), jobs)
    .option(
      "--max-ticks <n>",
      "the most ticks that a run may last (default: the epoch's limit)",
      wholeNumber(1, Number.MAX_SAFE_INTEGER),
    )
    .option("--timeout <seconds>", "a run that takes longer has hung", positiveNumber(604_800), timeout)
    .option("--batch <n>", "runs for each start of an {in} {out} evaluator", wholeNumber(1, 100), batch)
    .option(
      "--restart",
      "start the game afresh for each run, so that none can leak into the next; a learner has the archive remember it",
    )
    .option("--no-restart", "do not, whatever the archive remembers; a learner has it forget");
}

export interface Game {
  slots: number;
  /** The most runs that a slot takes at a time. */
  lotSize: number;
  /** Whether each run gets a process of its own. It is unset unless the user, the archive or a leak has decided. */
  restarts?: boolean;
  /** The tick limit that the user asked for. */
  maxTicks?: number;
  /** Changes every order before it is played. */
  change?(order: Order): Order;
  /** Throws if this game cannot play for the spec. */
  checkSpec(spec: Spec): void;
  newEvaluator(notice: (text: string) => void): Evaluator;
}

export function gameOf(
  { evaluator, jobs, maxTicks, timeout, batch, restart, onLog }: GameFlags,
  flag = "--evaluator",
): Game {
  const command = evaluator ?? ARENA_COMMAND;
  if (command.trim() === "")
    throw badInput(`${flag} is empty.${flag === "--evaluator" ? " Leave it out to play the arena." : ""}`);
  const usesFiles = command.includes("{in}");
  if (usesFiles !== command.includes("{out}"))
    throw badInput(`${flag} must hold both {in} and {out}, or neither.`);
  return {
    slots: jobs,
    lotSize: usesFiles && !restart ? batch : 1,
    restarts: restart,
    maxTicks,
    checkSpec: evaluator === undefined || playsArena(evaluator) ? checkIsArena : () => {},
    newEvaluator: (notice) =>
      new (usesFiles ? FileEvaluator : LineEvaluator)({ command, timeoutMs: timeout * 1000, notice, onLog }),
  };
}
