/** From an emitter's point to a genome and its job. */

import { splitCell } from "../model/cell.ts";
import { type Axis, axesOf } from "../model/genes/gene-space.ts";
import { defaultGenome, fromPoint, generationAfter, identify } from "../model/genes/genome.ts";
import type { Random } from "../model/math/random.ts";
import { clampUnit } from "../model/math/vector.ts";
import { SEED_RANGE } from "../protocol/jobs.ts";
import type { Spec } from "../protocol/spec.ts";
import { type PlannerCell, priorityOf } from "./cells.ts";
import type { Proposal, Trial } from "./emitters/emitter.ts";
import type { Child, PlannedJob, PlannerView } from "./jobs.ts";
import { scheduleEmitters } from "./scheduler.ts";
import type { PlannerState } from "./state.ts";

export function defaultChild(spec: Spec): Child {
  return { ...identify(defaultGenome(spec)), parent_id: null, generation: 0 };
}

/** The genome at a proposed point, steered to play the cell's role. */
export function childAt({ spec, cell, roleState }: PlannerCell, { point, parent }: Proposal): Child {
  const steered = steer(axesOf(spec), point.map(clampUnit), splitCell(cell).role, roleState.margin);
  return {
    ...identify(fromPoint(spec, steered)),
    parent_id: parent?.genome_hash ?? null,
    generation: generationAfter(parent),
  };
}

/** Plans at least `count` new children, two at a time. */
export function planChildren(
  spec: Spec,
  planner: PlannerState,
  view: PlannerView,
  cells: PlannerCell[],
  count: number,
  random: Random,
): PlannedJob[] {
  const drawEmitter = scheduleEmitters(spec, planner, random);
  return Array.from({ length: Math.ceil(count / 2) }, () => {
    const target = random.weighted(cells, priorityOf);
    const seed = random.below(SEED_RANGE);
    const { name, emitter } = drawEmitter();
    const jobOf = ({ purpose, seed, ...proposal }: Trial): PlannedJob => {
      const child = childAt(target, proposal);
      const label = `MUTANT of ${parentName(view, target.cell, child)}${emitter.children[purpose]}`;
      return { job: "mutate", purpose, cell: target.cell, seed, genome_hash: child.hash, label, child };
    };
    const trials = emitter.ask(planner.emitters[name], target, seed, random);
    const [first, second] = [jobOf(trials[0]), jobOf(trials[1])];
    // Two children that round to one genome would be one run, so the second gets a seed of its own.
    if (first.genome_hash === second.genome_hash && first.seed === second.seed)
      second.seed = random.below(SEED_RANGE);
    return [first, second];
  }).flat();
}

/** One genome may hold several cells, under a name for each. */
function parentName({ elites }: PlannerView, cell: string, { parent_id }: Child): string {
  const parents = elites.filter((elite) => elite.genome_hash === parent_id);
  return (parents.find((elite) => elite.cell === cell) ?? parents[0])?.name ?? "the default genome";
}

/** Puts the role's genes `margin` above the other role genes, moving each side as little as it can. */
function steer(axes: Axis[], point: number[], role: string, margin: number): number[] {
  const valuesOf = (matches: (axis: Axis) => boolean): number[] =>
    axes.flatMap((axis, index) => (matches(axis) ? (point[index] ?? 0) : []));
  const isOwn = (axis: Axis): boolean => axis.role === role;
  const isRival = (axis: Axis): boolean => axis.role !== undefined && axis.role !== role;
  const [own, rivals] = [valuesOf(isOwn), valuesOf(isRival).map((value) => value + margin)];
  if (own.length === 0 || rivals.length === 0) return point;

  // The smallest change brings all the genes that are out of order to one level, their mean (isotonic regression).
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
