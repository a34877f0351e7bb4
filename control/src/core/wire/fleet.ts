import { z } from "zod";
import { answer } from "./fields.ts";
import { Job } from "./jobs.ts";

/** A worker is listed while it holds a lease, or flew one of so many latest runs. */
export const RECENT_RUNS = 500;
export const LEASES_SHOWN = 10;

export const ActiveWorker = z.object({
  worker: z.string(),
  leased: z.int(),
  leases: z
    .array(Job.pick({ job_id: true, cell: true, label: true, lease_until_ms: true }))
    .describe(`The ${LEASES_SHOWN} that run out first`),
  recent_runs: z.int().describe(`Of the archive's latest ${RECENT_RUNS}`),
  last_run_ms: z.int().nullable(),
});
export type ActiveWorker = z.infer<typeof ActiveWorker>;

export const FleetAnswer = answer({
  now_ms: z.int(),
  jobs_ready: z.int().describe("Planned, and held by nobody"),
  jobs_leased: z.int(),
  unconsumed: z.int().describe("Outcomes that wait for calibration"),
  workers: z.array(ActiveWorker),
});
export type FleetAnswer = z.infer<typeof FleetAnswer>;
