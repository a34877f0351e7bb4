/** The few genomes that the planner keeps for each cell. They are the parents of new children, and the only ones played again. */

import * as z from "zod";
import { axesOf } from "../model/genes/gene-space.ts";
import { NO_SAMPLES } from "../model/math/statistics.ts";
import { Count, Figure, listOf, rounded, Size } from "../model/math/stored.ts";
import type { Vector } from "../model/math/vector.ts";
import { GenomeHash } from "../protocol/fields.ts";
import type { Spec } from "../protocol/spec.ts";
import { NOMINEE } from "./emitters/emitter.ts";
import { splitPurpose } from "./jobs.ts";

/** How many coordinates all members together may have, so that the state fits a row. The largest spec gets three members a cell. */
const MOST_COORDINATES = 125_000;

export const pointOf = ({ point }: { point: string }): number[] => point.split(" ").map(Number);

export function memberSchema(spec: Spec) {
  const Point = listOf(Figure, axesOf(spec).length);
  return z.strictObject({
    genome_hash: GenomeHash,
    generation: z.int().min(0),
    /** As text, since most are never read, and parsing and printing them all was a sixth of a claim's time. */
    point: z.string().refine((point) => Point.safeParse(pointOf({ point })).success, "must fit the spec"),
    /** The purpose of the job that brought it in, and the planner's `runs` then. */
    source: z.string(),
    since: Count,
    /** Its runs that count in this cell. */
    samples: Count,
    mean: Figure,
    m2: Size,
    /** What it was expected to score before it was played, and how many runs that guess is worth. */
    prior: Figure,
    priorRuns: Size,
    /** With measures: their means, in bins from the start of each range. */
    place: z.array(Figure).optional(),
    /** In a game of two sides: the seat of its run as a child. */
    seat: Count.optional(),
    /** Runs that were aimed here and played another cell. */
    misses: Count,
    /** Jobs that had to be retired. */
    failed: Count,
  });
}
export type Member = z.infer<ReturnType<typeof memberSchema>>;

export function newMember(
  { genome_hash, generation }: Pick<Member, "genome_hash" | "generation">,
  point: Vector,
  source: string,
  since: number,
): Member {
  const unplayed = { ...NO_SAMPLES, prior: 0, priorRuns: 0, misses: 0, failed: 0 };
  return { genome_hash, generation, point: brief(point).join(" "), source, since, ...unplayed };
}

export function brief(values: Vector): number[] {
  return rounded(values, values.length > 64 ? 4 : 5);
}

export function mostMembers(spec: Spec): number {
  return Math.floor(MOST_COORDINATES / spec.roles.length / spec.skills.length / axesOf(spec).length);
}

/** Seed genomes and the default genome get `min_samples` runs, whatever those show. */
export function isOwed({ rules }: Spec, { source, samples }: Member): boolean {
  return (source === "seed" || source === "default") && samples < rules.min_samples;
}

export function isNominee({ source }: Member): boolean {
  return splitPurpose(source).tag === NOMINEE;
}
