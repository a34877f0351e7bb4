/** Who leaves a cell's members. */

import { failsOften } from "../model/promotion.ts";
import { playsItsRole } from "../model/role-played.ts";
import type { Belief } from "./beliefs.ts";
import type { PlannerCell } from "./cells.ts";
import { isOwed, type Member, mostMembers } from "./members.ts";

/** In runs: the least wait before a seed genome that failed is tried again. */
const RETRY_AFTER = 50;
/** How many members a cell keeps on the chance that they prove best. */
const DEPTH = 6;

/** Whether it crashes, or plays other cells, too often to hold this one. */
function isUnfit({ spec, walls }: PlannerCell, member: Member): boolean {
  const [{ samples, failed }, { min_samples }] = [member, spec.rules];
  // Where genes are known to cause crashes, a newcomer gets no second chance.
  const hasCrashed = failed > 0 && samples < min_samples && walls.standing.length > 0;
  return hasCrashed || failsOften({ failed, played: samples }) || playsItsRole(member) < 0.5;
}

export function dropUnfit(cell: PlannerCell, runs: number): void {
  const { spec, state, elite } = cell;
  // An elite that strays leaves too, so its cell is contested as an empty one is.
  const unfit = state.members.filter((own) =>
    own.genome_hash === elite?.genome_hash ? elite.strays : isUnfit(cell, own),
  );
  for (const member of unfit.filter((member) => isOwed(spec, member) && member.failed > 0)) {
    // The fault may have been a worker's, so it is tried again, each time after twice as long.
    state.entered = state.entered.filter((hash) => hash !== member.genome_hash);
    state.givenAt = 2 * runs + RETRY_AFTER;
  }
  state.members = state.members.filter((member) => !unfit.includes(member));
}

/** Keeps the elite, the leader, a runner-up and those that are owed runs, and the few others that are likeliest to prove best. */
export function dropHopeless(cell: PlannerCell): void {
  const { spec, elite, leader, beliefs } = cell;
  const [best] = beliefs;
  if (!best) return;
  const by = (doubts: number) => (a: Belief, b: Belief) =>
    b.worth + doubts * b.doubt - (a.worth + doubts * a.doubt);
  const isElite = ({ member }: Belief): boolean => member.genome_hash === elite?.genome_hash;
  const needed = new Set([
    ...beliefs.filter(isElite),
    ...beliefs.filter(({ member }) => member.samples === 0 || isOwed(spec, member)),
    ...beliefs.filter(({ member }) => member.genome_hash === leader?.genome_hash),
    // It takes the cell back if the elite turns out to be lucky, or to fail.
    ...beliefs
      .filter((belief) => !isElite(belief) && belief.member.samples >= spec.rules.min_samples)
      .sort(by(-2))
      .slice(0, 1),
  ]);
  const hopeful = beliefs
    .filter(
      (belief) => !needed.has(belief) && belief.worth + 3 * Math.hypot(belief.doubt, best.doubt) > best.worth,
    )
    .sort(by(1))
    .slice(0, DEPTH);
  const kept = [...needed, ...hopeful].slice(0, mostMembers(spec));
  cell.beliefs = beliefs.filter((belief) => kept.includes(belief));
  cell.state.members = cell.beliefs.map(({ member }) => member);
}
