import type { z } from "zod";
import type { Random } from "../../model/math/random.ts";
import type { Vector } from "../../model/math/vector.ts";
import type { Elite } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";

/** A way to propose genomes, in the sense of CMA-ME (Fontaine et al., 2020). A new one is a file here, and a line in index.ts. */
export interface Emitter<State = unknown> {
  /** Whether it can search for this spec. */
  suits(spec: Spec): boolean;
  /**
   * Of the emitters that suit a spec, exactly one is the main one. It gets the children that no other has earned, its children
   * are the yardstick for all results, and its entrants are "the centre" that elites are measured against.
   */
  isMain: boolean;
  /** What its children's labels end with, by their purpose. A purpose is stored with each job, and must be unique. */
  children: Record<string, string>;
  /** The kinds of entrant that it can nominate for a cell, by purpose. */
  sources: Record<string, SourceTerms>;
  schema(spec: Spec): z.ZodType<State>;
  /** `startOf` gives the point to begin from for a role or a cell, from the archive's elites or the default genome. */
  start(spec: Spec, startOf: (role: string, skill?: string) => number[]): State;
  /** Two children for a cell. They are leased together, and the first plays on `seed`. */
  ask(state: State, request: CellRequest, seed: number, random: Random): [Trial, Trial];
  /** Its best guess for a cell, which is played until it wins or has no hope left. */
  nominate(state: State, source: string, request: CellRequest, random: Random): Proposal;
  /** Learns from its children that have finished since the last claim. It changes `state` in place, as `adopt` does. */
  tell?(state: State, feedback: Feedback): void;
  /** Goes on from an elite that has proved better than the emitter's own guess for that role. */
  adopt?(state: State, role: number, point: number[]): void;
  /** How many children it has learned from. No cell takes an entrant until these are enough. */
  experience?(state: State): number;
  /** The state as it is to be stored, where the whole would not fit a row. */
  compact?(state: State): State;
}

export interface SourceTerms {
  label: string;
  /** How far behind the best source it is taken to start, in standard deviations of a run. */
  handicap: number;
}

export type Parent = Pick<Elite, "cell" | "genome" | "genome_hash" | "generation">;

/** The cell that a genome is wanted for, and what an emitter may know of the archive. */
export interface CellRequest {
  spec: Spec;
  cell: string;
  /** The place of the cell's role in the spec. */
  role: number;
  /** The place of the cell among the spec's. */
  index: number;
  elite?: Parent;
  /** The cell's most promising genome that is not its elite. */
  candidate?: Parent;
  elites: Parent[];
  /** The champion judge's coefficients. */
  judge: number[];
}

export interface Proposal {
  /** In the unit cube of the genes' axes. The planner clamps it, steers it to the role, and rounds it to a genome. */
  point: Vector;
  parent?: Parent;
}

export interface Trial extends Proposal {
  purpose: string;
  seed: number;
}

export interface ChildResult {
  purpose: string;
  /** As `ask` gave it. */
  seed: number;
  role: number;
  index: number;
  /** In the objective's own unit. */
  value: number;
  /** Its result, less what is usual for children in the cell that it played. More is better. */
  advantage: number;
  playedItsCell: boolean;
  /** With measures: how many bins above the middle of its cell it played, in each. */
  offsets?: number[];
  /** From 0 to 1: how much playing the role matters, which it does only while entrants fail to. */
  roleWeight: number;
}

interface Feedback {
  spec: Spec;
  results: ChildResult[];
  /** How much better than children the main emitter's entrants do, in standard deviations of a run, once that is known. */
  centreLead?: number;
}
