/** One generation of CMA-ES (Hansen, 2016), with negative weights and for any number of children. */

import { CholeskyDecomposition } from "ml-matrix";
import * as z from "zod";
import { symmetric } from "../../model/math/ridge.ts";
import { Figure, listOf, rounded, Size } from "../../model/math/stored.ts";
import { addScaled, clampUnit, dot, scaled, sum, type Vector, zeros } from "../../model/math/vector.ts";

/** As shares of a range. */
const [LONGEST_STEP, MARGIN] = [0.5, 0.05];

/** The weight of the worst children's push on the mean, against the best ones' pull (after Arnold, 2006). It helps with noisy ranks, but 1 is too much. */
const PUSH = 0.4;

export function distributionSchema(axes: number) {
  const Point = listOf(Figure, axes);
  return z.strictObject({
    mean: Point,
    step: Size.positive(),
    /** The lower triangle of the covariance's Cholesky factor. */
    root: listOf(z.array(Figure), axes),
    stepPath: Point,
    shapePath: Point,
  });
}
export type Distribution = z.infer<ReturnType<typeof distributionSchema>>;

export function newDistribution(mean: number[], step: number): Distribution {
  const root = mean.map((_, row) => [...zeros(row), 1]);
  return { mean, step, root, stepPath: zeros(mean.length), shapePath: zeros(mean.length) };
}

export function pointAt({ mean, step, root }: Distribution, direction: Vector): number[] {
  return root.map((row, axis) => (mean[axis] ?? 0) + step * dot(row, direction));
}

/**
 * Mirrors a point into the unit cube, at `MARGIN` beyond its faces, so that a bound itself is played often. Learning from clamped
 * points would push the mean inward, and it would never reach a best that lies in a corner.
 */
export function reflected(point: Vector): number[] {
  return point.map((at) => clampUnit(Math.min(Math.max(at, -2 * MARGIN - at), 2 + 2 * MARGIN - at)));
}

/** The direction that `pointAt` would take to this point. */
export function directionTo({ mean, step, root }: Distribution, point: Vector): number[] {
  const direction: number[] = [];
  for (const [axis, row] of root.entries())
    direction.push(
      (((point[axis] ?? 0) - (mean[axis] ?? 0)) / step - dot(direction, row)) / (row[axis] ?? 1),
    );
  return direction;
}

/** The standard deviation of each axis. */
export function widthsOf({ step, root }: Distribution): number[] {
  return root.map((row) => step * Math.sqrt(dot(row, row)));
}

/** `ranked` has the children's points, the best first. No axis gets narrower than its `least`. */
export function evolve(from: Distribution, ranked: Vector[], least: Vector): Distribution {
  const [n, count] = [from.mean.length, ranked.length];
  const raw = ranked.map((_, rank) => Math.log((count + 1) / 2 / (rank + 1)));
  const [good, bad] = [sum(raw.filter((weight) => weight > 0)), -sum(raw.filter((weight) => weight < 0))];
  const mass = good ** 2 / sum(raw.map((weight) => Math.max(0, weight) ** 2));
  // The learning rates of the step's path, of the shape's path, and of the rank-one and rank-μ updates.
  const cStep = (mass + 2) / (n + mass + 3);
  const damping = 1 + 2 * Math.max(0, Math.sqrt((mass - 1) / (n + 1)) - 1) + cStep;
  const cPath = (4 + mass / n) / (n + 4 + (2 * mass) / n);
  const cOne = 2 / ((n + 1.3) ** 2 + mass);
  const cMany = Math.min(0.7 - cOne, (2 * (mass - 1.75 + 1 / mass)) / ((n + 2) ** 2 + mass));
  const negative = Math.min(1 + cOne / cMany, (1 - cOne - cMany) / (n * cMany));

  // A child that was clamped, rounded or drawn long ago may lie far out, and is brought in (Hansen, 2011).
  const furthest = Math.sqrt(n) + (2 * n) / (n + 2);
  const directions = ranked
    .map((point) => directionTo(from, point))
    .map((direction) => scaled(direction, Math.min(1, furthest / Math.sqrt(dot(direction, direction)))));
  const stepOf = (direction: Vector): number[] => from.root.map((row) => dot(row, direction));
  const pulls = raw.map(
    (weight, rank) =>
      (Math.max(0, weight) - PUSH * Math.max(0, raw[count - 1 - rank] ?? 0)) / good / (1 + PUSH),
  );
  const pullMass = 1 / dot(pulls, pulls);
  const drift = directions.reduce((total, way, rank) => addScaled(total, way, pulls[rank]), zeros(n));
  const cumulate = (path: Vector, move: Vector, rate: number): number[] =>
    addScaled(scaled(path, 1 - rate), move, Math.sqrt(rate * (2 - rate) * pullMass));
  const stepPath = cumulate(from.stepPath, drift, cStep);
  const length = Math.sqrt(dot(stepPath, stepPath)) / (Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n)));
  const isSteady = length < 1.4 + 2 / (n + 1);
  const shapePath = cumulate(from.shapePath, isSteady ? stepOf(drift) : zeros(n), cPath);
  const step = from.step * Math.exp(Math.min(1, (cStep / damping) * (length - 1)));

  const kept = 1 - cOne - cMany * (1 - negative);
  const covariance = from.root.map((row, axis) =>
    from.root.slice(0, axis + 1).map((other) => kept * dot(other, row)),
  );
  const stretch = (along: Vector, weight: number): void => {
    for (const [axis, row] of covariance.entries()) {
      const factor = weight * (along[axis] ?? 0);
      for (let column = 0; column <= axis; column++)
        row[column] = (row[column] ?? 0) + factor * (along[column] ?? 0);
    }
  };
  stretch(shapePath, cOne);
  for (const [rank, direction] of directions.entries()) {
    const weight = raw[rank] ?? 0;
    const share =
      weight > 0 ? weight / good : ((weight / bad) * negative * n) / (dot(direction, direction) || n);
    stretch(stepOf(direction), cMany * share);
  }

  const size = sum(covariance.map((row) => row.at(-1) ?? 0)) / n;
  const whole = symmetric(
    covariance.map((row) => scaled(row, 1 / size)),
    (axis) => Math.max(1e-10, (((least[axis] ?? 0) / step) ** 2 - (covariance[axis]?.[axis] ?? 0)) / size),
  );
  const root = new CholeskyDecomposition(whole).lowerTriangularMatrix
    .to2DArray()
    .map((row, axis) => rounded(row.slice(0, axis + 1), 9));
  return {
    mean: addScaled(from.mean, stepOf(drift), from.step).map(clampUnit),
    step: Math.min(LONGEST_STEP, step * Math.sqrt(size)),
    root: root.every((row) => (row.at(-1) ?? 0) > 0) ? root : from.root,
    stepPath,
    shapePath: scaled(shapePath, 1 / Math.sqrt(size)),
  };
}
