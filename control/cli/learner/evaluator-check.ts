/** What a dry run finds out about an evaluator, before a night is spent on it. */

import type { Api } from "../../client/api.ts";
import { limitIn } from "../../client/tick-limit.ts";
import { cellsOf } from "../../model/cell.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { aggregateOf, standardDeviation } from "../../model/math/statistics.ts";
import { measuresOf } from "../../model/measures.ts";
import type { RunReport } from "../../model/report.ts";
import { amount, scoreText } from "../../model/wording.ts";
import { SEED_RANGE } from "../../protocol/jobs.ts";
import { type Scale, SpecAnswer } from "../../protocol/spec.ts";
import type { Game } from "../evaluator/game.ts";
import { agree } from "../evaluator/leaks.ts";
import { type CheckedOutcome, playAll } from "../evaluator/slots.ts";
import type { Ending } from "../terminal/ending.ts";
import { warn } from "../terminal/output.ts";
import { checkSides, describeSides, type SidesCheck } from "./sides-check.ts";

/** The default genome plays so many seeds, and the first few of them twice. */
const SEEDS = 8;
const REPEATED = 2;

export interface EvaluatorCheck {
  /** Whether each seed that was played twice gave the same answer. Null if none finished twice. */
  repeatable: boolean | null;
  /** Of the default genome's results over different seeds. */
  noise: { runs: number; mean: number; sd: number | null };
  /** Over all the runs that were played. */
  measures: ({ name: string } & Record<"min" | "max" | "lowest" | "highest" | "outside" | "runs", number>)[];
  /** In a game of two sides. Null if it is not repeatable, since a changed result then shows nothing. */
  versus?: SidesCheck | null;
}

/** `others` are the dry run's own results. It gives nothing if the default genome never finished a run. */
export async function checkEvaluator(
  api: Api,
  game: Game,
  others: RunReport[],
  ending: Ending,
): Promise<EvaluatorCheck | undefined> {
  const terms = await api.get("/personas/spec", SpecAnswer);
  const { spec } = terms;
  const [cell = ""] = cellsOf(spec);
  const run = { genome: defaultGenome(spec), cell, max_ticks: limitIn(terms, game.maxTicks), spec };
  const jobs = Array.from({ length: SEEDS + REPEATED }, (_, index) => ({
    ...run,
    job_id: `check-${index}`,
    seed: SEED_RANGE + (index % SEEDS),
  }));
  const bySeed = new Map<number, CheckedOutcome[]>();
  for (const [{ seed }, answer] of await playAll(game, jobs, ending, warn))
    if ("outcome" in answer) bySeed.set(seed, [...(bySeed.get(seed) ?? []), answer.outcome]);
  if (bySeed.size === 0) return undefined;

  const twice = [...bySeed.values()].flatMap(([first, second]) =>
    first && second ? agree(first, second) : [],
  );
  const repeatable = twice.length > 0 ? !twice.includes(false) : null;
  const noise = aggregateOf([...bySeed.values()].flatMap(([first]) => first?.survival_s ?? []));
  const all = [...others, ...[...bySeed.values()].flat()];
  return {
    repeatable,
    versus: spec.versus && (repeatable ? await checkSides(game, run, ending) : null),
    noise: { runs: noise.samples, mean: noise.mean, sd: standardDeviation(noise) },
    measures: measuresOf(spec).map(({ name, min, max }) => {
      const values = all.flatMap(({ measures }) => measures?.[name] ?? []);
      const outside = values.filter((value) => value < min || value > max).length;
      const [lowest, highest] = [Math.min(...values), Math.max(...values)];
      return { name, min, max, lowest, highest, outside, runs: values.length };
    }),
  };
}

export function describeCheck(
  scale: Scale,
  { repeatable, noise, measures, versus }: EvaluatorCheck,
): string[] {
  const { runs, mean, sd } = noise;
  return [
    repeatable === true && "Repeatable: the same seed gave the same result.",
    repeatable === false &&
      "warning: The same seed gave different results. Seed all of the game's chance with the job's seed, or learning takes more runs. If --restart cures it, one run leaks into the next.",
    sd === 0 && `Noise: none. The default genome gave ${scoreText(scale, mean)} on all ${runs} seeds.`,
    sd &&
      `Noise: over ${runs} seeds the default genome gave a mean of ${scoreText(scale, mean)}, with a standard deviation of ${scoreText(scale, sd)}.`,
    ...(versus === undefined ? [] : describeSides(versus)),
    ...measures.map(({ name, min, max, lowest, highest, outside, runs }) => {
      const seen = `The measure ${name} ran from ${amount(lowest)} to ${amount(highest)}`;
      return outside > 0
        ? `warning: ${seen}, and ${outside} of ${runs} runs fell outside its range of ${min} to ${max}. Those count in the nearest bin.`
        : `${seen}, inside its range of ${min} to ${max}.`;
    }),
  ].filter((line) => typeof line === "string");
}
