import type { Command } from "commander";
import { limitIn } from "../../client/tick-limit.ts";
import { runText } from "../../model/wording.ts";
import { PlayedRunAnswer } from "../../protocol/findings.ts";
import { SpecAnswer } from "../../protocol/spec.ts";
import { type GameFlags, gameOf, withGameFlags } from "../evaluator/game.ts";
import { playAll } from "../evaluator/slots.ts";
import { connect, type GlobalFlags } from "../terminal/command.ts";
import { Ending } from "../terminal/ending.ts";
import { badInput, EvaluatorFailed } from "../terminal/exit.ts";
import { printOutcome, warn } from "../terminal/output.ts";

export function addRerun(program: Command): void {
  withGameFlags(program.command("rerun"))
    .description("play one job of this epoch again, with the game's own output, and post nothing")
    .argument("<job_id>", "as `findings` or `evolve` gave it")
    .action(rerun);
}

async function rerun(job_id: string, flags: GameFlags & GlobalFlags): Promise<void> {
  const api = connect(flags);
  const { ok, ...run } = await api.get(`/personas/runs/${encodeURIComponent(job_id)}`, PlayedRunAnswer);
  const { spec, ...terms } = await api.get("/personas/spec", SpecAnswer);
  const { genome, genome_hash, cell, seed, value } = run;
  if (typeof seed === "string")
    throw badInput(`Its seed is ${seed}, and an evaluator is given only seeds below 2^53.`);
  const job = { job_id, genome, cell, seed, spec, max_ticks: limitIn(terms, flags.maxTicks) };
  const game = gameOf({ ...flags, jobs: 1, onLog: warn });
  game.checkSpec(spec);
  warn(`Playing genome ${genome_hash} for ${cell} on seed ${seed}: ${JSON.stringify(genome.genes)}`);

  const ending = new Ending().onSignals(warn);
  // The error is told once, at the end.
  const answer = (await playAll(game, [job], ending, () => {})).get(job);
  const scored = (result: number): string =>
    `scored ${spec.objective.kind === "win" ? "a " : ""}${runText(spec.objective, result)}`;
  const first = value === null ? "It has no earlier result." : `The first time, it ${scored(value)}.`;
  if (answer && "outcome" in answer && !ending.error) {
    const { outcome } = answer;
    const now = `It ${scored(outcome.survival_s)}, and played ${outcome.role}.`;
    return printOutcome(flags, { ...run, outcome }, `${now} ${first}`);
  }
  const error = answer && "error" in answer ? new EvaluatorFailed(answer.error) : ending.error;
  printOutcome(
    flags,
    { ...run, outcome: null },
    `It failed. ${first}`,
    error ?? new Error("It was interrupted."),
  );
}
