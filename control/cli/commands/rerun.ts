import { type Command, Option } from "commander";
import { readArchive } from "../../client/archive-view.ts";
import { limitIn } from "../../client/tick-limit.ts";
import { identify } from "../../model/genes/genome.ts";
import { knobsText } from "../../model/knobs.ts";
import { meetingText } from "../../model/versus.ts";
import { runText } from "../../model/wording.ts";
import { type PlayedRun, PlayedRunAnswer } from "../../protocol/findings.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { type Spec, SpecAnswer } from "../../protocol/spec.ts";
import { type GameFlags, gameOf, withGameFlags } from "../evaluator/game.ts";
import { playAll } from "../evaluator/slots.ts";
import { AUDIT_RANKS, findAudit } from "../files/audit.ts";
import { readArchiveFile } from "../files/elites.ts";
import { readReportedFailure } from "../files/reported-failure.ts";
import { connect, type GlobalFlags, placeOf } from "../terminal/command.ts";
import { Ending } from "../terminal/ending.ts";
import { badInput, EvaluatorFailed } from "../terminal/exit.ts";
import { printOutcome, warn } from "../terminal/output.ts";

interface Flags extends GameFlags, GlobalFlags {
  cell?: string;
  run?: keyof typeof AUDIT_RANKS;
  from?: string;
  archiveFile?: string;
}

/** A run, and the terms on which it was played. */
interface Found {
  run: PlayedRun & { knobs?: Knobs };
  spec: Spec;
  max_ticks?: number;
}

export function addRerun(program: Command): void {
  withGameFlags(program.command("rerun"))
    .description(
      "play a bot's run, a job of this epoch or a report's failure again, with the game's own output, and post nothing",
    )
    .argument(
      "[job_id]",
      "as `findings` or `evolve` gave it, or with --from the failure's number (default: 1)",
    )
    .addOption(
      new Option("--cell <cell>", "play an audit of this cell's elite, to watch it").conflicts([
        "from",
        "archiveFile",
      ]),
    )
    .addOption(
      new Option("--run <which>", "with --cell, which audit (default: median)").choices(
        Object.keys(AUDIT_RANKS),
      ),
    )
    .option("--from <file>", "the JSON report of a question, such as `balance` or `matchups`")
    .option(
      "--archive-file <file>",
      "with --from, the file that the question was given in place of the live archive",
    )
    .action(rerun);
}

async function findJob(flags: Flags, job_id?: string): Promise<Found> {
  if (job_id === undefined || flags.archiveFile)
    throw badInput(
      "Give --cell, a job's id, or --from with a question's report. --archive-file goes with --from.",
    );
  const api = connect(flags);
  const { ok, ...run } = await api.get(`/personas/runs/${encodeURIComponent(job_id)}`, PlayedRunAnswer);
  const { spec, ...terms } = await api.get("/personas/spec", SpecAnswer);
  return { run, spec, max_ticks: limitIn(terms, flags.maxTicks) };
}

async function findInCell(flags: Flags, cell: string): Promise<Found> {
  const api = connect(flags);
  const archive = await readArchive(api);
  const { run, about } = await findAudit(
    api,
    archive,
    cell.normalize("NFC"),
    flags.run ?? "median",
    placeOf(flags),
  );
  warn(about);
  return { run, spec: archive.spec, max_ticks: limitIn(archive, flags.maxTicks) };
}

async function findFailure(flags: Flags, path: string, number = "1"): Promise<Found> {
  if (!/^\d+$/.test(number))
    throw badInput(`With --from, give the number of a failure, such as 1 (got ${number}).`);
  const { run, epoch = "", max_ticks, spec: kept } = readReportedFailure(path, Number(number));
  const { spec } = kept
    ? { spec: kept }
    : flags.archiveFile
      ? readArchiveFile(flags.archiveFile)
      : await connect(flags).get(`/personas/spec?epoch=${epoch}`, SpecAnswer);
  const played = { ...run, job_id: null, genome_hash: identify(run.genome).hash, value: null };
  return { run: played, spec, max_ticks: flags.maxTicks ?? max_ticks };
}

async function rerun(operand: string | undefined, flags: Flags): Promise<void> {
  if (flags.cell === undefined ? flags.run : operand)
    throw badInput("--run goes with --cell, and --cell takes no job's id.");
  const { run, spec, max_ticks } = await (flags.cell !== undefined
    ? findInCell(flags, flags.cell)
    : flags.from === undefined
      ? findJob(flags, operand)
      : findFailure(flags, flags.from, operand));
  const { job_id, genome, genome_hash, cell, seed, value, opponent, seat = 0, knobs } = run;
  if (typeof seed === "string")
    throw badInput(`Its seed is ${seed}, and an evaluator is given only seeds below 2^53.`);
  const job = {
    job_id: job_id ?? "rerun",
    genome,
    cell,
    seed,
    spec,
    max_ticks,
    knobs,
    meeting: opponent && { opponent, seat },
  };
  const game = gameOf({ ...flags, jobs: 1, onLog: warn });
  game.checkSpec(spec);
  warn(
    `Playing genome ${genome_hash} for ${cell} on seed ${seed}${meetingText(run)}: ${JSON.stringify(genome.genes)}`,
  );
  if (opponent) warn(`The opponent's genes: ${JSON.stringify(opponent.genome.genes)}`);
  if (knobs) warn(`The knobs: ${knobsText(knobs)}`);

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
