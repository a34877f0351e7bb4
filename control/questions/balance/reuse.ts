/** Keeps a report's runs for the next one, and takes an earlier report's runs in place of playing them again. */

import * as z from "zod";
import { median, sum } from "../../model/math/vector.ts";
import { describeSpecChanges } from "../../model/spec-changes.ts";
import { listed } from "../../model/wording.ts";
import { invalid, quote } from "../../protocol/errors.ts";
import { Spec } from "../../protocol/spec.ts";
import { validate } from "../../protocol/validate.ts";
import { areAlike } from "../comparison.ts";
import { metBy } from "../field.ts";
import { differingCells, type Elites, type Trial } from "../question.ts";
import { PAIRS_FOR_SAME } from "../statistics/effect.ts";
import { type Entrant, trialOf } from "./entrants.ts";
import { BUILDS, heldKey, type Run, type Setup } from "./setup.ts";

export const REPORT_FORMAT = { format: "persona-control/balance", version: 1 } as const;

/** A bot's runs in one build, as lists by turn. A run that failed has no value, and an entry in `errors`. */
const Columns = z.object({
  values: z.array(z.number().nullable()),
  capped_turns: z.array(z.int()),
  readings: z.array(z.object({ name: z.string(), values: z.array(z.number().nullable()) })),
  errors: z.array(z.object({ turn: z.int(), error: z.string() })),
});
type Columns = z.infer<typeof Columns>;

const KeptRuns = z.object({
  spec: Spec,
  bots: z.array(
    z.object({
      kind: z.enum(["elite", "default"]),
      cell: z.string(),
      genome_hash: z.string(),
      before: Columns,
      after: Columns,
    }),
  ),
});
export type KeptRuns = z.infer<typeof KeptRuns>;

/** This keeps the file under the 64 MiB that can be read back. It is 30,000 runs with all 64 metrics. */
const MOST_FIGURES = 2_000_000;
const BYTES_OF_A_FIGURE = 20;

export function keptRunsOf({ spec }: Setup, entrants: Entrant[]): KeptRuns {
  const runs = entrants.flatMap(({ runs }) => BUILDS.flatMap((build) => runs[build]));
  const figures = sum(
    runs.map(
      (run) => 1 + ("value" in run ? Object.keys(run.readings).length : run.error.length / BYTES_OF_A_FIGURE),
    ),
  );
  const columnsOf = (all: Run[]): Columns => {
    // Only the seeds before the first gap are kept, so that the runs of a round that was cut short are not the quick ones.
    const gap = all.findIndex((run) => !run);
    const kept = all.slice(0, Math.min(gap < 0 ? Infinity : gap, (all.length * MOST_FIGURES) / figures));
    const readings = kept.map((run) => new Map("value" in run ? Object.entries(run.readings) : []));
    return {
      values: kept.map((run) => ("value" in run ? run.value : null)),
      capped_turns: kept.flatMap((run, turn) => ("value" in run && run.capped ? turn : [])),
      readings: [...new Set(readings.flatMap((each) => [...each.keys()]))].map((name) => ({
        name,
        values: readings.map((each) => each.get(name) ?? null),
      })),
      errors: kept.flatMap((run, turn) => ("error" in run ? { turn, error: run.error } : [])),
    };
  };
  return {
    spec,
    bots: entrants.map(({ kind, bot: { cell, genome_hash }, runs: { before, after } }) => ({
      kind,
      cell,
      genome_hash,
      before: columnsOf(before),
      after: columnsOf(after),
    })),
  };
}

const EarlierReport = z.object({
  format: z.literal(
    REPORT_FORMAT.format,
    `must be "${REPORT_FORMAT.format}"; give the JSON file that balance wrote`,
  ),
  version: z.literal(REPORT_FORMAT.version),
  max_ticks: z.int().nullable(),
  builds: z.object({ before: z.string().nullable(), after: z.string().nullable() }).optional(),
  knobs: z.object({}).nullish(),
  met: z.string().optional(),
  played: KeptRuns.optional(),
});

