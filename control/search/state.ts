/** Everything that the planner remembers of an epoch. It is stored as JSON with each claim. */

import * as z from "zod";
import { cellsOf } from "../model/cell.ts";
import { toPoint } from "../model/genes/gene-space.ts";
import { Count, Figure, filledWith, Size } from "../model/math/stored.ts";
import { FreshTrend, Trend } from "../model/math/trend.ts";
import { GenomeHash } from "../protocol/fields.ts";
import type { Genome } from "../protocol/genome.ts";
import type { Spec } from "../protocol/spec.ts";
import { wallsSchema } from "./constraints.ts";
import { EMITTERS } from "./emitters/index.ts";
import { modelSchema } from "./emitters/measure-model.ts";
import { memberSchema, newMember } from "./members.ts";
import { Steering } from "./steering.ts";

const VERSION = 5;

function cellSchema(spec: Spec) {
  return z.strictObject({
    members: z.array(memberSchema(spec)).prefault([]),
    /** What the leader is believed to score, and the standard deviation of a run, as of the last claim. */
    level: Figure.nullable().default(null),
    noise: Size.default(0),
    /** The share of recent runs that were aimed here and played here. */
    reach: Size.default(1),
    /** The share of its recent children that failed. */
    failing: Size.default(0),
    /** The seed genomes, the default genome and the devices' finds that have been entered. */
    entered: z.array(GenomeHash).prefault([]),
    /** The planner's `runs` from which more of those may be entered. */
    givenAt: Figure.default(0),
    /** By their purpose: the planner's `runs` when the latest was entered, and the results of them all. */
    nominees: z.record(z.string(), z.strictObject({ since: Count, runs: Trend })).prefault({}),
  });
}
export type CellState = z.infer<ReturnType<typeof cellSchema>>;

function currentSchema(spec: Spec) {
  return z.strictObject({
    version: z.literal(VERSION),
    /** Jobs that have ended. */
    runs: Count.default(0),
    /** What `runs` was when the latest child ended. */
    bredAt: Count.default(0),
    /** Each emitter's own state, by its name. One that is missing starts with the next claim. */
    emitters: z.strictObject(
      Object.fromEntries(EMITTERS.map(({ name, schema }) => [name, schema(spec).optional()])),
    ),
    /** By emitter: how far its children's first results lie above their cell's leader, in standard deviations of a run. */
    leads: z.record(z.string(), Trend).prefault({}),
    /** The share of children whose result stands clear of the noise. */
    clarity: FreshTrend,
    /** The share of children that failed, or scored just what the child before them did, which is `latest`. */
    ties: FreshTrend,
    latest: Figure.nullable().default(null),
    roles: filledWith(Steering.prefault({}), spec.roles.length),
    /** In the order of the spec's cells. */
    cells: filledWith(cellSchema(spec).prefault({}), cellsOf(spec).length),
    model: modelSchema(spec).prefault({}),
    walls: wallsSchema(spec),
    /** The latest audits that failed. */
    lostAudits: z
      .array(z.strictObject({ cell: z.enum(cellsOf(spec)), genome_hash: GenomeHash }))
      .prefault([]),
    /** Runs that contests and audits may still spend. */
    credit: z.strictObject({ contests: Figure, audits: Figure }).prefault({ contests: 0, audits: 0 }),
    /** The latest children that share seeds, each as its seed and its hash. */
    dealt: z.array(z.string()).prefault([]),
  });
}
export type PlannerState = z.infer<ReturnType<typeof currentSchema>>;

/** Of an earlier version only the count of runs is kept. The emitters then start again from the elites. */
const Earlier = z.looseObject({ version: z.literal([1, 2, 3, 4]), runs: Count });

/** Checks a stored state of any version, and gives it in the current one. */
export function plannerSchema(spec: Spec): z.ZodType<PlannerState> {
  return z.preprocess((stored) => {
    const earlier = Earlier.safeParse(stored).data;
    return earlier ? { ...newPlanner(spec, []), runs: earlier.runs } : stored;
  }, currentSchema(spec));
}

export function parsePlanner(spec: Spec, text: string): PlannerState {
  const stored: PlannerState = JSON.parse(text);
  // Checking the state with every claim would cost more than planning does.
  return stored.version === VERSION ? stored : plannerSchema(spec).parse(stored);
}

/** A cell's latest elite, of this epoch or an earlier one, converted to the spec. */
export interface StartingElite {
  cell: string;
  genome: Genome;
  /** Set for one of an earlier epoch, which is to be played again. */
  seedGenomeHash?: string;
}

export function newPlanner(spec: Spec, elites: StartingElite[]): PlannerState {
  const planner = currentSchema(spec).parse({ version: VERSION, emitters: {} });
  // They are entered now, because a seed genome that a device has played once is no longer listed as one.
  for (const { cell, genome, seedGenomeHash: genome_hash } of elites) {
    const state = planner.cells[cellsOf(spec).indexOf(cell)];
    if (!state || !genome_hash) continue;
    state.members.push(newMember({ genome_hash, generation: 0 }, toPoint(spec, genome), "seed", 0));
    state.entered.push(genome_hash);
  }
  return planner;
}
