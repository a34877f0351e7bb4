/** What goes into the planner, and what comes out of it. */

import type { IdentifiedGenome } from "../model/genes/genome.ts";
import type { Genome } from "../protocol/genome.ts";
import type { Candidate, Elite } from "../protocol/personas.ts";
import type { JobKind } from "../protocol/results.ts";

/** What the planner reads of the archive. */
export interface PlannerView {
  elites: (Pick<
    Elite,
    | "cell"
    | "genome"
    | "genome_hash"
    | "generation"
    | "name"
    | "samples"
    | "mean_s"
    | "score_s"
    | "verified_samples"
    | "failed_runs"
    | "measures"
  > & { strays?: boolean })[];
  /** Each cell's best. */
  candidates: Candidate[];
  /** Whether `candidates` leaves out the cells that were not played since the last claim. */
  onlyNews?: boolean;
  seedGenomes: Candidate[];
  /** The default genome's audits, by cell. */
  defaultAudits: { cell: string; samples: number }[];
  /** The jobs that have not ended, without the children. */
  running: Pick<PlannedJob, "cell" | "genome_hash" | "job">[];
}

export interface PlannedJob {
  job: JobKind;
  /** Why it was made: the name of an emitter, with a colon and its tag if it has one, or a word of the planner's own. */
  purpose: string;
  cell: string;
  seed: number;
  genome_hash: string;
  label: string;
  /** Set when the archive may not have the genome yet. */
  child?: Child;
  /** Set when other children were given the same seed. */
  sharesSeed?: boolean;
}

export function purposeOf(name: string, tag?: string): string {
  return tag === undefined ? name : `${name}:${tag}`;
}

export function splitPurpose(purpose: string): { name: string; tag?: string } {
  const colon = purpose.indexOf(":");
  return colon < 0 ? { name: purpose } : { name: purpose.slice(0, colon), tag: purpose.slice(colon + 1) };
}

export interface Child extends IdentifiedGenome {
  parent_id: string | null;
  generation: number;
}

/** A job that has ended. */
export interface Outcome extends Omit<PlannedJob, "child" | "sharesSeed"> {
  genome: Genome;
  generation: number;
  /** The cell that its run played. This and its result are null if the job was retired. */
  played: string | null;
  survival_s: number | null;
  /** Where its genome counts now, if that is placed as a whole. */
  placed?: string | null;
  /** In the order of their names. */
  measures?: number[];
  /** Set when an exclusion covers its run. */
  excluded?: boolean;
}
