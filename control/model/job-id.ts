import { JobKind } from "../protocol/results.ts";
import type { Spec } from "../protocol/spec.ts";
import { cellsOf } from "./cell.ts";

/** The same form as the `job_id` column of `jobs`: kind, number and the target's place in the spec. */
const JOB_ID = /^([a-z]+)-[1-9]\d{3,14}-(\d{1,3})$/;

/** What an id of the server's own form says of its job. Any other says nothing. */
export function parseJobId(spec: Spec, jobId = ""): { job: JobKind; target_cell: string } | undefined {
  const [, kind, index] = JOB_ID.exec(jobId) ?? [];
  if (kind === undefined) return undefined;
  const job = JobKind.options.find((option) => option === kind);
  const target_cell = cellsOf(spec)[Number(index)];
  return job && target_cell ? { job, target_cell } : undefined;
}

/** The seq of the claim that planned a job, if its id is of the server's own form. */
export function plannedSeqOf(jobId: string): number | undefined {
  return JOB_ID.test(jobId) ? Math.floor(Number(jobId.split("-")[1]) / 1000) : undefined;
}
