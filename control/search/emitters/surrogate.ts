/**
 * The linear-quadratic surrogate of lq-CMA-ES (Hansen, 2019), for generations that cost no runs. A quadratic is fitted to recent
 * children. As far as it has foretold the order of real ones, it ranks children that are never played.
 *
 * A seed's luck lifts or sinks all the children that played it. So each group that shares one has a level of its own in the fit.
 */

import * as z from "zod";
import type { Random } from "../../model/math/random.ts";
import { addProducts, solveRidge } from "../../model/math/ridge.ts";
import { Figure, listOf } from "../../model/math/stored.ts";
import { clampTo, dot, quantile, sum, type Vector } from "../../model/math/vector.ts";
import { type Distribution, directionTo, evolve, pointAt, reflected } from "./covariance.ts";

/** With more axes a quadratic has too many terms to fit from recent runs. */
const MOST_AXES = 16;
/** For each of its terms: how many children it needs, and how many are remembered. */
const CHILDREN = { least: 1.1, most: 2.2 };
/** For each unit of trust above `least`, so many generations of so many children go unplayed. */
const UNPLAYED = { least: 0.4, generations: 8, children: 24 };
const RIDGE = 0.03;
const TARGETS = { min: -1000, max: 2 };

export function surrogateSchema(axes: number) {
  return z.strictObject({
    recent: z.array(z.strictObject({ point: listOf(Figure, axes), fitness: Figure, group: Figure })),
    /** From −1 to 1: how well it has lately foretold the order of children. */
    trust: Figure.min(-1).max(1),
  });
}
type Surrogate = z.infer<ReturnType<typeof surrogateSchema>>;
type Observation = Surrogate["recent"][number];

const termsIn = (axes: number): number => ((axes + 1) * (axes + 2)) / 2;

function termsOf(direction: Vector): number[] {
  const terms = [...direction];
  for (const [axis, value] of direction.entries()) {
    for (let other = 0; other <= axis; other++) terms.push(value * (direction[other] ?? 0));
  }
  return terms;
}

/** Weighted least squares. Far and poor results weigh little, and outliers are cut off. */
function predictorOf(recent: Observation[], around: Distribution): ((point: Vector) => number) | undefined {
  const axes = around.mean.length;
  if (recent.length < CHILDREN.least * termsIn(axes)) return undefined;
  const groups = [...new Set(recent.map(({ group }) => group))];
  const fitnessesIn = (own: number): number[] => recent.flatMap((at) => (at.group === own ? at.fitness : []));
  const highs = groups.map((own) => quantile(fitnessesIn(own), 0.9));
  const gaps = recent.map(({ group, fitness }) => fitness - (highs[groups.indexOf(group)] ?? 0));
  const scale = -quantile(gaps, 0.5) || 1;
  // The last row has the products with the target.
  const rows = termsIn(axes) + groups.length;
  const products = Array.from({ length: rows }, (_, row) => new Float64Array(row + 1));
  for (const [index, { point, group }] of recent.entries()) {
    const [direction, target] = [directionTo(around, point), clampTo(TARGETS, (gaps[index] ?? 0) / scale)];
    const weight = 1 / (1 + target ** 2) / (1 + (dot(direction, direction) / axes / 4) ** 2);
    const levels = groups.map((other) => Number(other === group));
    addProducts(products, Float64Array.from([...termsOf(direction), ...levels, target]), weight);
  }
  const moments = [...(products.pop() ?? [])].slice(0, -1);
  const [coefficients = []] = solveRidge(products, () => RIDGE, [moments]);
  return (point) => dot(termsOf(directionTo(around, point)), coefficients);
}

/** Kendall's τ within groups: 1 if `foretold` has the children's order, and 0 if it is unrelated. */
function agreement(children: Observation[], foretold: Vector): number {
  const signs = children.flatMap(({ group, fitness }, index) =>
    children
      .slice(0, index)
      .flatMap((other, at) =>
        other.group === group
          ? Math.sign((fitness - other.fitness) * ((foretold[index] ?? 0) - (foretold[at] ?? 0)))
          : [],
      ),
  );
  return sum(signs) / (signs.length || 1);
}

/** Tests the surrogate on a generation, and then adds that to it. An empty one only costs it trust. */
export function train(surrogate: Surrogate, around: Distribution, children: Observation[]): void {
  const axes = around.mean.length;
  if (axes > MOST_AXES) return;
  const predict = children.length > 0 ? predictorOf(surrogate.recent, around) : undefined;
  const foretold = predict && children.map(({ point }) => predict(point));
  surrogate.trust += 0.6 * ((foretold ? agreement(children, foretold) : 0) - surrogate.trust);
  const remembered = Math.max(40, Math.round(CHILDREN.most * termsIn(axes)));
  surrogate.recent = [...surrogate.recent, ...children].slice(-remembered);
}

export function evolveUnplayed(
  { recent, trust }: Surrogate,
  from: Distribution,
  least: Vector,
  random: Random,
): Distribution {
  const generations = Math.floor((trust - UNPLAYED.least) * UNPLAYED.generations + random.uniform());
  const predict = generations > 0 ? predictorOf(recent, from) : undefined;
  let distribution = from;
  for (let generation = 0; predict && generation < generations; generation++) {
    const ranked = Array.from({ length: UNPLAYED.children }, () =>
      pointAt(distribution, least.map(random.gaussian)),
    )
      .map((point) => ({ point, fitness: predict(reflected(point)) }))
      .sort((a, b) => b.fitness - a.fitness)
      .map(({ point }) => point);
    distribution = evolve(distribution, ranked, least);
    // The fit says nothing of what lies beyond the children that were played.
    distribution.step = Math.min(distribution.step, from.step);
  }
  return distribution;
}
