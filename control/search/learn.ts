/** Takes in the jobs that have ended since the last claim. */

import { toPoint } from "../model/genes/gene-space.ts";
import { merge } from "../model/math/statistics.ts";
import { follow, newTrend } from "../model/math/trend.ts";
import { addScaled, blend, clampTo, sum } from "../model/math/vector.ts";
import { placeOf } from "../model/measures.ts";
import { seatOf } from "../model/versus.ts";
import type { Spec } from "../protocol/spec.ts";
import type { PlannerCell } from "./cells.ts";
import { followWalls } from "./constraints.ts";
import { NOMINEE, type Result } from "./emitters/emitter.ts";
import { addRepeat, addRun } from "./emitters/measure-model.ts";
import { type Outcome, purposeOf, splitPurpose } from "./jobs.ts";
import { brief, type Member, newMember } from "./members.ts";
import type { PlannerState } from "./state.ts";
import { followSteering } from "./steering.ts";

const AUDIT_SHARE = 0.05;
/** Each child adds this many runs to the contests' budget. An emitter with nominees adds fewer, since its children are seldom replayed. */
const REPLAYS = { usual: 1, withNominees: 0.45 };
const MAX_LOST_AUDITS = 100;
/** In standard deviations of a run: a child's lead over the leader is more than noise beyond `CLEAR`, and is clamped to `FAR`. */
const CLEAR = 2.5;
const FAR = { min: -4, max: 4 };
/** Children's true means are taken to differ by at least this many standard deviations of a run. */
const LEAST_SPREAD = 0.3;
/** In runs: how long each of these figures is remembered. */
const MEMORY = { reach: 12, failing: 6, ties: 40, clarity: 100, lead: 150, nominees: 40 };

/** Updates the members, and gives what the emitters are to be told. */
export function learn(
  spec: Spec,
  planner: PlannerState,
  cells: PlannerCell[],
  outcomes: Outcome[],
): (Result & { name: string })[] {
  const byName = new Map(cells.map((cell) => [cell.cell, cell]));
  const results: (Result & { name: string })[] = [];
  for (const outcome of outcomes) {
    const { job, purpose, seed, genome_hash, survival_s: value } = outcome;
    const [target, placed] = [byName.get(outcome.cell), byName.get(outcome.placed ?? outcome.played ?? "")];
    planner.runs++;
    planner.credit.audits += AUDIT_SHARE;
    if (job === "audit" && !placed)
      planner.lostAudits = [...planner.lostAudits, { cell: outcome.cell, genome_hash }].slice(
        -MAX_LOST_AUDITS,
      );
    // A person chose the pin, and an audit must steer nothing.
    if (!target || job === "audit" || job === "pinned") continue;

    const hit = target === placed;
    const point = toPoint(spec, outcome.genome);
    const place = value === null || !outcome.measures ? undefined : placeOf(spec, outcome.measures);
    const { name, tag } = splitPurpose(purpose);
    const isEmitted = job === "mutate" || tag === NOMINEE;
    const line = target.state.nominees[purpose];
    if (line && value !== null && (hit || outcome.placed || spec.measures))
      follow(line.runs, value, MEMORY.nominees);
    if (placed && isEmitted) {
      target.state.reach += (Number(hit) - target.state.reach) / MEMORY.reach;
      followSteering(target.steering, job === "mutate", hit);
    }
    if (job === "mutate") {
      planner.credit.contests += target.state.nominees[purposeOf(name, NOMINEE)]
        ? REPLAYS.withNominees
        : REPLAYS.usual;
      follow(planner.ties, Number(value === null || value === planner.latest), MEMORY.ties);
      planner.bredAt = planner.runs;
      planner.latest = value ?? planner.latest;
      if (place) addRun(planner.model, point, place);
      target.state.failing += (Number(value === null) - target.state.failing) / MEMORY.failing;
      followWalls(target.walls, point, seed, value === null);
    }

    const home = homeOf(outcome, target, placed, cells);
    const member = home?.state.members.find((known) => known.genome_hash === genome_hash);
    if (home && member) followMember(planner, member, home, outcome, placed, place);
    else if (job === "mutate" && placed && value !== null)
      admitChild(planner, outcome, placed, point, value, place);

    if (isEmitted) results.push({ name, tag, cell: target, seed, point, value, playedItsCell: hit, place });
  }
  return results;
}

/** The cell that has the job's genome among its members. One that is placed as a whole may have moved since the job was planned. */
function homeOf(
  outcome: Outcome,
  target: PlannerCell,
  placed: PlannerCell | undefined,
  cells: PlannerCell[],
): PlannerCell | undefined {
  const holds = (cell?: PlannerCell): boolean =>
    cell?.skill === target.skill &&
    cell.state.members.some(({ genome_hash }) => genome_hash === outcome.genome_hash);
  if (outcome.placed) return [target, placed].find(holds) ?? cells.find(holds);
  return [outcome.job === "mutate" ? (placed ?? target) : target].find(holds);
}

function followMember(
  { model }: PlannerState,
  member: Member,
  home: PlannerCell,
  { survival_s: value, placed: isPooled }: Outcome,
  placed: PlannerCell | undefined,
  place: number[] | undefined,
): void {
  if (value === null || !placed) member.failed++;
  else if (placed !== home && !isPooled) member.misses++;
  else {
    const before = member.samples;
    Object.assign(member, merge(member, { samples: 1, mean: value, m2: 0 }));
    if (place && member.place) addRepeat(model, addScaled(place, member.place, -1), before);
    if (place) member.place = brief(blend(member.place ?? place, place, 1 / member.samples));
    if (placed === home) return;
    home.state.members = home.state.members.filter((other) => other !== member);
    placed.state.members.push(member);
  }
}

/** A child is expected to do as its emitter's other children have done, against the leader of the cell that it played. */
function admitChild(
  planner: PlannerState,
  outcome: Outcome,
  { spec, goal, state }: PlannerCell,
  point: number[],
  value: number,
  place?: number[],
): void {
  const member = {
    ...newMember(outcome, point, outcome.purpose, planner.runs),
    samples: 1,
    mean: value,
    ...(spec.versus && { seat: seatOf(outcome.seed) }),
    ...(place && { place: brief(place) }),
  };
  state.members.push(member);
  const { level, noise } = state;
  if (level === null) {
    // The first to play a cell is expected to do as other cells' leaders do.
    const levels = planner.cells.flatMap((cell) => cell.level ?? []);
    if (levels.length > 2 && goal.target === null)
      Object.assign(member, { prior: sum(levels) / levels.length, priorRuns: 1 });
    return;
  }
  const lead = value === level ? 0 : clampTo(FAR, (goal.sign * (value - level)) / noise);
  follow(planner.clarity, Number(Math.abs(lead) > CLEAR), MEMORY.clarity);
  if (goal.target !== null) return;
  const { name } = splitPurpose(outcome.purpose);
  const usual = planner.leads[name] ?? newTrend();
  planner.leads[name] = usual;
  // The variance of the children's true means is that of their results, less the noise. It is taken to be large while they are poor, or few.
  const spread = Math.max(
    usual.variance - 1,
    (usual.mean / 1.5) ** 2,
    LEAST_SPREAD ** 2,
    4 / (usual.weight + 1),
  );
  member.prior = level + goal.sign * usual.mean * noise;
  member.priorRuns = 1 / spread;
  follow(usual, lead, MEMORY.lead);
}
