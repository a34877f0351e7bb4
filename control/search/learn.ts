import { isPlacedByGenome, splitCell } from "../model/cell.ts";
import { toPoint } from "../model/genes/gene-space.ts";
import { merge } from "../model/math/statistics.ts";
import { follow, newTrend } from "../model/math/trend.ts";
import { addScaled, clampTo } from "../model/math/vector.ts";
import { offsetsFromRole } from "../model/measures.ts";
import { fitnessOf, learningTarget } from "../model/objective.ts";
import type { Spec } from "../protocol/spec.ts";
import type { PlannerCell } from "./cells.ts";
import { eliteOffsets } from "./cells.ts";
import type { ChildResult } from "./emitters/emitter.ts";
import { emitterOf, emittersFor } from "./emitters/index.ts";
import type { Outcome } from "./jobs.ts";
import { isCentre, SOURCES } from "./sources.ts";
import type { Entrant, PlannerState } from "./state.ts";
import { TUNING } from "./tuning.ts";

const MAX_LOST_AUDITS = 100;

/** Takes in the jobs that have ended since the last claim, and tells each emitter how its children did. */
export function learn(spec: Spec, planner: PlannerState, cells: PlannerCell[], outcomes: Outcome[]): void {
  const byName = new Map(cells.map((cell) => [cell.cell, cell]));
  const results: ChildResult[] = [];
  for (const outcome of outcomes) {
    const { job, purpose, seed, genome_hash, survival_s } = outcome;
    const [target, played] = [byName.get(outcome.cell), byName.get(outcome.placed ?? outcome.played ?? "")];
    const hit = target === played;
    planner.runs++;
    planner.credit.contests += TUNING.contestShare;
    planner.credit.audits += TUNING.auditShare;
    if (job === "audit" && !played) {
      planner.lostAudits = [...planner.lostAudits, { cell: outcome.cell, genome_hash }].slice(
        -MAX_LOST_AUDITS,
      );
    }
    // A person chose the pin, and an audit must steer nothing.
    if (!target || job === "audit" || job === "pinned") continue;
    target.state.reach += (Number(hit) - target.state.reach) / 12;

    const entrant = target.state.entrants.find((entry) => entry.genome_hash === genome_hash);
    if (entrant) followEntrant(spec, entrant, hit, played ? survival_s : null);
    if (!played || survival_s === null) continue;
    planner.typical += (Math.abs(survival_s) - planner.typical) / Math.min(planner.runs, 500);

    const result = learningTarget(spec, survival_s, planner.typical);
    const usual = played.state.children;
    if (job === "mutate") {
      if (emitterOf(purpose)?.emitter.isMain) follow(usual, result, 20);
      const { role, index } = target;
      const advantage = result - usual.mean;
      results.push({
        purpose,
        seed,
        role,
        index,
        value: survival_s,
        advantage,
        playedItsCell: hit,
        ...roleOutcome(target, outcome),
      });
      continue;
    }
    if (isCentre(purpose)) steerMargin(target, hit);
    followScatter(planner, target, outcome);
    if (hit) followContest(target, outcome, survival_s);
    // With a target, one run does not say how good its genome is, so the sources keep their handicaps.
    if (usual.weight >= 3 && target.goal.target === null) creditSource(planner, purpose, result - usual.mean);
  }

  const { weight, mean, variance } = planner.centreLead;
  const centreLead = weight >= 8 ? mean / (Math.sqrt(variance) || Number.MIN_VALUE) : undefined;
  for (const { name, emitter } of emittersFor(spec)) {
    emitter.tell?.(planner.emitters[name], {
      spec,
      results: results.filter(({ purpose }) => purpose in emitter.children),
      centreLead,
    });
  }
  for (const cell of cells) adoptBetterElite(planner, cell);
}

/** `value` is null for a job that failed. */
function followEntrant(spec: Spec, entrant: Entrant, hit: boolean, value: number | null): void {
  const isPooled = isPlacedByGenome(spec);
  // A genome that is placed as a whole counts every run, and has missed only for as long as it lies in another cell.
  entrant.misses = isPooled && hit ? 0 : entrant.misses + Number(!hit);
  if (value === null) entrant.crashed = true;
  else if (hit || isPooled) Object.assign(entrant, merge(entrant, { samples: 1, mean: value, m2: 0 }));
}

/** With measures, children show as well as entrants do whether the centre lies in its cell, and they show it sooner. */
function roleOutcome(
  { spec, cell, state, roleState }: PlannerCell,
  { measures }: Outcome,
): Pick<ChildResult, "offsets" | "roleWeight"> {
  const weightAt = (hits: number): number => Math.max(0, 1 - hits / TUNING.hitRate);
  if (!measures) return { roleWeight: weightAt(roleState.aim) };
  return {
    offsets: offsetsFromRole(spec, splitCell(cell).role, measures),
    roleWeight: TUNING.measureWeight * weightAt(state.reach),
  };
}

/** Keeps up how the elite and the centre do on fresh runs. */
function followContest({ state }: PlannerCell, { purpose, genome_hash }: Outcome, value: number): void {
  if (isCentre(purpose)) follow(state.centre, value, 16);
  if (purpose !== "elite") return;
  if (state.holder.genome_hash !== genome_hash) state.holder = { ...newTrend(), genome_hash };
  follow(state.holder, value, Infinity);
}

function creditSource(planner: PlannerState, purpose: string, advantage: number): void {
  if (!(purpose in SOURCES)) return;
  if (isCentre(purpose)) follow(planner.centreLead, advantage, 40);
  for (const trend of Object.values(planner.sources)) if (trend) trend.weight *= TUNING.sourceMemory;
  const trend = planner.sources[purpose] ?? newTrend();
  planner.sources[purpose] = trend;
  follow(trend, advantage, Infinity);
}

/** A wide margin costs score and a narrow one misses the cell, so it settles where most runs play their role. */
function steerMargin({ roleState }: PlannerCell, hit: boolean): void {
  roleState.aim += (Number(hit) - roleState.aim) / 15;
  const margin = roleState.margin * Math.exp(0.1 * (TUNING.hitRate - Number(hit)));
  roleState.margin = clampTo({ min: TUNING.minMargin, max: 0.8 }, margin);
}

/** When an elite keeps beating the centre on fresh runs, whoever found it, the emitters go on from there. */
function adoptBetterElite(planner: PlannerState, { spec, goal, elite, role, state }: PlannerCell): void {
  const { holder, centre } = state;
  if (
    holder.genome_hash !== elite?.genome_hash ||
    Math.min(holder.weight, centre.weight) < TUNING.recentreRuns
  )
    return;
  const error = Math.sqrt(holder.variance / (holder.weight - 1) + centre.variance / (centre.weight - 1));
  if (fitnessOf(goal, holder.mean) - fitnessOf(goal, centre.mean) <= TUNING.recentreErrors * error) return;
  for (const { name, emitter } of emittersFor(spec))
    emitter.adopt?.(planner.emitters[name], role, toPoint(spec, elite.genome));
  state.centre = newTrend();
}

/** An elite's fresh runs show how noisy the measures are. */
function followScatter(planner: PlannerState, target: PlannerCell, { genome_hash, measures }: Outcome): void {
  const { spec, cell, elite } = target;
  if (!measures || elite?.genome_hash !== genome_hash) return;
  const [own, usual] = [offsetsFromRole(spec, splitCell(cell).role, measures), eliteOffsets(target)];
  planner.scatter ??= newTrend();
  follow(planner.scatter, Math.max(...addScaled(own, usual, -1).map((gap) => gap ** 2)), 100);
}
