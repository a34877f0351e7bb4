import { cellsOf, splitCell } from "../model/cell.ts";
import type { Spec } from "../protocol/spec.ts";
import type { CellState, PlannerState, PlannerView, RoleState } from "./state.ts";
import type { RoleCentre } from "./strategy.ts";

/** One cell, with all that the planner and the archive hold on it. */
export interface Place {
  cell: string;
  role: string;
  roleIndex: number;
  state: CellState;
  roleState: RoleState;
  centre: RoleCentre;
  elite?: PlannerView["elites"][number];
  candidate?: PlannerView["candidates"][number];
}

export function placesOf(spec: Spec, planner: PlannerState, view: PlannerView): Place[] {
  const elites = new Map(view.elites.map((elite) => [elite.cell, elite]));
  const candidates = new Map(view.candidates.map((candidate) => [candidate.cell, candidate]));
  return cellsOf(spec).map((cell, index) => {
    const { role } = splitCell(cell);
    const roleIndex = spec.roles.indexOf(role);
    const [state, roleState, centre] = [
      planner.cells[index],
      planner.roles[roleIndex],
      planner.strategy.roles[roleIndex],
    ];
    if (!state || !roleState || !centre) throw new Error("the planner's state was made for another spec");
    return {
      cell,
      role,
      roleIndex,
      state,
      roleState,
      centre,
      elite: elites.get(cell),
      candidate: candidates.get(cell),
    };
  });
}

/** A cell that the game cannot reach keeps only a trickle of runs, in case a later genome can. */
export function priorityOf({ state }: Place): number {
  return Math.min(1, 0.03 + 5 * state.reach);
}
