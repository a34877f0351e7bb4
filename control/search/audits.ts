/**
 * Whom to audit next: the elite, or the default genome, whose verified score is least certain.
 *
 * The choice never looks at an audit's result. If it did, a genome whose first audits happened to agree would get no more,
 * and with skewed results those are the ones that came out low. How much a genome's results vary is taken from its
 * other runs, which no verified score includes.
 */

import { shareSkill, splitCell, subjectKey } from "../model/cell.ts";
import type { Random } from "../model/math/random.ts";
import { clampTo, sum, tally } from "../model/math/vector.ts";
import { aggregateBehind, goalOf } from "../model/objective.ts";
import { firstSeatOf, seedInTurn } from "../model/versus.ts";
import { AUDITS_TO_VERIFY, SEED_RANGE } from "../protocol/jobs.ts";
import type { Spec } from "../protocol/spec.ts";
import { defaultChild } from "./children.ts";
import type { PlannedJob, PlannerView } from "./jobs.ts";
import type { PlannerState } from "./state.ts";

/** An audit is lost when its job fails. */
const ORDINARY_LOSSES = 2;
const LOSS_WEIGHT = 4;

/** An elite's variance is taken as if it also had this many runs of an ordinary elite. */
const SHRINKAGE = 4;
/** A handful of runs says little about spread, so no elite gets more than twice the usual audits, or less than half. */
const WEIGHTS = { min: 0.5, max: 2 };

export type AuditView = Pick<PlannerView, "elites" | "defaultAudits" | "running">;
type Lost = PlannerState["lostAudits"];

/** A genome at one skill. Its audits there count together, whichever cells it holds. */
interface Subject {
  jobs: Pick<PlannedJob, "cell" | "genome_hash" | "label" | "child">[];
  /** Those that have finished or are running. */
  audits: number;
  /** Its share of the audits is in proportion to this. */
  weight: number;
}

/** The next `count` audits, the most needed first. There are none without an elite. */
export function chooseAudits(
  spec: Spec,
  view: AuditView,
  lost: Lost,
  count: number,
  random: Random,
): PlannedJob[] {
  const subjects = count > 0 ? random.sample(subjectsOf(spec, view, lost), Infinity) : [];
  const chosen: PlannedJob[] = [];
  while (subjects.length > 0 && chosen.length < count) {
    const next = subjects.reduce((least, other) => (certainty(other) < certainty(least) ? other : least));
    const job = random.pick(next.jobs);
    const seed = seedInTurn(spec, random.below(SEED_RANGE), firstSeatOf(job.genome_hash) + next.audits++);
    chosen.push({ ...job, job: "audit", purpose: "audit", seed });
  }
  return chosen;
}

/** A subject that has too few audits for an interval goes before all others. */
function certainty({ audits, weight }: Subject): number {
  return audits < AUDITS_TO_VERIFY ? audits - AUDITS_TO_VERIFY : audits / weight;
}

function subjectsOf(spec: Spec, { elites, defaultAudits, running }: AuditView, lost: Lost): Subject[] {
  const failed = tally(lost.map(subjectKey));
  const inHand = tally(running.filter(({ job }) => job === "audit").map(subjectKey));
  const subjects = new Map<string, Subject>();
  const add = (job: Subject["jobs"][number], finished: number, weight: number): void => {
    const key = subjectKey(job);
    // A few lost audits are ordinary. Beyond that they count heavily, or a subject that never finishes would take them all.
    const wasted = LOSS_WEIGHT * ((failed.get(key) ?? 0) - ORDINARY_LOSSES);
    const known = subjects.get(key);
    subjects.set(key, {
      jobs: [...(known?.jobs ?? []), job],
      audits: Math.max(finished, wasted) + (inHand.get(key) ?? 0),
      weight: Math.max(weight, known?.weight ?? 0),
    });
  };

  const weights = spreadWeights(spec, elites);
  for (const [index, { cell, genome_hash, name, verified_samples }] of elites.entries())
    add({ cell, genome_hash, label: `Measuring ${name}` }, verified_samples, weights[index] ?? 1);

  const child = defaultChild(spec);
  for (const skill of spec.skills) {
    const rivals = elites.filter(({ cell }) => splitCell(cell).skill === skill);
    const cell = rivals[0]?.cell;
    if (cell === undefined) continue;
    const finished = sum(defaultAudits.map((part) => (shareSkill(part.cell, cell) ? part.samples : 0)));
    // One baseline serves all of a skill's comparisons. Dunnett's rule gives it the square root of their number.
    const weight = Math.sqrt(rivals.length);
    add({ cell, genome_hash: child.hash, label: "Measuring the default bot", child }, finished, weight);
  }
  return [...subjects.values()];
}

/** Neyman's allocation: each elite's standard deviation, as a multiple of the pooled one. */
function spreadWeights({ objective }: Spec, elites: AuditView["elites"]): number[] {
  const runs = elites.map((elite) => aggregateBehind(goalOf(objective, elite.cell), elite));
  const pooled = sum(runs.map(({ m2 }) => m2)) / sum(runs.map(({ samples }) => samples - 1));
  return runs.map(({ samples, m2 }) =>
    pooled > 0 ? clampTo(WEIGHTS, Math.sqrt((m2 / pooled + SHRINKAGE) / (samples - 1 + SHRINKAGE))) : 1,
  );
}
