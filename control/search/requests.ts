/** Which of a cell's members are worth more runs, and how much each of those runs is likely to gain. */

import { expectedExcess } from "../model/math/normal.ts";
import { errorOf, fitnessOf } from "../model/objective.ts";
import { type Belief, isHeldByFailure } from "./beliefs.ts";
import type { PlannerCell, Round } from "./cells.ts";
import { hasSeenFailures } from "./constraints.ts";
import type { Member } from "./members.ts";

export interface Request {
  cell: PlannerCell;
  member: Member;
  /** How many it should have in flight. */
  runs: number;
  gain: number;
  /** Set when the cell is empty, or the wrong genome holds it. It goes before new entries. */
  isUrgent?: boolean;
}

/** The most runs of an elite: while it is new, while a rival may be better, and just for holding its cell. */
const ELITE_RUNS = { probation: 16, contested: 40, tenure: 200 };
/** Shares of a cell's runs so far: what one member may have, and what an elite gets for holding on. Early genomes, which will soon be beaten, thus cost little. */
const SHARE = { evidence: 0.15, tenure: 0.05 };
/** An elite is played again while it is less likely than this to lie in its cell. */
const SURELY_INSIDE = 0.9;
/** In standard errors: an elite looks lucky when its score is this much better than what it is believed to score. */
const LUCKY = 2;
/** In standard deviations of a run: what a run for evidence must gain, or a child would be worth more. A race has no children. */
const LEAST_GAIN = { usual: 0.02, inRace: 0.004 };
/** In runs for each cell. Until then elites come and go, and filling cells matters more than checking them. */
const YOUNG = 40;

function request(cell: PlannerCell, { member, doubt }: Belief, gain: number, isUrgent = false): Request {
  // Where the next run cannot change its prospects much, there is no reason to wait for each result.
  const isSettled = doubt === 0 || (member.samples > 1 && !cell.spec.measures);
  const runs = Math.max(
    isSettled ? cell.spec.rules.min_samples - member.samples : 1,
    Math.ceil(member.samples / 3),
  );
  return { cell, member, runs, gain, isUrgent };
}

export function requestsOf({ planner, cells, isRace }: Round, cell: PlannerCell): Request[] {
  const { spec, beliefs, stake, elite, noise } = cell;
  const holder = beliefs.find(({ member }) => member.genome_hash === elite?.genome_hash);
  const rivals = beliefs.filter((belief) => belief !== holder);
  const lacking = ({ member }: Belief): number => Math.max(1, spec.rules.min_samples - member.samples);
  if (!holder || isHeldByFailure(cell))
    return rivals
      .slice(0, 1)
      .map((rival) => request(cell, rival, (stake * rival.inside) / lacking(rival), true));

  const age = planner.runs / cells.length;
  const mostRuns = Math.max(spec.rules.min_samples, spec.rules.candidate_max_samples, SHARE.evidence * age);
  const [best = holder, second = holder] = beliefs;
  const evidence = beliefs
    .filter(({ member, doubt }) => doubt > 0 && member.samples < mostRuns && best !== second)
    .map((belief) => request(cell, belief, knowledgeGain(belief, belief === best ? second : best)))
    .filter(({ gain }) => gain > (isRace ? LEAST_GAIN.inRace : LEAST_GAIN.usual) * noise)
    .sort((a, b) => b.gain - a.gain)
    .slice(0, 2);
  const terms = {
    mostRuns: 2 * Math.max(mostRuns, ELITE_RUNS.contested),
    isRace,
    isGrown: isRace || age > YOUNG,
  };
  const tenure = (planner.runs - holder.member.since) / cells.length;
  const earned = Math.min(ELITE_RUNS.tenure, spec.rules.min_samples + SHARE.tenure * tenure);
  const { doubt, member } = holder;
  return [
    ...rivals.filter((rival) => rival.member.samples === 0).map((rival) => request(cell, rival, stake)),
    ...handOver(cell, best, holder, terms),
    ...checkHolder(cell, holder, terms.isGrown),
    ...evidence,
    ...(doubt > 0 && member.samples < earned ? [request(cell, holder, (0.2 * doubt) / member.samples)] : []),
  ];
}

/** The knowledge gradient (Frazier et al., 2008): what a run of a member gains by perhaps changing which of two is thought better. */
function knowledgeGain({ worth, doubt, weight }: Belief, other: Belief): number {
  // One run rarely changes anything, so it is the mean gain of a few.
  const runs = Math.max(1, weight / 2);
  return expectedExcess(-Math.abs(worth - other.worth), doubt * Math.sqrt(runs / (runs + weight))) / runs;
}

/** When a rival is believed to be better than the elite, it is played again. So is the elite, while its score is above what is believed of it. */
function handOver(
  cell: PlannerCell,
  rival: Belief,
  holder: Belief,
  { mostRuns, isRace, isGrown }: { mostRuns: number; isRace: boolean; isGrown: boolean },
): Request[] {
  const [{ goal, spec, state }, { member }] = [cell, rival];
  const [lead, lacking] = [rival.worth - holder.worth, spec.rules.min_samples - member.samples];
  if (lead <= 0 || member.samples >= mostRuns) return [];
  const scoreOf = (scored: Member): number => fitnessOf(goal, scored.mean) - (errorOf(goal, scored) ?? 0);
  const toBeat = scoreOf(holder.member);
  // A rival whose score already beats the elite's needs only one more run to be promoted.
  if (lacking <= 0 && scoreOf(member) > toBeat)
    return [{ cell, member, runs: 1, gain: lead, isUrgent: true }];

  const gain = lead / (Math.max(1, lacking) + (rival.doubt > 0 ? member.samples : 0));
  const isBehind = lacking <= 0 && fitnessOf(goal, member.mean) <= toBeat;
  // A nominee that trails the elite gets no more runs, since its emitter will soon enter a newer one.
  const makesWay = isBehind && !isRace && member.since === state.nominees[member.source]?.since;
  const isLucky = holder.doubt > 0 && toBeat > fitnessOf(goal, holder.value);
  return [
    ...(!makesWay && (lacking > 0 || rival.doubt > 0)
      ? [request(cell, rival, gain, isGrown && !isBehind)]
      : []),
    ...(isLucky && holder.member.samples < mostRuns ? [request(cell, holder, gain, isGrown)] : []),
  ];
}

/** A holder is played again at once if its cell, its soundness or its score is in doubt. */
function checkHolder(cell: PlannerCell, holder: Belief, isGrown: boolean): Request[] {
  const { goal, stake, elite, walls } = cell;
  const { samples } = holder.member;
  // In a game that crashes, a few clean runs do not show that a genome never does.
  const mayFail = samples < ELITE_RUNS.probation && ((elite?.failed_runs ?? 0) > 0 || hasSeenFailures(walls));
  const luck = goal.sign * (elite?.score_s ?? 0) - fitnessOf(goal, holder.value);
  const gain = Math.max(
    // If the elite truly belongs in another cell then this one is empty, and more runs would show that.
    holder.inside < SURELY_INSIDE ? (stake * (1 - holder.inside)) / (2 * samples) : 0,
    mayFail ? stake / samples ** 3 : 0,
    isGrown && holder.doubt > 0 && luck > LUCKY * holder.error ? luck / samples ** 2 : 0,
  );
  return gain > 0 && samples < ELITE_RUNS.contested ? [request(cell, holder, gain, isGrown)] : [];
}
