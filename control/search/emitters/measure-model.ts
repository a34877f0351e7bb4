/**
 * A linear fit of how each gene moves each measure, from every child's run. It says where a genome is likely to play before its
 * own noisy runs can, and which way a cell lies. Where the game is far from linear, `misfit` shows that, and the fit counts for little.
 */

import * as z from "zod";
import { axesOf } from "../../model/genes/gene-space.ts";
import { addProducts, solveRidge } from "../../model/math/ridge.ts";
import { Count, Figure, filledWith, listOf, rounded, Size, zerosOf } from "../../model/math/stored.ts";
import { FreshTrend, follow } from "../../model/math/trend.ts";
import { addScaled, clampUnit, dot, scaled, sum, type Vector, zeros } from "../../model/math/vector.ts";
import { measuresOf } from "../../model/measures.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { Bound } from "./projection.ts";

/** In squared bins for a whole axis. */
const LEAST_SLOPE = 0.1;
const RIDGE = 0.2;
/** It is fitted again after this many runs, and this share of all so far. */
const REFIT = { runs: 8, share: 0.03 };
/** Beyond this many runs, older ones fade. */
const MEMORY = 20_000;
const SCATTER_MEMORY = 200;
/** The fit is never trusted more than so many of a genome's own runs. */
const MOST_RUNS_WORTH = 25;

export function modelSchema(spec: Spec) {
  const terms = spec.measures ? axesOf(spec).length + 1 : 0;
  const Terms = zerosOf(terms);
  const Measure = z.strictObject({
    /** Sums of the measure times each term, and of its square. */
    moments: Terms,
    squares: Size.default(0),
    fit: Terms,
    /** The variance of a run about the fit, and about its own genome's mean. */
    misfit: Size.default(0),
    scatter: FreshTrend,
  });
  return z.strictObject({
    /** The lower triangle of the sums of products of terms. The first term is 1, and the others are the axes. */
    products: listOf(z.array(Figure), terms).default(() => zeros(terms).map((_, row) => zeros(row + 1))),
    /** In bins from the start of each range. */
    measures: filledWith(Measure.prefault({}), measuresOf(spec).length),
    unfitted: Count.default(0),
  });
}
export type MeasureModel = z.infer<ReturnType<typeof modelSchema>>;

function termsOf(point: Vector): number[] {
  return [1, ...point.map((value) => value - 0.5)];
}

export function runsIn({ products }: MeasureModel): number {
  return products[0]?.[0] ?? 0;
}

export function addRun(model: MeasureModel, point: Vector, place: Vector): void {
  const terms = termsOf(point);
  addProducts(model.products, Float64Array.from(terms), 1);
  for (const [measure, own] of model.measures.entries()) {
    own.moments = addScaled(own.moments, terms, place[measure]);
    own.squares += (place[measure] ?? 0) ** 2;
  }
  model.unfitted++;
}

/** Learns how noisy the measures are from a genome's new run, which lay `gaps` bins from the mean of its earlier ones. */
export function addRepeat({ measures }: MeasureModel, gaps: Vector, runs: number): void {
  for (const [measure, { scatter }] of measures.entries()) {
    // Rounding keeps a game without noise at exactly zero, and the cap keeps one outlier from counting for much.
    const gap = Math.round((gaps[measure] ?? 0) * 1e3) / 1e3;
    follow(scatter, Math.min(9, (gap ** 2 * runs) / (runs + 1)), SCATTER_MEMORY);
  }
}

export function refit(model: MeasureModel): void {
  const runs = runsIn(model);
  // The sums are rounded to keep the state small, since every claim stores it.
  model.products = model.products.map((row) => rounded(row, 8));
  if (model.unfitted <= REFIT.runs + REFIT.share * runs) return;
  const fits = solveRidge(
    model.products,
    (term) => (term > 0 ? RIDGE : 0),
    model.measures.map(({ moments }) => moments),
  );
  const kept = Math.min(1, MEMORY / runs);
  for (const [measure, own] of model.measures.entries()) {
    own.fit = fits[measure] ?? own.fit;
    own.misfit =
      Math.max(0, own.squares - dot(own.fit, own.moments)) / Math.max(1, runs - model.products.length);
    own.moments = scaled(own.moments, kept);
    own.squares *= kept;
  }
  model.products = model.products.map((row) => scaled(row, kept));
  model.unfitted = 0;
}

/** From 0 to 1: the share of the measures' true variance that the fit explains. It is 1 until there is one. */
export function linearityOf(model: MeasureModel): number {
  const runs = runsIn(model);
  if (runs < 5 * model.products.length) return 1;
  const shares = model.measures.map(({ moments: [total = 0], squares, misfit, scatter }) => {
    const variance = squares / runs - (total / runs) ** 2;
    return clampUnit((variance - misfit) / Math.max(1e-9, variance - scatter.mean));
  });
  return sum(shares) / (shares.length || 1);
}

export function predictedPlace({ measures }: MeasureModel, point: Vector): number[] {
  const terms = termsOf(point);
  return measures.map(({ fit }) => dot(fit, terms));
}

/** What keeps a point's measures within `ranges`. The fit is taken to be as wrong there as it is at a point whose place is `known`. */
export function measureBounds(
  { measures }: MeasureModel,
  known: { point: Vector; place: Vector },
  ranges: Pick<Bound, "min" | "max">[],
): Bound[] {
  return ranges.map((range, measure) => {
    const slopes = measures[measure]?.fit.slice(1) ?? [];
    return {
      ...range,
      slopes,
      base: (known.place[measure] ?? 0) - dot(slopes, known.point),
      doubt: LEAST_SLOPE,
    };
  });
}

/** Where a genome truly plays, by the fit and by the mean `seen` of its runs. `blur` is a standard deviation. */
export function likelyPlace(
  model: MeasureModel,
  point: Vector,
  seen: Vector,
  samples: number,
): { at: number; blur: number }[] {
  const predicted = predictedPlace(model, point);
  // A fit from few runs has a sampling error of its own, which adds to its misfit.
  const unlearned = model.products.length / Math.max(1, runsIn(model) - 3 * model.products.length);
  return model.measures.map(({ misfit, scatter: { mean: scatter } }, measure) => {
    const wrong = Math.max(misfit - scatter, scatter / MOST_RUNS_WORTH) + 3 * unlearned * (misfit + scatter);
    const share = scatter > 0 ? wrong / (wrong + scatter / samples) : 1;
    const guess = predicted[measure] ?? 0;
    return {
      at: (seen[measure] ?? 0) + (1 - share) * (guess - (seen[measure] ?? 0)),
      blur: Math.sqrt((share * scatter) / samples),
    };
  });
}
