import { cellsOf, splitCell } from "../model/cell.ts";
import { measuresOf, offsetsFromRole } from "../model/measures.ts";
import { type Goal, goalOf } from "../model/objective.ts";
import type { Spec } from "../protocol/spec.ts";
import type { CellRequest } from "./emitters/emitter.ts";
import type { PlannerView } from "./jobs.ts";
import type { CellState, PlannerState, RoleState } from "./state.ts";

/** One cell, with all that the planner and the archive hold on it. It is also what an emitter is asked with. */
export interface PlannerCell extends CellRequest {
  goal: Goal;
  state: CellState;
  roleState: RoleState;
  elite?: PlannerView["elites"][number];
  candidate?: PlannerView["candidates"][number];
}

export function plannerCells(spec: Spec, planner: PlannerState, view: PlannerView): PlannerCell[] {
  const { elites, judge } = view;
  const eliteOf = new Map(elites.map((elite) => [elite.cell, elite]));
  const candidateOf = new Map(view.candidates.map((candidate) => [candidate.cell, candidate]));
  return cellsOf(spec).map((cell, index) => {
    const role = spec.roles.indexOf(splitCell(cell).role);
    const [state, roleState] = [planner.cells[index], planner.roles[role]];
    if (!state || !roleState) throw new Error("the planner's state was made for another spec");
    return {
      spec,
      cell,
      role,
      index,
      goal: goalOf(spec.objective, cell),
      elites,
      judge,
      state,
      roleState,
      elite: eliteOf.get(cell),
      candidate: candidateOf.get(cell),
    };
  });
}

/**
 * A cell that the game cannot reach keeps only a trickle of runs, in case a later genome can. Measures show which way a cell
 * lies from afar, so runs that are aimed at it are worth more there.
 */
export function priorityOf({ spec, state }: PlannerCell): number {
  return Math.min(1, (spec.measures ? 0.3 : 0.03) + 5 * state.reach);
}

/** How many bins the elite's mean measures lie above the middle of its cell. */
export function eliteOffsets({ spec, cell, elite }: PlannerCell): number[] {
  const means = measuresOf(spec).map(({ name }) => elite?.measures[name] ?? 0);
  return offsetsFromRole(spec, splitCell(cell).role, means);
}
