import { hostname } from "node:os";
import { type Command, Option } from "commander";
import type { Api } from "../../client/api.ts";
import { readArchive, readFindings } from "../../client/archive-view.ts";
import type { Origin, PostedResult } from "../../client/assignment.ts";
import type { Place } from "../../model/command-line.ts";
import { summariseFindings } from "../../model/findings/wording.ts";
import { SOAK_FINDER } from "../../model/spec.ts";
import { verificationOf, verificationText } from "../../model/verification.ts";
import { runText } from "../../model/wording.ts";
import { Label } from "../../protocol/fields.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { SEEDS_PER_PICK } from "../../search/classic/classic-picker.ts";
import { type GameFlags, gameOf, withGameFlags } from "../evaluator/game.ts";
import { atMost } from "../system/deadline.ts";
import { Ending } from "../terminal/ending.ts";
import { badInput } from "../terminal/exit.ts";
import { fitting, positiveNumber, wholeNumber } from "../terminal/flags.ts";
import { lines, type Outcome, warn } from "../terminal/output.ts";
import { showProgress } from "../terminal/progress.ts";
import type { Closing } from "./closing-jobs.ts";
import { checkEvaluator, describeCheck } from "./evaluator-check.ts";
import { type LearnerOptions, learn } from "./learner.ts";
import { progressLine, summaryText, unpostedError } from "./summary.ts";

/** What `evolve`, `offline` and `verify` take. */
export interface LearnerFlags extends GameFlags {
  hours?: number;
  runs?: number;
  rounds?: number;
  untilPlateau?: boolean;
  /** Set by `verify`. */
  auditsOnly?: boolean;
  /** Set by `evolve`. */
  questions?: LearnerOptions["questions"];
  picker?: "guided" | "classic";
  children?: number;
  seeds?: number;
  build?: string;
  patchId?: string;
  finder: string;
  worker: string;
  dryRun?: boolean;
  wait: number;
}

const CHILDREN = 12;
/** Well within a lease, so that a request that hangs is tried again in time. */
export const REQUEST_MS = 30_000;
const SHOWN_DRY_RUNS = 1000;
const LAST_READ_MS = 3000;

export function withLearnerFlags(command: Command): Command {
  return withPostingFlags(withGameFlags(command))
    .option("--hours <hours>", "stop after this long; 0.5 is half an hour", positiveNumber(500))
    .option("--runs <n>", "stop after this many finished runs", wholeNumber(1, 1e12))
    .option("--rounds <n>", "stop after this many times --children × --seeds runs", wholeNumber(1, 1e9))
    .option("--until-plateau", "stop once the search has levelled off")
    .addOption(
      new Option("--picker <picker>", "guided leases the Worker's jobs; classic plans here")
        .choices(["guided", "classic"])
        .default("guided"),
    )
    .option("--children <n>", `picks in a round (default: ${CHILDREN})`, wholeNumber(1, 1000))
    .option("--seeds <n>", `runs for each pick (default: ${SEEDS_PER_PICK})`, wholeNumber(1, 1000))
    .option(
      "--dry-run",
      "check the evaluator on local picks and ten runs of the default genome; claim and post nothing",
    );
}

/** How results are labelled and posted. */
export function withPostingFlags(command: Command): Command {
  const label = fitting(Label);
  const labelOrNone = (text: string): string => text && label(text);
  return command
    .option("--build <name>", "the game's build", labelOrNone)
    .option("--patch-id <id>", "the game's balance patch", labelOrNone)
    .option("--finder <name>", "the kind of machine; one of the spec's", label, SOAK_FINDER)
    .option("--worker <name>", "this learner's name", label, hostname().slice(0, LIMITS.labelLength))
    .option(
      "--wait <seconds>",
      "how long to wait at the end for a Worker that is down",
      wholeNumber(0, 1e6),
      60,
    );
}

export function originOf({ worker, finder, build, patchId }: LearnerFlags): Origin {
  return { worker, finder, build: build || undefined, patch_id: patchId || undefined };
}

/** `place` is for the commands that it prints. An archive that is served only while it learns has none. */
type Learner = (api: Api, spool: string, ending: Ending, place?: Place) => Promise<Outcome>;

