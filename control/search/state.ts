import { cellsOf, splitCell } from "../model/cell.ts";
import { axesOf, toPoint } from "../model/genes/gene-space.ts";
import { defaultGenome, type IdentifiedGenome } from "../model/genes/genome.ts";
import { type Aggregate, NO_SAMPLES } from "../model/math/statistics.ts";
import { newTrend, type Trend } from "../model/math/trend.ts";
import { meanOf } from "../model/math/vector.ts";
import type { Genome } from "../protocol/genome.ts";
import type { Candidate, Elite } from "../protocol/personas.ts";
import type { JobKind } from "../protocol/results.ts";
import type { Spec } from "../protocol/spec.ts";
import { newStrategy, type Pair, type Strategy } from "./strategy.ts";

/** The sources of entrants that compete for runs: the strategy's two centres, the judge, and lucky children. */
export const SOURCES = ["settled", "recent", "bred", "recheck"] as const;
export type Source = (typeof SOURCES)[number];

/** Why a job was made. `plus` and `minus` are the strategy's mirrored children, and `mutant` the judge's. */
export const PURPOSES = [
  ...SOURCES,
  "plus",
  "minus",
  "mutant",
  "seed",
  "default",
  "elite",
  "audit",
  "pinned",
] as const;
export type Purpose = (typeof PURPOSES)[number];

/** A genome that is being played for a cell, until it wins it or is given up. */
export interface Entrant extends Aggregate {
  genome_hash: string;
  source: Source | "seed" | "default";
  /** Runs aimed at the cell that landed in another. */
  misses: number;
  /** Whether any of those misses was a job that had to be retired. */
  crashed: boolean;
}

export function newEntrant(genome_hash: string, source: Entrant["source"]): Entrant {
  return { ...NO_SAMPLES, genome_hash, source, misses: 0, crashed: false };
}

export interface CellState {
  /** How children do here, on the target's scale. */
  children: Trend;
  /** How the strategy's centres do here, on the objective's own scale. */
  centre: Trend;
  /** The share of recent runs aimed here that landed here. */
  reach: number;
  entrants: Entrant[];
  /** Seeds and the default genome, once entered. */
  entered: string[];
  /** The planner's `runs` from which more of them may be entered. */
  givenAt: number;
  /** The planner's `runs` from which the next entrant is due. */
  dueAt: number;
  /** The elite's runs since it won, which had no part in its winning. */
  holder: Trend & { genome_hash: string };
}

export interface RoleState {
  /** How far the role's gene is put above the other role genes, as a share of its range. */
  margin: number;
  /** The share of the centre's recent runs that played the role. */
  aim: number;
}

/** Everything that the planner remembers of an epoch. It is stored as JSON. */
export interface PlannerState {
  version: 1;
  /** Jobs that have ended. */
  runs: number;
  /** The size of an ordinary result. */
  typical: number;
  strategy: Strategy;
  /** Children whose twin has not landed, and pairs that are too few for a step. */
  singles: { seed: number; result: number; hit: boolean }[];
  pairs: Pair[];
  roles: RoleState[];
  /** In the order of the spec's cells. */
  cells: CellState[];
  /** How much better than children each source's entrants do. */
  sources: Record<Source, Trend>;
  /** The same for both of the strategy's centres together, with a shorter memory. */
  drop: Trend;
  /** The latest audits that gave their subject nothing. */
  lostAudits: { cell: string; genome_hash: string }[];
  /** Runs that contests and audits may still spend. */
  credit: { contests: number; audits: number };
}

/** What the planner reads of the archive. */
export interface PlannerView {
  elites: Pick<
    Elite,
    keyof Lineage | "cell" | "name" | "samples" | "mean_s" | "score_s" | "verified_samples"
  >[];
  /** Each cell's best. */
  candidates: Candidate[];
  seeds: Candidate[];
  /** The default genome's audits, by cell. */
  defaultAudits: { cell: string; samples: number }[];
  /** Jobs that have not landed, children left out. */
  running: { cell: string; genome_hash: string; job: JobKind }[];
  /** The champion's. */
  coefficients: number[];
}

type Lineage = Pick<Elite, "genome" | "genome_hash" | "parent_id" | "generation">;

export interface PlannedJob {
  job: JobKind;
  purpose: Purpose;
  cell: string;
  seed: number;
  genome_hash: string;
  label: string;
  /** Set when the archive may not have the genome yet. */
  birth?: Child;
}

export interface Child extends IdentifiedGenome {
  parent_id: string | null;
  generation: number;
}

/** A job that has ended. `target` is where it was aimed. It has no cell or result if it was retired. */
export interface Outcome {
  purpose: Purpose;
  target: string;
  cell: string | null;
  seed: number;
  genome_hash: string;
  survival_s: number | null;
}

/** A cell's latest elite, of this epoch or an earlier one, converted to the spec. */
export interface Founder {
  cell: string;
  genome: Genome;
  /** Set for one of an earlier epoch, which is to be played again. */
  seedGenomeHash?: string;
}

/** Each role starts from its latest elites, else from those of other roles, else from the default genome. */
export function newPlanner(spec: Spec, founders: Founder[]): PlannerState {
  const pointsOf = (list: Founder[]): number[][] => list.map(({ genome }) => toPoint(axesOf(spec), genome));
  // They are entered now, because a seed that a device has played once is no longer listed as one.
  const seedsOf = (cell: string): string[] =>
    founders.flatMap((founder) => (founder.cell === cell && founder.seedGenomeHash) || []);
  const starts = spec.roles.map((role) => {
    const own = founders.filter(({ cell }) => splitCell(cell).role === role);
    const points = pointsOf(own.length > 0 ? own : founders);
    return points.length > 0 ? meanOf(points) : toPoint(axesOf(spec), defaultGenome(spec));
  });
  return {
    version: 1,
    runs: 0,
    typical: 0,
    strategy: newStrategy(starts),
    singles: [],
    pairs: [],
    roles: spec.roles.map(() => ({ margin: 0.12, aim: 0.7 })),
    cells: cellsOf(spec).map((cell) => ({
      children: newTrend(),
      centre: newTrend(),
      reach: 1,
      entrants: seedsOf(cell).map((hash) => newEntrant(hash, "seed")),
      entered: seedsOf(cell),
      givenAt: 0,
      dueAt: 0,
      holder: { ...newTrend(), genome_hash: "" },
    })),
    sources: { settled: newTrend(), recent: newTrend(), bred: newTrend(), recheck: newTrend() },
    drop: newTrend(),
    lostAudits: [],
    credit: { contests: 0, audits: 0 },
  };
}

/** The state as it is stored. Roles' points are rounded, or those of the largest spec would not fit a row. */
export function plannerText(planner: PlannerState): string {
  const rounded = (point: number[]): number[] => point.map((value) => Math.round(value * 1e7) / 1e7);
  const roles = planner.strategy.roles.map(({ offset, recent, settled }) => ({
    offset: rounded(offset),
    recent: rounded(recent),
    settled: rounded(settled),
  }));
  return JSON.stringify({ ...planner, strategy: { ...planner.strategy, roles } });
}
