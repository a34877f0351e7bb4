import type { Assignment } from "../../client/assignment.ts";

/** Where a learner's jobs come from. */
export interface JobSource {
  /** Jobs come in groups of this many, and one slot plays a whole group. */
  readonly groupSize: number;
  /** About `count` jobs, and never more than `most`. It may give none for now. */
  fetch(count: number, most: number): Promise<Assignment[]>;
  /** False once a job that was fetched is no longer worth starting. */
  isWanted(job: Assignment): boolean;
  /** These will have no result. `error` says that they are at fault. */
  giveBack(jobs: Assignment[], error?: string): void;
  /** The Worker has answered for this job's result. */
  settled(job: Pick<Assignment, "epoch" | "job_id">): void;
  close(): Promise<void>;
}
