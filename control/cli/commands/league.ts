import type { Command } from "commander";
import { userFolder } from "../../client/file-store.ts";
import { commandLine } from "../../model/command-line.ts";
import { checkVersus } from "../../model/versus.ts";
import { counted, estimateText, gainText, percentText } from "../../model/wording.ts";
import { type Spec, SpecAnswer } from "../../protocol/spec.ts";
import { currentMix, type League, leastRuns, MOST_ROUNDS } from "../../questions/league/league.ts";
import { gameOf, withGameFlags } from "../evaluator/game.ts";
import { restartsFor } from "../evaluator/leaks.ts";
import { playSeason } from "../league/rounds.ts";
import { type LearnerFlags, originOf, REQUEST_MS, withPostingFlags } from "../learner/from-flags.ts";
import { spoolOf } from "../learner/poster.ts";
import { checkIsAdmin, connect, type GlobalFlags, placeOf } from "../terminal/command.ts";
import { Ending } from "../terminal/ending.ts";
import { badInput } from "../terminal/exit.ts";
import { wholeNumber } from "../terminal/flags.ts";
import { lines, printOutcome, tableOf, warn } from "../terminal/output.ts";
import { showProgress } from "../terminal/progress.ts";

interface Flags extends LearnerFlags, GlobalFlags {
  rounds: number;
  runs: number;
}

export function addLeague(program: Command): void {
  withPostingFlags(withGameFlags(program.command("league")))
    .description(
      "in a game of two sides, learn a mix of bots that no single trick beats; each round starts an epoch",
    )
    .requiredOption(
      "--rounds <n>",
      "how many in all, with those of a league that it goes on with",
      wholeNumber(1, MOST_ROUNDS),
    )
    .requiredOption("--runs <n>", "in each round", wholeNumber(1, 10_000_000))
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const { rounds, runs } = flags;
  const [api, game] = [connect(flags, REQUEST_MS), gameOf(flags)];
  await checkIsAdmin(api, "A league starts epochs.");
  const terms = await api.get("/personas/spec", SpecAnswer);
  const { spec } = terms;
  checkVersus(api.archive, spec);
  if (runs < leastRuns(spec))
    throw badInput(
      `--runs ${runs} is too few for a round, which needs at least ${leastRuns(spec)}. A noisy game takes thousands.`,
    );

  game.restarts = restartsFor(flags.restart, terms, warn);
  const view = showProgress();
  const ending = new Ending().onSignals(view.notice);
  const file = `${spoolOf(userFolder("league"), api, terms)}.json`;
  const league = await playSeason(
    {
      ...{ api, game, ending, view, file, rounds, runs },
      ...{ origin: originOf(flags), spool: userFolder("learner"), waitMs: flags.wait * 1000 },
      onRound: ({ rounds }) => view.notice(`Round ${rounds.length}: ${replyText(spec, rounds.at(-1))}`),
    },
    terms,
  ).finally(view.stop);

  // A round that was cut short has no mix yet.
  const done = league.rounds.filter(({ epoch }) => epoch !== league.open?.epoch);
  const mix = currentMix(league);
  const text = lines(
    tableOf([...done.entries()], ([index, { epoch, best_reply, gain }]) => ({
      round: index + 1,
      epoch,
      "best reply's score": estimateText(spec.objective, best_reply.mean, best_reply),
      "its lead": gainText(spec.objective, { ...gain, diff: gain.mean }),
    })),
    tableOf(mix, ({ name, role, skill, share }) => ({ bot: name, role, skill, share: percentText(share) })),
    done.length > 0 && `In the last round, ${replyText(spec, done.at(-1))}`,
    done.length > 0 &&
      `\`${commandLine(placeOf(flags), "export", { bundle: true, out: "bots.json" })}\` ships this mix.`,
  );
  const stopped = ending.signal && new Error("It was interrupted. The same command goes on where it was.");
  printOutcome(flags, { rounds: done, mix }, text, ending.error ?? stopped);
}

function replyText({ objective }: Spec, round?: League["rounds"][number]): string {
  if (!round) return "";
  const { gain, failed_runs } = round;
  const lead = gainText(objective, { ...gain, diff: gain.mean });
  const verdict =
    (gain.low ?? 0) > 0
      ? `the best reply beat the mix before it, with a lead of ${lead}. More rounds may pay.`
      : `the best reply is not shown to beat the mix before it: its lead is ${lead}. A longer search may still find one that does.`;
  return failed_runs > 0 ? `${verdict} ${counted(failed_runs, "run")} of its matches failed.` : verdict;
}
