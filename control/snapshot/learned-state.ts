/** What the planner and the judge store as JSON. Their lists must have the lengths that the spec gives them. */
import { z } from "zod";
import { cellsOf } from "../model/cell.ts";
import { axesOf } from "../model/genes/gene-space.ts";
import type { JudgeSums } from "../model/judge/judging.ts";
import { GenomeHash, named } from "../protocol/fields.ts";
import type { Spec } from "../protocol/spec.ts";
import { type PlannerState, SOURCES } from "../search/state.ts";

/** Far above any real figure, and low enough that the products of a few stay finite. */
export const Figure = z.number().min(-1e60).max(1e60);
export const Size = Figure.min(0);
export const Count = z
  .int()
  .min(0)
  .max(2 ** 48);

function listOf<Item extends z.ZodType>(item: Item, length: number) {
  return z.array(item).refine((list) => list.length === length, `must have ${length} items, to fit the spec`);
}

function byGene<Value extends z.ZodType>(value: Value) {
  return z.strictObject({ genes: named(value), weapon_pref: named(value) });
}

export const StoredWeights = byGene(z.strictObject({ linear: Figure, square: Figure }));
export const StoredPrior = z.strictObject({ samples: Count, signal: byGene(z.number().min(0).max(1)) });

const Trend = z.strictObject({ weight: Size, mean: Figure, variance: Size });

export function plannerSchema(spec: Spec): z.ZodType<PlannerState> {
  const genes = axesOf(spec).length;
  const Point = listOf(Figure, genes);
  const Entrant = z.strictObject({
    samples: Count,
    mean: Figure,
    m2: Size,
    genome_hash: GenomeHash,
    source: z.enum([...SOURCES, "seed", "default"]),
    misses: Count,
    crashed: z.boolean(),
  });
  const CellState = z.strictObject({
    children: Trend,
    centre: Trend,
    reach: Size,
    entrants: z.array(Entrant),
    entered: z.array(GenomeHash),
    givenAt: Figure,
    dueAt: Figure,
    holder: Trend.extend({ genome_hash: z.literal("").or(GenomeHash) }),
  });
  const role = Count.lt(spec.roles.length);
  return z.strictObject({
    version: z.literal(1),
    runs: Count,
    typical: Size,
    strategy: z.strictObject({
      centre: Point,
      roles: listOf(z.strictObject({ offset: Point, recent: Point, settled: Point }), spec.roles.length),
      shape: listOf(Point, genes),
      width: Size,
      gain: Size,
      path: Point,
      pairs: Count,
    }),
    singles: z.array(z.strictObject({ seed: Count, result: Figure, hit: z.boolean() })),
    pairs: z.array(z.strictObject({ seed: Count, role, plus: Figure, minus: Figure, pull: Figure })),
    roles: listOf(z.strictObject({ margin: Figure, aim: Figure }), spec.roles.length),
    cells: listOf(CellState, cellsOf(spec).length),
    sources: z.record(z.enum(SOURCES), Trend),
    drop: Trend,
    lostAudits: z.array(z.strictObject({ cell: z.enum(cellsOf(spec)), genome_hash: GenomeHash })),
    credit: z.strictObject({ contests: Figure, audits: Figure }),
  });
}

export function sumsSchema(spec: Spec): z.ZodType<JudgeSums> {
  const width = 2 * axesOf(spec).length + 1;
  const means = (length: number) =>
    z.array(
      z.strictObject({ cell: z.enum(cellsOf(spec)), count: Count.min(1), mean: listOf(Figure, length) }),
    );
  return z.strictObject({
    cells: means(width),
    products: listOf(z.array(Figure), width).refine(
      (rows) => rows.every((row, index) => row.length === index + 1),
      "must be a triangle",
    ),
    typical: Size,
    meanErrors: z.strictObject({ challenger: means(1), champion: means(1) }),
  });
}
