/** The runs of a patch report that failed, and whether the patch made more of them fail. */
import { causeOf } from "../../model/findings/crash-cause.ts";
import { percentText } from "../../model/wording.ts";
import { type Failure as AnyFailure, byCause, type Failed } from "../failures.ts";
import { exampleOf } from "../field.ts";
import { average, shownSign } from "../statistics/estimate.ts";
import { Pairs } from "../statistics/pairs.ts";
import { type Arm, trialOf } from "./entrants.ts";
import type { Judged } from "./judging.ts";
import { BUILDS, type Build, type ByBuild, type Run, relearningFailures, type Setup } from "./setup.ts";

export interface Failure extends AnyFailure {
  /** The builds in which these runs failed. */
  build: Build | "both";
  cells: string[];
  /** By name, since the default genome shares a cell with an elite. */
  bots: string[];
  /** Whether no run failed so before the patch. */
  is_new: boolean;
  /** Whether these were runs of relearning, or of the bots that it found. The build before never played those genomes. */
  relearning: boolean;
}

/** The arms that only the patched build plays. */
const UNPAIRED_ARMS: Arm[] = ["holder", "relearned", "challenger"];

/** New kinds come first, and then the most frequent. */
export function failuresOf({ spec, knobs, relearning }: Setup, bots: Judged[]): Failure[] {
  const causeIn = (run?: Run): string | undefined => (run && "error" in run ? causeOf(run.error) : undefined);
  const known = new Set(bots.flatMap(({ runs }) => runs.before.map(causeIn)));
  const failed: (Failed & Pick<Failure, "build" | "relearning"> & { name: string })[] = [];
  for (const entrant of bots) {
    const addRun = (arm: Arm, turn: number, build: Failure["build"]): void => {
      const run = entrant.runs[arm][turn];
      if (!run || "value" in run) return;
      const trial = trialOf(entrant, arm, turn);
      const example = exampleOf(spec, arm === "before" ? trial : { ...trial, knobs });
      const relearning = arm === "relearned" || arm === "challenger";
      failed.push({ ...run, example, name: entrant.bot.name, build, relearning });
    };
    for (const { turn, before, after } of entrant.ended) {
      if (causeIn(before) === causeIn(after)) addRun("after", turn, "both");
      else for (const build of BUILDS) addRun(build, turn, build);
    }
    for (const arm of UNPAIRED_ARMS) for (const turn of entrant.runs[arm].keys()) addRun(arm, turn, "after");
  }
  for (const crash of relearningFailures(relearning, knobs))
    failed.push({ ...crash, name: crash.example.cell, build: "after", relearning: true });
  return byCause(failed, ({ build, relearning }) => `${build} ${relearning}`)
    .map(({ cause, runs, failure }) => ({
      build: runs[0].build,
      ...failure,
      cells: [...new Set(runs.map(({ example }) => example.cell))],
      bots: [...new Set(runs.map(({ name }) => name))],
      is_new: !runs[0].relearning && !known.has(cause),
      relearning: runs[0].relearning,
    }))
    .sort((a, b) => Number(b.is_new) - Number(a.is_new));
}

/** The share of runs that failed in each build, where it is shown to have risen. `name` is null for all bots together. */
export type FailureRise = ByBuild<number> & { name: string | null };

/** Only a rise counts, so a gate fails by this on two equal builds at most one time in a hundred. */
const RISE_ALPHA = 0.02;

export function failureRises(bots: Judged[]): FailureRise[] {
  const rates = bots
    .filter(({ ended }) => ended.length > 1)
    .map(({ bot, ended }) => ({
      name: bot.name,
      pairs: new Pairs(
        ended.map(({ before, after }) => [Number("error" in before), Number("error" in after)]),
        true,
      ),
    }));
  const riseIn = (name: string | null, some: typeof rates, alpha: number): FailureRise[] => {
    const pooled = (side: Build | "change") => average(some.map(({ pairs }) => pairs[side]));
    return shownSign(pooled("change"), alpha) > 0
      ? [{ name, before: pooled("before").mean, after: pooled("after").mean }]
      : [];
  };
  const overall = riseIn(null, rates, RISE_ALPHA / 2);
  return overall.length > 0
    ? overall
    : rates.flatMap((rate) => riseIn(rate.name, [rate], RISE_ALPHA / 2 / rates.length));
}

export function riseSentence({ name, before, after }: FailureRise): string {
  return `More runs${name === null ? "" : ` of ${name}`} fail: ${percentText(after)} after the patch, and ${percentText(before)} before it.`;
}
