import * as z from "zod";
import { named, optional } from "./fields.ts";
import type { Genome, Meeting } from "./genome.ts";
import type { Knobs } from "./knobs.ts";
import { LIMITS } from "./limits.ts";
import { reportFields } from "./results.ts";

/** What a game needs to play one run. An evaluator reads one on each line. */
export interface Order extends Partial<Meeting> {
  job_id: string;
  genome: Genome;
  /** The target. */
  role: string;
  skill: string;
  seed: number;
  max_ticks?: number;
  /** Only a question's jobs have any. */
  knobs?: Knobs;
}

const RoleCounts = named(z.number().min(0));

/** What a game says of a finished run. */
export const RunOutcome = z.object({
  ...reportFields,
  gold: optional(z.number().min(0).max(LIMITS.gold)),
  /** The role played. Without it `taken` and `offered` decide, and without those the target stands. */
  role: optional(z.string()),
  taken: optional(RoleCounts),
  offered: optional(RoleCounts),
  capped: optional(z.boolean()),
});
export type RunOutcome = z.infer<typeof RunOutcome>;
