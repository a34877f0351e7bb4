/** Are the bots better than the default genome? */

import { splitCell } from "../../model/cell.ts";
import { metBy } from "../field.ts";
import { type Bot, defaultBots, FIRST_SEED, headOf, type Posed, type Question } from "../question.ts";
import type { Runs } from "./measurements.ts";
import { type Report, reportOf } from "./report.ts";

export interface Setup extends Posed {
  /** `null` is the arena. */
  evaluator: string | null;
  seeds: number;
}

const TRIES = 3;

/** Plays each elite, and the default genome once for each of their skills, on the same seeds. */
export function benchmark(setup: Setup): Question<Report> {
  const { elites, evaluator } = setup;
  const seeds = Array.from({ length: setup.seeds }, (_, index) => FIRST_SEED.benchmark + index);
  const defaults = defaultBots(setup);
  // Seed by seed, so that a benchmark that is cut short still has pairs for every cell.
  const trials = seeds.flatMap((seed) =>
    [...defaults, ...elites].map((bot) => ({
      arm: defaults.includes(bot) ? "default" : "elite",
      bot,
      build: "evaluator",
      seed,
    })),
  );
  return {
    mostRuns: setup.mostRuns ?? Infinity,
    plannedRuns: trials.length,
    tries: TRIES,
    ask: (outcomes) => (outcomes.length > 0 ? [] : trials),
    report(outcomes) {
      const finished = new Map(
        outcomes.map(({ trial: { arm, bot, seed }, result }) => [`${arm} ${seed} ${bot.cell}`, result]),
      );
      const runsOf = (arm: string, { cell }: Bot): Runs =>
        seeds.map((seed) => {
          const result = finished.get(`${arm} ${seed} ${cell}`);
          if (!result || "error" in result) return null;
          const { value, role, capped, measures, metrics } = result;
          return { survival_s: value, role, capped, measures, metrics };
        });
      return reportOf({
        ...headOf(setup),
        met: metBy(setup),
        evaluator,
        seeds,
        defaults: defaults.map((bot) => ({ skill: splitCell(bot.cell).skill, runs: runsOf("default", bot) })),
        elites: elites.map((bot) => {
          const { cell, name, genome_hash, genome } = bot;
          return { cell, name, genome_hash, genome, runs: runsOf("elite", bot) };
        }),
      });
    },
  };
}
