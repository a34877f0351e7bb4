import type { Api } from "../../client/api.ts";
import { SOAK_FINDER } from "../../model/spec.ts";
import { ApiError } from "../../protocol/errors.ts";
import { ClaimAnswer, type Job } from "../../protocol/jobs.ts";
import { BatchAnswer } from "../../protocol/results.ts";

export interface PlayedRun {
  /** The cell played. */
  cell: string;
  survival_s?: number;
  value?: number | boolean;
  measures?: Record<string, number>;
  gold?: number;
  capped?: boolean;
}

/** Claims `count` jobs, plays them and posts their results. It gives the number played. */
export async function playJobs(
  api: Api,
  worker: string,
  count: number,
  play: (job: Job) => PlayedRun,
): Promise<number> {
  const { epoch, jobs } = await api.post("/personas/jobs/claim", { worker, count }, ClaimAnswer);
  const results = jobs.map((job) => {
    const { job_id, genome, seed, parent_id, generation } = job;
    return { epoch, job_id, genome, seed, parent_id, generation, worker, finder: SOAK_FINDER, ...play(job) };
  });
  for (const answer of (await api.post("/personas/results", { results }, BatchAnswer)).results) {
    if (!answer.ok) throw new ApiError(answer.code, answer.error);
  }
  return jobs.length;
}
