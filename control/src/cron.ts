import { PURGING } from "./features/archive/deletion.ts";
import { PRUNING } from "./features/archive/pruning.ts";
import { TIDYING } from "./features/archive/tidying.ts";
import { consumeOutcomes } from "./features/calibration/calibrate.ts";
import { selectWaiting } from "./features/calibration/chunk-sql.ts";
import { recordSize } from "./features/doctor/storage.ts";
import { FINISHING_EXCLUSIONS } from "./features/exclusions/parts.ts";
import { TENDING } from "./features/jobs/wake.ts";
import { MOVING_TO_BUCKET, SEALING } from "./features/ledger/sealing.ts";
import { announce } from "./features/live/announce.ts";
import { EXPIRING_QUESTIONS } from "./features/questions/expiry.ts";
import { wakeStudies } from "./features/studies/waking.ts";
import { sweepLab } from "./features/sweep/sweep.ts";
import { compareWorkers } from "./features/workers/compare-workers.ts";
import { selectBehind } from "./features/workers/roster-sql.ts";
import type { Env } from "./http/env.ts";
import { type Chore, runChores } from "./store/chores.ts";
import type { Invocation } from "./store/invocation.ts";

/** As in wrangler.toml. Any other trigger is the nightly one, so a studio may move that to its own night. */
const WAKE_CRON = "*/15 * * * *";

const wake = (env: Env): Chore[] => [
  TENDING,
  { what: "waking the studies", work: ({ db }: Invocation) => wakeStudies(env, db) },
  FINISHING_EXCLUSIONS,
  PRUNING,
  { what: "sweeping the lab", work: sweepLab },
  PURGING,
  TIDYING,
  EXPIRING_QUESTIONS,
  SEALING,
  MOVING_TO_BUCKET,
  { what: "recording the database's size", work: recordSize },
];

const NIGHTLY: Chore[] = [
  {
    what: "calibration",
    archives: selectWaiting,
    work: (invocation, { id }) => consumeOutcomes(invocation, id),
  },
  { what: "comparing workers", archives: selectBehind, work: ({ db }, { id }) => compareWorkers(db, id) },
];

/** A trigger may fire twice or not at all, so each chore only catches up with whatever is outstanding. */
export async function runCron(env: Env, invocation: Invocation, cron: string): Promise<void> {
  await runChores(invocation, cron, cron === WAKE_CRON ? wake(env) : NIGHTLY).finally(() =>
    announce(env, { lists: false }),
  );
}
