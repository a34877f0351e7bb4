/** Everything that the planner remembers of an epoch. It is stored as JSON with each claim. */

import { z } from "zod";
import { cellOf, cellsOf, nearestTo } from "../model/cell.ts";
import { toPoint } from "../model/genes/gene-space.ts";
import { defaultGenome } from "../model/genes/genome.ts";
import { NO_SAMPLES } from "../model/math/statistics.ts";
import { Count, Figure, listOf, Size } from "../model/math/stored.ts";
import { newTrend, Trend } from "../model/math/trend.ts";
import { meanOf } from "../model/math/vector.ts";
import { GenomeHash } from "../protocol/fields.ts";
import type { Genome } from "../protocol/genome.ts";
import type { Spec } from "../protocol/spec.ts";
import { EMITTERS, emittersFor } from "./emitters/index.ts";
import { SOURCE_NAMES } from "./sources.ts";

/** A genome that is played for a cell until it wins, or is given up. Its aggregate is of its runs in that cell. */
const Entrant = z.strictObject({
  samples: Count,
  mean: Figure,
  m2: Size,
  genome_hash: GenomeHash,
  source: z.enum([...SOURCE_NAMES, "seed", "default"]),
  /** Runs that were aimed at the cell, and played another or failed. */
  misses: Count,
  /** Whether any of those was a job that had to be retired. */
  crashed: z.boolean(),
});
export type Entrant = z.infer<typeof Entrant>;

export function newEntrant(genome_hash: string, source: string): Entrant {
  return { ...NO_SAMPLES, genome_hash, source, misses: 0, crashed: false };
}

const CellState = z.strictObject({
  /** How the main emitter's children do here, on the learning scale. */
  children: Trend,
  /** How its entrants do here, in the objective's own unit. */
  centre: Trend,
  /** The share of recent runs that were aimed here and played here. */
  reach: Size,
  entrants: z.array(Entrant),
  /** The seed genomes and the default genome that have been entered. */
  entered: z.array(GenomeHash),
  /** The planner's `runs` from which more of those may be entered. */
  givenAt: Figure,
  /** The planner's `runs` from which the next entrant is due. */
  dueAt: Figure,
  /** The elite's runs since it won, which had no part in its winning. */
  holder: Trend.extend({ genome_hash: z.literal("").or(GenomeHash) }),
});
export type CellState = z.infer<typeof CellState>;

const RoleState = z.strictObject({
  /** How far the role's gene is put above the other role genes, as a share of its range. */
  margin: Figure,
  /** The share of the centre's recent runs that played the role. */
  aim: Figure,
});
export type RoleState = z.infer<typeof RoleState>;

function currentSchema(spec: Spec) {
  return z.strictObject({
    version: z.literal(2),
    /** Jobs that have ended. */
    runs: Count,
    /** The size of an ordinary result. */
    typical: Size,
    /** Each emitter's own state, by its name. One that is missing starts with the next claim. */
    emitters: z.strictObject(
      Object.fromEntries(EMITTERS.map(({ name, emitter }) => [name, emitter.schema(spec).optional()])),
    ),
    roles: listOf(RoleState, spec.roles.length),
    /** In the order of the spec's cells. */
    cells: listOf(CellState, cellsOf(spec).length),
    /** How much better than children each source's entrants do. */
    sources: z.partialRecord(z.enum(SOURCE_NAMES), Trend),
    /** The same for all of the main emitter's sources together, with a shorter memory. */
    centreLead: Trend,
    /** With measures: the squared distance of a run from its genome's mean, in bins. */
    scatter: Trend.optional(),
    /** The latest audits that failed. */
    lostAudits: z.array(z.strictObject({ cell: z.enum(cellsOf(spec)), genome_hash: GenomeHash })),
    /** Runs that contests and audits may still spend. */
    credit: z.strictObject({ contests: Figure, audits: Figure }),
    /** For each child that is being played again, its new seed and the one that its emitter knows it by. */
    reseeded: z.array(z.tuple([Count, Count])),
  });
}
export type PlannerState = z.infer<ReturnType<typeof currentSchema>>;

/** Checks a stored state of any version, and gives it in the current one. */
export function plannerSchema(spec: Spec): z.ZodType<PlannerState> {
  return z.preprocess(upgrade, currentSchema(spec));
}

/** Version 1 had the strategy's state among its own. */
const Version1 = z.looseObject({ version: z.literal(1), pairs: z.array(z.looseObject({})) });

function upgrade<Stored>(stored: Stored): Stored | object {
  const old = Version1.safeParse(stored).data;
  if (!old) return stored;
  const { strategy, singles, pairs, drop, ...rest } = old;
  const gaussian = {
    strategy,
    singles,
    pairs: pairs.map(({ pull, ...pair }) => ({ ...pair, roleSlope: pull })),
  };
  return { ...rest, version: 2, emitters: { gaussian }, centreLead: drop, reseeded: [] };
}

export function parsePlanner(spec: Spec, text: string): PlannerState {
  const stored: PlannerState = JSON.parse(text);
  // Checking the state with every claim would cost more than planning does.
  return stored.version === 2 ? stored : plannerSchema(spec).parse(stored);
}

export function plannerText(planner: PlannerState): string {
  const emitters = EMITTERS.filter(({ name }) => name in planner.emitters).map(({ name, emitter }) => [
    name,
    emitter.compact?.(planner.emitters[name]) ?? planner.emitters[name],
  ]);
  return JSON.stringify({ ...planner, emitters: Object.fromEntries(emitters) });
}

/** A cell's latest elite, of this epoch or an earlier one, converted to the spec. */
export interface StartingElite {
  cell: string;
  genome: Genome;
  /** Set for one of an earlier epoch, which is to be played again. */
  seedGenomeHash?: string;
}

export function newPlanner(spec: Spec, elites: StartingElite[]): PlannerState {
  // They are entered now, because a seed genome that a device has played once is no longer listed as one.
  const seedGenomesOf = (cell: string): string[] =>
    elites.flatMap((elite) => (elite.cell === cell && elite.seedGenomeHash) || []);
  const planner: PlannerState = {
    version: 2,
    runs: 0,
    typical: 0,
    emitters: {},
    roles: spec.roles.map(() => ({ margin: 0.12, aim: 0.7 })),
    cells: cellsOf(spec).map((cell) => ({
      children: newTrend(),
      centre: newTrend(),
      reach: 1,
      entrants: seedGenomesOf(cell).map((hash) => newEntrant(hash, "seed")),
      entered: seedGenomesOf(cell),
      givenAt: 0,
      dueAt: 0,
      holder: { ...newTrend(), genome_hash: "" },
    })),
    sources: {},
    centreLead: newTrend(),
    lostAudits: [],
    credit: { contests: 0, audits: 0 },
    reseeded: [],
  };
  startEmitters(spec, planner, elites);
  return planner;
}

/** Starts those that have no state: each cell from its own elite, else its role's, else all, else the default genome. */
export function startEmitters(spec: Spec, planner: PlannerState, elites: StartingElite[]): void {
  const startOf = (role: string, skill = ""): number[] => {
    const own = nearestTo(cellOf(role, skill), elites);
    return own.length > 0
      ? meanOf(own.map(({ genome }) => toPoint(spec, genome)))
      : toPoint(spec, defaultGenome(spec));
  };
  for (const { name, emitter } of emittersFor(spec)) {
    if (planner.emitters[name] === undefined) planner.emitters[name] = emitter.start(spec, startOf);
  }
}
