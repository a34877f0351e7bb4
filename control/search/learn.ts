import { toPoint } from "../model/genes/gene-space.ts";
import { merge } from "../model/math/statistics.ts";
import { follow, newTrend } from "../model/math/trend.ts";
import { clampTo } from "../model/math/vector.ts";
import { learningTarget } from "../model/objective.ts";
import type { Spec } from "../protocol/spec.ts";
import type { PlannerCell } from "./cells.ts";
import type { ChildResult } from "./emitters/emitter.ts";
import { EMITTERS, emitterOf } from "./emitters/index.ts";
import type { Outcome } from "./jobs.ts";
import { isCentre, SOURCES } from "./sources.ts";
import type { PlannerState } from "./state.ts";
import { TUNING } from "./tuning.ts";

const MAX_LOST_AUDITS = 100;

/** Takes in the jobs that have ended since the last claim, and tells each emitter how its children did. */
export function learn(spec: Spec, planner: PlannerState, cells: PlannerCell[], outcomes: Outcome[]): void {
  const byName = new Map(cells.map((cell) => [cell.cell, cell]));
  const results: ChildResult[] = [];
  for (const outcome of outcomes) {
    const { job, purpose, seed, genome_hash, survival_s } = outcome;
    const [target, played] = [byName.get(outcome.cell), byName.get(outcome.played ?? "")];
    const hit = target === played;
    planner.runs++;
    planner.credit.contests += TUNING.contestShare;
    planner.credit.audits += TUNING.auditShare;
    if (job === "audit" && !hit) {
      planner.lostAudits = [...planner.lostAudits, { cell: outcome.cell, genome_hash }].slice(
        -MAX_LOST_AUDITS,
      );
    }
    // A person chose the pin, and an audit must steer nothing.
    if (!target || job === "audit" || job === "pinned") continue;
    target.state.reach += (Number(hit) - target.state.reach) / 12;

    const entrant = target.state.entrants.find((entry) => entry.genome_hash === genome_hash);
    if (entrant && !hit) entrant.misses++;
    if (entrant && !played) entrant.crashed = true;
    if (!played || survival_s === null) continue;
    if (entrant && hit) Object.assign(entrant, merge(entrant, { samples: 1, mean: survival_s, m2: 0 }));
    planner.typical += (Math.abs(survival_s) - planner.typical) / Math.min(planner.runs, 500);

    const result = learningTarget(spec, survival_s, planner.typical);
    const usual = played.state.children;
    if (job === "mutate") {
      if (emitterOf(purpose)?.isMain) follow(usual, result, 20);
      const roleWeight = Math.max(0, 1 - target.roleState.aim / TUNING.hitRate);
      results.push({
        purpose,
        seed,
        role: target.role,
        advantage: result - usual.mean,
        playedItsCell: hit,
        roleWeight,
      });
      continue;
    }
    if (isCentre(purpose)) steerMargin(target, hit);
    if (hit) followContest(target, outcome, survival_s);
    if (usual.weight >= 3) creditSource(planner, purpose, result - usual.mean);
  }

  const { weight, mean, variance } = planner.centreLead;
  const centreLead = weight >= 8 ? mean / Math.sqrt(variance + 1e-18) : undefined;
  for (const { name, emitter } of EMITTERS) {
    emitter.tell?.(planner.emitters[name], {
      results: results.filter(({ purpose }) => purpose in emitter.children),
      centreLead,
    });
  }
  for (const cell of cells) adoptBetterElite(planner, cell);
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
function adoptBetterElite(planner: PlannerState, { spec, elite, role, state }: PlannerCell): void {
  const { holder, centre } = state;
  if (
    holder.genome_hash !== elite?.genome_hash ||
    Math.min(holder.weight, centre.weight) < TUNING.recentreRuns
  )
    return;
  const error = Math.sqrt(holder.variance / (holder.weight - 1) + centre.variance / (centre.weight - 1));
  if (holder.mean - centre.mean <= TUNING.recentreErrors * error) return;
  for (const { name, emitter } of EMITTERS)
    emitter.adopt?.(planner.emitters[name], role, toPoint(spec, elite.genome));
  state.centre = newTrend();
}
