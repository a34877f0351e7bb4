import { cellsOf, splitCell } from "../model/cell.ts";
import { perSpec } from "../model/genes/per-spec.ts";
import { binsOf, measuresOf } from "../model/measures.ts";
import { goalOf } from "../model/objective.ts";
import type { Spec } from "../protocol/spec.ts";
import type { Belief } from "./beliefs.ts";
import { type Walls, wallsAt } from "./constraints.ts";
import type { Cell, Search } from "./emitters/emitter.ts";
import type { PlannerView } from "./jobs.ts";
import type { Share } from "./scheduler.ts";
import type { CellState, PlannerState } from "./state.ts";
import type { Steering } from "./steering.ts";

/** One cell, with all that the planner and the archive hold on it. */
export interface PlannerCell extends Cell {
  spec: Spec;
  state: CellState;
  steering: Steering;
  walls: Walls;
  elite?: PlannerView["elites"][number];
  candidate?: PlannerView["candidates"][number];
  /** About each member, the best first. */
  beliefs: Belief[];
  /** What it costs for the cell to be empty, or held by a genome that truly lies elsewhere. */
  stake: number;
}

/** All that one claim plans with. */
export interface Round extends Search {
  planner: PlannerState;
  view: PlannerView;
  cells: PlannerCell[];
  shares: Share[];
  isRace: boolean;
}

type Layout = Pick<PlannerCell, "cell" | "skill" | "role" | "index" | "goal" | "middle" | "edges">;

const TRICKLE = 0.03;

const layoutOf = perSpec((spec): Layout[] => {
  const measures = measuresOf(spec);
  return cellsOf(spec).map((cell, index) => {
    const { role, skill } = splitCell(cell);
    const bins = binsOf(spec, role);
    return {
      cell,
      skill,
      index,
      role: spec.roles.indexOf(role),
      goal: goalOf(spec.objective, cell),
      middle: bins.map((bin) => bin + 0.5),
      // Beyond an end of the range there is no other cell.
      edges: bins.map((bin, measure) => ({
        min: bin === 0 ? -Infinity : bin,
        max: bin + 1 === measures[measure]?.labels.length ? Infinity : bin + 1,
      })),
    };
  });
});

export function plannerCells(spec: Spec, planner: PlannerState, view: PlannerView): PlannerCell[] {
  const eliteOf = new Map(view.elites.map((elite) => [elite.cell, elite]));
  const candidateOf = new Map(view.candidates.map((candidate) => [candidate.cell, candidate]));
  return layoutOf(spec).map((own) => {
    const [state, steering] = [planner.cells[own.index], planner.roles[own.role]];
    if (!state || !steering) throw new Error("the planner's state was made for another spec");
    const archive = { elite: eliteOf.get(own.cell), candidate: candidateOf.get(own.cell) };
    const unassessed = { beliefs: [], stake: 0, noise: 0, isFailing: false, leader: undefined };
    return Object.assign(
      { spec, state, steering, walls: wallsAt(spec, planner.walls, own.skill) },
      own,
      archive,
      unassessed,
    );
  });
}

/**
 * A cell that the game cannot reach, or crashes in, keeps only a trickle of runs, in case a later genome can. Measures show which way a cell
 * lies from afar, so runs that are aimed at it are worth more there.
 */
export function priorityOf({ spec, state, isFailing }: PlannerCell): number {
  return isFailing ? TRICKLE : Math.min(1, (spec.measures ? 0.3 : TRICKLE) + 5 * state.reach);
}
