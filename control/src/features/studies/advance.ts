import { ApiError } from "../../../protocol/errors.ts";
import type { Database } from "../../store/database.ts";
import { logFailure } from "../../store/log.ts";
import { advanceExperiment } from "./experiment-steps.ts";
import { advanceReplay } from "./replay.ts";
import { openSandbox } from "./sandbox.ts";
import { beginAttempt, finishStudy, saveProgress } from "./store.ts";

/** Tries at one step. They are counted beforehand, so a step that kills its Worker cannot go on for ever. */
const MAX_ATTEMPTS = 10;
const RETRY_MS = 3000;

/** Does a study's next step. It gives the time to wait before another, or nothing once the study has ended. */
export async function advanceStudy(db: Database, id: number): Promise<number | undefined> {
  const [study] = await db.all(beginAttempt({ id }));
  if (!study) return undefined;
  try {
    if (study.attempts > MAX_ATTEMPTS) {
      throw new ApiError(
        "conflict",
        `One step was interrupted ${MAX_ATTEMPTS} times. The Worker's log may say why.`,
      );
    }
    const advance = study.kind === "replay" ? advanceReplay : advanceExperiment;
    const { progress, statements = [], results } = await advance(study, await openSandbox(db, study));
    await db.batch([
      ...statements,
      saveProgress({ id, progress: JSON.stringify(progress) }),
      ...(results ? [finishStudy({ id, now: Date.now(), results: JSON.stringify(results) })] : []),
    ]);
  } catch (error) {
    const isKnown = error instanceof ApiError;
    if (isKnown && error.code === "unavailable" && study.attempts < MAX_ATTEMPTS)
      return RETRY_MS * study.attempts;
    if (!isKnown) logFailure(study.kind, error, { id });
    const cause = isKnown ? error.message : "Something went wrong on the server. Its log says what.";
    await db.batch([finishStudy({ id, now: Date.now(), error: cause })]);
  }
  return 0;
}
