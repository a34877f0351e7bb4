import type * as z from "zod";
import type { Random } from "../../model/math/random.ts";
import type { Vector } from "../../model/math/vector.ts";
import type { Goal } from "../../model/objective.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { MeasureModel } from "./measure-model.ts";

/** No more children than this share a seed. */
export const MOST_ON_A_SEED = 64;

/** A way to propose genomes, in the sense of CMA-ME (Fontaine et al., 2020). A new one is a file here, and a line in index.ts. */
export interface Emitter<State = unknown> {
  /** Its state and its jobs are stored under this. It has no colon. */
  name: string;
  /** What it does, in a few words, for people. */
  label: string;
  /** Its share of the children is in proportion to this, which is 0 for a spec that it cannot search. */
  weight(traits: Traits): number;
  /** An imported state is checked against this. */
  schema(spec: Spec): z.ZodType<State>;
  /** `startOf` gives the point to begin from for a role or a cell: its elites' mean, or the default genome. */
  start(spec: Spec, startOf: (role: string, skill?: string) => number[]): State;
  /** Two children, which are leased together. */
  ask(state: State, search: Search): Trial[];
  /** Learns from its children and nominees that have ended since the last claim. It changes `state` in place. */
  tell?(state: State, search: Search, results: Result[]): void;
  /** Its best guess for a cell, if it has one that is none of its children. A guess that is played is called a nominee. */
  recommend?(state: State, search: Search, cell: Cell): Vector | undefined;
}

/** What kind of archive this has turned out to be. */
export interface Traits {
  spec: Spec;
  runs: number;
  cells: number;
  /** Whether its measures make so many cells that reaching them all is most of the work. */
  isWide: boolean;
  /** From 0 to 1: the share of children whose one result stands clear of the noise. */
  clarity: number;
  /** From 0 to 1: how nearly all children tie or fail. */
  flatness: number;
  /** From 0 to 1: how much of the measures a linear model explains. */
  linearity: number;
}

/** What an emitter may know of the archive. */
export interface Search {
  spec: Spec;
  cells: Cell[];
  leaders: Leader[];
  model: MeasureModel;
  random: Random;
  /** A cell at random. One that the game cannot reach, or crashes in, is rarely drawn. */
  anyCell(): Cell;
}

/** The genome that is believed to be a cell's best. It may have too few runs to be the elite. */
export interface Leader {
  cell: string;
  genome_hash: string;
  generation: number;
  source: string;
  point: number[];
  samples: number;
  /** Where it likely plays, in bins from the start of each measure's range. */
  place: number[];
  /** Its likely mean, and the standard error of that. */
  value: number;
  error: number;
}

export interface Cell {
  cell: string;
  skill: string;
  /** The place of the cell's role in the spec. */
  role: number;
  /** The place of the cell among the spec's. */
  index: number;
  goal: Goal;
  /** With measures: its middle and its edges, in bins from the start of each range. */
  middle: number[];
  edges: { min: number; max: number }[];
  /** The standard deviation of a run. */
  noise: number;
  /** Set while nearly all of its children fail. */
  isFailing: boolean;
  /** How hard genomes must be pushed to play its role. See steering.ts. */
  steering: { margin: number };
  leader?: Leader;
}

export interface Trial {
  cell: Cell;
  /** In the unit cube of the genes' axes. The planner clamps it, steers it to the role, and rounds it to a genome. */
  point: Vector;
  parent?: Leader;
  /** Children that share a seed share its luck. Without one, a child gets its own. */
  seed?: number;
  /** Set if other calls to `ask` give that seed too. */
  sharesSeed?: boolean;
  /** Comes back with the result. */
  tag?: string;
}

/** The source of a genome that the planner did not make, such as a device's own find. */
export const FOUND = "found";

/** The tag of a nominee's results. */
export const NOMINEE = "best";

export interface Result {
  /** The one that it was aimed at. */
  cell: Cell;
  tag?: string;
  seed: number;
  /** As its genome holds it. */
  point: number[];
  /** In the objective's own unit. It is null for a job that failed. */
  value: number | null;
  playedItsCell: boolean;
  /** With measures: where it played, in bins from the start of each range. */
  place?: number[];
}
