import { axesOf, clampTo, toPoint } from "../model/genes/gene-space.ts";
import { merge } from "../model/math/statistics.ts";
import { follow, newTrend } from "../model/math/trend.ts";
import { targetOf } from "../model/objective.ts";
import type { Spec } from "../protocol/spec.ts";
import type { Place } from "./grid.ts";
import { type Outcome, type PlannerState, SOURCES } from "./state.ts";
import { adaptWidth, advance, recentre } from "./strategy.ts";
import { TUNING } from "./tuning.ts";

const MIN_PAIRS = 6;
/** A twin that is this far behind was retired, or is too stale to learn from. */
const MAX_SINGLES = 500;
const MAX_LOST_AUDITS = 100;

/** Takes in the jobs that have landed since the last claim. */
export function learn(spec: Spec, planner: PlannerState, places: Place[], outcomes: Outcome[]): void {
  const byCell = new Map(places.map((place) => [place.cell, place]));
  for (const outcome of outcomes) {
    const { purpose, genome_hash, survival_s } = outcome;
    const [target, landed] = [byCell.get(outcome.target), byCell.get(outcome.cell ?? "")];
    planner.runs++;
    planner.credit.contests += TUNING.contestShare;
    planner.credit.audits += TUNING.auditShare;
    if (purpose === "audit" && target !== landed) {
      planner.lostAudits = [...planner.lostAudits, { cell: outcome.target, genome_hash }].slice(
        -MAX_LOST_AUDITS,
      );
    }
    // An audit must steer nothing, or an elite's verified score would have had a say in its keeping the cell.
    if (!target || purpose === "audit" || purpose === "pinned") continue;
    const hit = target === landed;
    target.state.reach += (Number(hit) - target.state.reach) / 12;

    const entrant = target.state.entrants.find((entry) => entry.genome_hash === genome_hash);
    if (entrant && !hit) entrant.misses++;
    if (entrant && !landed) entrant.crashed = true;
    if (!landed || survival_s === null) continue;
    if (entrant && hit) Object.assign(entrant, merge(entrant, { samples: 1, mean: survival_s, m2: 0 }));
    planner.typical += (Math.abs(survival_s) - planner.typical) / Math.min(planner.runs, 500);
    absorb(planner, { ...outcome, survival_s }, targetOf(spec, survival_s, planner.typical), target, landed);
  }

  if (planner.pairs.length >= MIN_PAIRS) {
    const { strategy, pairs, drop } = planner;
    advance(strategy, pairs);
    if (drop.weight >= 8) adaptWidth(strategy, drop.mean / Math.sqrt(drop.variance + 1e-18), pairs.length);
    planner.pairs = [];
  }
  for (const place of places) followBetterElite(spec, planner, place);
}

function absorb(
  planner: PlannerState,
  outcome: Outcome & { survival_s: number },
  result: number,
  target: Place,
  landed: Place,
): void {
  const { purpose, genome_hash } = outcome;
  const { children } = landed.state;
  const hit = target === landed;
  if (purpose === "plus" || purpose === "minus") {
    follow(children, result, 20);
    pairUp(planner, outcome, result - children.mean, hit, target);
    return;
  }

  if (purpose === "elite" && hit) {
    if (landed.state.holder.genome_hash !== genome_hash) landed.state.holder = { ...newTrend(), genome_hash };
    follow(landed.state.holder, outcome.survival_s, Infinity);
  }
  const isCentre = purpose === "settled" || purpose === "recent";
  if (isCentre) {
    steerMargin(target, hit);
    if (hit) follow(landed.state.centre, outcome.survival_s, 16);
  }
  if (children.weight < 3) return;
  if (isCentre) follow(planner.drop, result - children.mean, 40);
  const source = SOURCES.find((name) => name === purpose);
  if (!source) return;
  for (const trend of Object.values(planner.sources)) trend.weight *= TUNING.sourceMemory;
  follow(planner.sources[source], result - children.mean, Infinity);
}

function pairUp(
  planner: PlannerState,
  { seed, purpose }: Outcome,
  result: number,
  hit: boolean,
  target: Place,
): void {
  const own = { seed, result, hit };
  const twin = planner.singles.find((single) => single.seed === seed);
  planner.singles = twin
    ? planner.singles.filter((single) => single !== twin)
    : [...planner.singles, own].slice(-MAX_SINGLES);
  if (!twin) return;
  const [plus, minus] = purpose === "plus" ? [own, twin] : [twin, own];
  // Playing the role matters only while the centre fails to.
  const need = Math.max(0, 1 - target.roleState.aim / TUNING.hitRate);
  const pull = need * (Number(plus.hit) - Number(minus.hit));
  planner.pairs.push({ seed, role: target.roleIndex, plus: plus.result, minus: minus.result, pull });
}

/** A wide margin costs score and a narrow one misses the cell, so it settles where most runs hit. */
function steerMargin({ roleState }: Place, hit: boolean): void {
  roleState.aim += (Number(hit) - roleState.aim) / 15;
  const margin = roleState.margin * Math.exp(0.1 * (TUNING.hitRate - Number(hit)));
  roleState.margin = clampTo({ min: TUNING.minMargin, max: 0.8 }, margin);
}

/** When an elite keeps beating the centre on fresh runs, whoever found it, the strategy goes on from there. */
function followBetterElite(spec: Spec, planner: PlannerState, place: Place): void {
  const { elite, state } = place;
  const { holder, centre } = state;
  if (
    holder.genome_hash !== elite?.genome_hash ||
    Math.min(holder.weight, centre.weight) < TUNING.recentreRuns
  )
    return;
  const error = Math.sqrt(holder.variance / (holder.weight - 1) + centre.variance / (centre.weight - 1));
  if (holder.mean - centre.mean <= TUNING.recentreErrors * error) return;
  recentre(planner.strategy, place.centre, toPoint(axesOf(spec), elite.genome));
  state.centre = newTrend();
}
