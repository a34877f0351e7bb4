import type { Sample } from "../protocol/personas.ts";

/**
 * Which samples count toward what. An excluded sample counts toward nothing.
 *
 * An audit must steer nothing, or an elite's verified score would have had a say in its keeping the cell. An upload was
 * chosen for being good, so it may win a cell, but it would flatter anything that is estimated from it.
 */
const USES = {
  /** A genome's statistics, and so promotion. */
  stats: { audit: false },
  /** Its verified score. */
  audits: { audit: true, uploaded: false },
  /** The judge and the prior. */
  calibration: { audit: false, uploaded: false },
  /** What the planner takes for a job's result, and what workers are compared by. */
  observation: { uploaded: false },
} satisfies Record<string, Condition>;

/** What a sample must be. A trait that is left out makes no difference. */
interface Condition {
  audit?: boolean;
  uploaded?: boolean;
}

export type Use = keyof typeof USES;

export function countsToward(use: Use, sample: Pick<Sample, "job" | "uploaded" | "excluded">): boolean {
  const { audit, uploaded }: Condition = USES[use];
  return !sample.excluded && audit !== (sample.job !== "audit") && uploaded !== !sample.uploaded;
}

/** The same in SQL, for a row of `samples`. */
export function countsTowardSql(use: Use): string {
  return `${wouldCountSql(use)} AND NOT excluded`;
}

/** Whether a row of `samples` counts while no exclusion covers it. */
export function wouldCountSql(use: Use): string {
  const { audit, uploaded }: Condition = USES[use];
  const tests = [
    ...(audit === undefined ? [] : [`job ${audit ? "=" : "<>"} 'audit'`]),
    ...(uploaded === undefined ? [] : [`uploaded = ${Number(uploaded)}`]),
  ];
  return tests.join(" AND ");
}
