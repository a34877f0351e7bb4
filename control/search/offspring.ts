import { type Axis, axesOf, clampUnit, fromPoint, toPoint } from "../model/genes/gene-space.ts";
import { defaultGenome, identify } from "../model/genes/genome.ts";
import { effectOf } from "../model/judge/judge.ts";
import type { Random } from "../model/math/random.ts";
import { blend, type Vector } from "../model/math/vector.ts";
import type { Spec } from "../protocol/spec.ts";
import { generationAfter } from "./classic/breeding.ts";
import { nearestElite } from "./classic/classic-picker.ts";
import type { Place } from "./grid.ts";
import type { Child, PlannerView } from "./state.ts";

const CLIMBING_STEPS = 150;
const CLIMBING_STEP = 0.15;
/** Keeps a gene that the champion is all but indifferent to where it is. */
const LEAST_GAIN = 0.002;

/** Wide steps teach the judge, but alone they never beat a genome that is good already. */
export const BREEDING_NOISE = { wide: 0.14, narrow: 0.02, wideChance: 0.6 };

export function defaultChild(spec: Spec): Child {
  return { ...identify(defaultGenome(spec)), parent_id: null, generation: 0 };
}

/** The genome at a point, steered to play the place's role. It counts as a child of the cell's elite. */
export function childAt(spec: Spec, place: Place, point: Vector, parent = place.elite): Child {
  const steered = steer(axesOf(spec), point.map(clampUnit), place.role, place.roleState.margin);
  return {
    ...identify(fromPoint(spec, steered)),
    parent_id: parent?.genome_hash ?? null,
    generation: generationAfter(parent),
  };
}

/** Puts the role's genes `margin` above the other role genes, moving each side as little as it can. */
function steer(axes: Axis[], point: number[], role: string, margin: number): number[] {
  const valuesOf = (matches: (axis: Axis) => boolean): number[] =>
    axes.flatMap((axis, index) => (matches(axis) ? (point[index] ?? 0) : []));
  const isOwn = (axis: Axis): boolean => axis.role === role;
  const isRival = (axis: Axis): boolean => axis.role !== undefined && axis.role !== role;
  const [own, rivals] = [valuesOf(isOwn), valuesOf(isRival).map((value) => value + margin)];
  if (own.length === 0 || rivals.length === 0) return point;

  // The nearest point that keeps the order has its offenders all at their mean.
  let level = Math.min(...own);
  for (const [above, value] of rivals.sort((a, b) => b - a).entries()) {
    if (value > level) level += (value - level) / (above + 2);
  }
  level = Math.min(1, Math.max(margin, level));
  return axes.map((axis, index) => {
    const value = point[index] ?? 0;
    return isOwn(axis) ? Math.max(value, level) : isRival(axis) ? Math.min(value, level - margin) : value;
  });
}

/**
 * The judge's breeding. It starts at the cell's elite, half the time averaged with another, keeps the
 * single-gene steps that the champion likes, and adds `noise` to every gene.
 */
export function breed(spec: Spec, view: PlannerView, place: Place, noise: number, random: Random): Child {
  const axes = axesOf(spec);
  const parent = nearestElite(place.cell, view.elites, random);
  // In an empty cell, a genome that has played there is the best guide to playing there again.
  const start = (place.elite ?? place.candidate ?? parent)?.genome ?? defaultGenome(spec);
  const mate = place.elite && random.chance(0.5) ? random.pick(view.elites).genome : start;
  const point = blend(toPoint(axes, start), toPoint(axes, mate), 0.5);

  for (let step = 0; step < CLIMBING_STEPS; step++) {
    const index = random.below(axes.length);
    const from = point[index] ?? 0;
    const to = clampUnit(from + (random.chance(0.5) ? CLIMBING_STEP : -CLIMBING_STEP));
    if (effectOf(view.coefficients, index, to) > effectOf(view.coefficients, index, from) + LEAST_GAIN)
      point[index] = to;
  }
  return childAt(
    spec,
    place,
    point.map((value) => value + noise * random.gaussian()),
    parent,
  );
}
