/** The one call by which an asker hands over trials, reads their outcomes, and shows that it is still there. */
import { lasting } from "../../../model/exclusion.ts";
import { ApiError, invalid } from "../../../protocol/errors.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import {
  ASKER_MS,
  questionOf,
  type TrialOutcome,
  type TrialsAnswer,
  type TrialsRequest,
} from "../../../protocol/questions.ts";
import { scopeOf } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";
import { learnersFor, selectLearners } from "./learners.ts";
import { found, ITS_TRIALS, selectState } from "./store.ts";
import { IS_RUNNING } from "./texts.ts";

/** Progress is stored at most this often. */
const NOTED_EVERY_MS = 1000;

export async function exchange(
  invocation: Invocation,
  name: string,
  question: number,
  { trials, leaving, ...request }: TrialsRequest,
): Promise<TrialsAnswer> {
  const { now } = invocation;
  const stray = trials.findIndex(({ job_id }) => questionOf(job_id) !== question);
  if (stray >= 0) throw invalid(`trials.${stray}.job_id`, `must be one of question ${question}`);
  const list = JSON.stringify(trials.map((trial) => [trial.job_id, trial.seed, JSON.stringify(trial)]));
  const { rows, context, full, own, outcomes, learners } = await readTogether(invocation, name, (context) => {
    const params = { ...scopeOf(context), ...request, now, question, list };
    const isAdding = trials.length > 0;
    return {
      full: isAdding ? [selectFull(params)] : [],
      adding: isAdding ? [insertTrials(params)] : [],
      progress: noteProgress({ ...params, until: leaving ? now : now + ASKER_MS }),
      own: selectState(params),
      outcomes: selectOutcomes(params),
      learners: selectLearners(params),
    };
  });
  const { status, builds, errors } = found(rows(own), name, question);
  if (full.flatMap(rows).length > 0)
    throw new ApiError(
      "conflict",
      `Question ${question} waits for ${LIMITS.openTrials} runs, which is the most.`,
    );
  return {
    ok: true,
    status,
    outcomes: rows(outcomes).map((row) => ({ ...row, answer: JSON.parse(row.answer) })),
    learners: learnersFor(JSON.parse(builds), rows(learners), context.exclusions),
    errors: JSON.parse(errors),
    exclusions: lasting(context.exclusions),
  };
}

const FULL = `SELECT 1 FROM trials WHERE ${ITS_TRIALS} LIMIT 1 OFFSET ${LIMITS.openTrials - 1}`;
const selectFull = query("archive question")<unknown>(FULL);

const UNREAD = "outcomes WHERE archive_id = @archive AND question_id = @question AND place > @after";

/** The asker knows of the outcomes that it has read. A trial that has ended since must not be played again either. */
const insertTrials = query("archive stamp question after list")(`
  INSERT OR IGNORE INTO trials (archive_id, job_id, question_id, seed, trial)
  SELECT @archive, value ->> 0, @question, value ->> 1, value ->> 2 FROM json_each(@list)
  WHERE ${IS_RUNNING} AND NOT EXISTS (${FULL}) AND value ->> 0 NOT IN (SELECT job_id FROM ${UNREAD})`);

const noteProgress = query("archive stamp question share left_ms? until")(`
  UPDATE questions SET share = @share, left_ms = @left_ms, attended_until_ms = @until
  WHERE archive_id = @archive AND id = @question AND ${IS_RUNNING} AND abs(attended_until_ms - @until) >= ${NOTED_EVERY_MS}`);

const selectOutcomes = query("archive question after")<Omit<TrialOutcome, "answer"> & { answer: string }>(
  `SELECT job_id, worker, finder, key_id, answer FROM ${UNREAD} ORDER BY place LIMIT ${LIMITS.trialsPerRequest}`,
);