/** The runs that an earlier report holds for a build, or nothing if it kept no runs. It refuses those that would not compare. */
export function heldRunsIn(
  file: unknown,
  label: string,
  now: Elites,
  maxTicks: number | null,
): Setup["held"] {
  const { max_ticks, builds, knobs, met, played } = validate(EarlierReport, file, "the file");
  if (!played || !builds) return undefined;
  const changes = describeSpecChanges(played.spec, now.spec);
  if (changes.length > 0)
    throw invalid("played.spec", `is another spec than today's (${listed(changes, 3)}). Leave out --reuse`);
  if (met !== metBy(now))
    throw invalid(
      "met",
      "names other opponents than today's. Give --field on both nights or on neither, or leave out --reuse",
    );
  const elites = played.bots.filter(({ kind }) => kind === "elite");
  const cells = differingCells(elites, now.elites);
  if (cells.length > 0)
    throw invalid(
      "played.bots",
      `are other bots than today's, in ${listed(cells, 6)}. Give both nights the same --archive-file, or leave out --reuse`,
    );
  if (max_ticks !== maxTicks)
    throw invalid(
      "max_ticks",
      `is another tick limit (${max_ticks ?? "none"}) than today's (${maxTicks ?? "none"}). Give the same --max-ticks, or leave out --reuse`,
    );
  // Today's runs before the patch have no knobs, so runs that had some cannot stand in for them.
  const build = BUILDS.findLast((each) => builds[each] === label && !(knobs && each === "after"));
  if (!build && builds.after === label)
    throw invalid(
      "knobs",
      `were set in its runs of ${quote(label)}, so only those of its --before-build can be reused`,
    );
  if (!build) {
    const labels = BUILDS.flatMap((each) => builds[each] ?? []).map(quote);
    const has =
      labels.length > 0
        ? `only ${listed(labels)}`
        : `since that report had no --${knobs ? "before" : "after"}-build`;
    throw invalid("builds", `do not include ${quote(label)}, ${has}`);
  }
  return new Map(played.bots.map((bot) => [heldKey(bot.kind, bot.cell), runsIn(bot[build])]));
}

function runsIn({ values, capped_turns, readings, errors }: Columns): Run[] {
  const capped = new Set(capped_turns);
  const errorAt = new Map(errors.map(({ turn, error }) => [turn, error]));
  return values.map((value, turn) => {
    if (value === null) return { error: errorAt.get(turn) ?? "It failed." };
    const given = readings.flatMap(({ name, values }) =>
      typeof values[turn] === "number" ? [[name, values[turn]]] : [],
    );
    return { value, capped: capped.has(turn), readings: Object.fromEntries(given) };
  });
}

/** Two builds of a game of wins and losses seldom agree on so many by chance. */
const REPLAYS = 24;

/**
 * Half are ordinary runs. The others are failures and the most unusual scores, since two builds of a game that is mostly capped
 * may differ in those alone. All lie among the seeds that a bot plays in any case.
 */
function replayedTurns({ held }: Entrant, bots: number, seeds: number): number[] {
  const first = held.slice(0, Math.min(seeds, PAIRS_FOR_SAME));
  const usual = median(first.flatMap((run) => ("value" in run ? run.value : [])));
  const oddness = first.map((run) => ("value" in run ? Math.abs(run.value - usual) : Number.MAX_VALUE));
  const count = Math.ceil(REPLAYS / bots);
  const turns = [...first.keys()];
  const odd = turns.toSorted((a, b) => (oddness[b] ?? 0) - (oddness[a] ?? 0)).slice(0, Math.ceil(count / 2));
  return [...new Set([...odd, ...turns])].slice(0, count);
}

/** The replays that have yet to be played. */
export function replaysOf(entrants: Entrant[], seeds: number): Trial[] {
  return entrants.flatMap((entrant) =>
    replayedTurns(entrant, entrants.length, seeds)
      .filter((turn) => !entrant.runs.before[turn])
      .map((turn) => trialOf(entrant, "before", turn)),
  );
}

export interface Reuse {
  /** How many held runs were played again, and how many of those ended otherwise. */
  replayed: number;
  differed: number;
  /** How many held runs stand in for played ones. None do unless every replay ended as it had. */
  runs: number;
}

/** Puts the held runs among those played if the replays bear them out, and else drops them. */
export function takeHeldRuns(entrants: Entrant[], seeds: number): Reuse {
  const agreed = entrants.flatMap((entrant) =>
    replayedTurns(entrant, entrants.length, seeds).map((turn) => {
      const [replay, held] = [entrant.runs.before[turn], entrant.held[turn]];
      return replay && held && areAlike(replay, held);
    }),
  );
  const reuse = { replayed: agreed.length, differed: agreed.filter((same) => !same).length, runs: 0 };
  for (const entrant of entrants) {
    if (reuse.differed > 0 || reuse.replayed === 0) entrant.held = [];
    const { held, runs } = entrant;
    for (const [turn, run] of held.entries()) {
      if (runs.before[turn] || !runs.after[turn]) continue;
      runs.before[turn] = run;
      reuse.runs++;
    }
  }
  return reuse;
}
