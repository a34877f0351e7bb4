/** Who joins a cell's members, other than by being a child or a nominee. */

import { isPlacedByGenome } from "../model/cell.ts";
import { toPoint } from "../model/genes/gene-space.ts";
import { aggregateOf } from "../model/math/statistics.ts";
import { measuresOf, placeOf } from "../model/measures.ts";
import { aggregateBehind } from "../model/objective.ts";
import type { PlannerCell } from "./cells.ts";
import { FOUND } from "./emitters/emitter.ts";
import type { Child, PlannerView } from "./jobs.ts";
import { brief, isOwed, type Member, mostMembers, newMember } from "./members.ts";

const OWED_AT_ONCE = 4;
/** A device's best candidate is the best of many, so it is expected to be ordinary. That guess is worth so many runs. */
const FOUND_PRIOR_RUNS = 3;

function memberOf({ state }: PlannerCell, genomeHash: string): Member | undefined {
  return state.members.find(({ genome_hash }) => genome_hash === genomeHash);
}

/** Devices post runs that the planner never leased, so the archive has the last word on its elites. */
export function followElites(cells: PlannerCell[], runs: number): void {
  for (const cell of cells) {
    const { spec, goal, elite, state } = cell;
    if (!elite || elite.strays) continue;
    let member = memberOf(cell, elite.genome_hash);
    if (!member) {
      const moved = isPlacedByGenome(spec)
        ? takeFromOtherCell(cells, cell.skill, elite.genome_hash)
        : undefined;
      member = moved ?? newMember(elite, toPoint(spec, elite.genome), FOUND, runs);
      state.members.push(member);
    }
    if (
      member.samples === elite.samples &&
      Math.abs(member.mean - elite.mean_s) <= 1e-9 * Math.abs(elite.mean_s)
    )
      continue;
    Object.assign(member, aggregateBehind(goal, elite));
    if (spec.measures)
      member.place = brief(
        placeOf(
          spec,
          measuresOf(spec).map(({ name }) => elite.measures[name] ?? 0),
        ),
      );
  }
}

function takeFromOtherCell(cells: PlannerCell[], skill: string, genomeHash: string): Member | undefined {
  const home = cells.find((cell) => cell.skill === skill && memberOf(cell, genomeHash));
  const member = home && memberOf(home, genomeHash);
  if (home) home.state.members = home.state.members.filter((other) => other !== member);
  return member;
}

/** Enters the seed genomes, the default genome, and the cell's best candidate unless it was entered before. */
export function enterOutsiders(cell: PlannerCell, view: PlannerView, plain: Child, runs: number): void {
  const { spec, role, state, candidate } = cell;
  // Placed as a whole, the default genome lands in one cell of a skill, wherever it is aimed.
  const usual =
    isPlacedByGenome(spec) && role > 0 ? [] : [{ ...plain, genome_hash: plain.hash, source: "default" }];
  const seeds = view.seedGenomes
    .filter((listed) => listed.cell === cell.cell)
    .map((listed) => ({ ...listed, source: "seed" }));
  const given = [...seeds, ...usual];
  if (candidate || !view.onlyNews)
    state.entered = state.entered.filter((hash) =>
      [...given, candidate].some((listed) => listed?.genome_hash === hash),
    );

  for (const listed of runs < state.givenAt ? [] : given) {
    if (state.entered.includes(listed.genome_hash)) continue;
    if (
      state.members.filter((member) => isOwed(spec, member)).length >=
      Math.min(OWED_AT_ONCE, mostMembers(spec) - 2)
    )
      break;
    state.entered.push(listed.genome_hash);
    if (!memberOf(cell, listed.genome_hash))
      state.members.push(newMember(listed, toPoint(spec, listed.genome), listed.source, runs));
  }
  enterCandidate(cell, runs);
}

function enterCandidate(cell: PlannerCell, runs: number): void {
  const { spec, goal, state, candidate } = cell;
  if (!candidate || candidate.mean_s === null || state.entered.includes(candidate.genome_hash)) return;
  const { samples, mean_s, score_s } = candidate;
  state.entered.push(candidate.genome_hash);
  if (memberOf(cell, candidate.genome_hash)) return;
  state.members.push({
    ...newMember(candidate, toPoint(spec, candidate.genome), FOUND, runs),
    ...(score_s === null ? aggregateOf([mean_s]) : aggregateBehind(goal, { samples, mean_s, score_s })),
    ...(state.level !== null &&
      goal.target === null && { prior: state.level - goal.sign * state.noise, priorRuns: FOUND_PRIOR_RUNS }),
  });
}