/** Refuses flags that do not go together now, before anything has been touched. */
export function learnerOf(flags: LearnerFlags): Learner {
  const { hours, rounds, children = CHILDREN, seeds = SEEDS_PER_PICK, dryRun = false } = flags;
  const isClassic = flags.picker === "classic" || dryRun;
  if (!isClassic && !rounds && (flags.children || flags.seeds)) {
    throw badInput("--children and --seeds need --picker classic, or --rounds to size a round.");
  }
  if (isClassic && flags.untilPlateau) {
    throw badInput("--until-plateau goes by audits, which --picker classic and --dry-run do not play.");
  }
  const isOnlyAsked = flags.questions === "only";
  if (isOnlyAsked && (isClassic || flags.untilPlateau))
    throw badInput(
      "--only-questions learns nothing, so it takes no --picker classic, --dry-run or --until-plateau.",
    );
  const limit = Math.min(flags.runs ?? Infinity, (rounds ?? Infinity) * children * seeds);
  const isTrial = dryRun && !hours && limit === Infinity;
  const runs = isTrial ? flags.jobs : limit;
  const game = gameOf(flags);

  return async (api, spool, ending, place) => {
    const view = showProgress();
    ending.onSignals(view.notice);
    const [began, lengthMs] = [performance.now(), (hours ?? Infinity) * 3600_000];
    if (hours) setTimeout(() => ending.windDown(), lengthMs).unref();
    const shareDone = (played: number): number =>
      Math.max(played / runs, (performance.now() - began) / lengthMs);
    if (isOnlyAsked) view.notice(`Waiting for questions about build ${flags.build}.`);
    const results: PostedResult[] = [];
    const closing: Closing = {
      atOnce: flags.auditsOnly,
      time: hours ? { lengthMs, endsAt: began + lengthMs } : undefined,
      untilPlateau: flags.untilPlateau,
    };

    const learned = await learn({
      api,
      game,
      origin: originOf(flags),
      ending,
      runs,
      classic: isClassic ? { children, seeds: isTrial ? 1 : seeds } : undefined,
      closing: isClassic || isOnlyAsked ? undefined : closing,
      questions: isClassic ? undefined : flags.questions,
      dryRun: dryRun ? (result) => results.length < SHOWN_DRY_RUNS && results.push(result) : undefined,
      spool,
      waitMs: flags.wait * 1000,
      notice: view.notice,
      onProgress: (progress) =>
        view.update(progressLine(progress), hours || runs < Infinity ? shareDone(progress.runs) : undefined),
    }).finally(view.stop);

    // `--hours` has wound the first one down, so the check has an ending of its own.
    const isChecked = dryRun && !ending.error && !ending.signal;
    const check = isChecked
      ? await checkEvaluator(api, game, results, new Ending().onSignals(warn))
      : undefined;

    const error = ending.error ?? (dryRun ? undefined : unpostedError(learned));
    const latest = error || isOnlyAsked ? undefined : await lastRead(readArchive(api));
    const archive = dryRun ? undefined : latest;
    const scale = latest?.spec.objective ?? { unit: "" };
    const played = results.map(
      ({ target_cell, cell, seed, survival_s }) =>
        `${target_cell} on seed ${seed} played ${cell}: ${runText(scale, survival_s)}`,
    );
    // The learner hears neither of a cell that an elite has left, nor of one that others have filled.
    const summary =
      archive?.epoch === learned.epoch ? { ...learned, cells_filled: archive.elites.length } : learned;
    const verification = archive && verificationOf(archive.spec, archive.elites);
    const findings = dryRun || isOnlyAsked ? [] : await lastRead(readFindings(api));
    const report = dryRun ? { ...summary, results, check } : { ...summary, ...verification, findings };
    const text = lines(
      played,
      summaryText(summary, dryRun),
      check && describeCheck(scale, check),
      verification && verificationText(verification, place),
      summariseFindings(findings ?? [], place),
    );
    return { report, text, error };
  };
}

/** The runs are over by now, so a Worker that does not answer, or a key that may not ask, is no reason to fail. */
function lastRead<Answer>(reading: Promise<Answer>): Promise<Answer | undefined> {
  return atMost(LAST_READ_MS, reading).catch(() => undefined);
}
