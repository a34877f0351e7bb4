/** Who is there to play a question. */
import { type Cover, isCovered, lasting } from "../../../model/exclusion.ts";
import { keyIdOf } from "../../../protocol/actor.ts";
import { LEARNER_MS, type Learner } from "../../../protocol/questions.ts";
import type { ArchiveContext } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { IS_CURRENT } from "../../store/stamp.ts";

/** A learner asks every few seconds, and most of those calls should write nothing. */
const NOTED_EVERY_MS = LEARNER_MS / 3;

export const noteLearner = query("archive stamp now worker build finder?")(`
  INSERT INTO learners (archive_id, worker, build, finder, seen_ms) SELECT @archive, @worker, @build, @finder, @now WHERE ${IS_CURRENT}
  ON CONFLICT DO UPDATE SET finder = @finder, seen_ms = @now WHERE seen_ms < @now - ${NOTED_EVERY_MS}`);

export const forgetLearner = query("archive worker build?")(
  "DELETE FROM learners WHERE archive_id = @archive AND worker = @worker AND build = @build",
);

export const IS_AWAY = `seen_ms < @now - ${LEARNER_MS}`;

export const hasFailed = (worker: string): string => `instr(t.failed_by, json_quote(${worker}))`;

/** Whether another learner of its build has yet to try the trial `t`, which has been leased before. */
export const HAS_UNTRIED = `EXISTS (
  SELECT 1 FROM learners l
  WHERE l.archive_id = @archive AND l.build = t.build AND l.worker <> @worker AND NOT ${IS_AWAY} AND NOT ${hasFailed("l.worker")})`;

/** The archive's running questions. */
export const RUNNING =
  "questions INDEXED BY questions_with_runs WHERE has_runs AND status = 'running' AND archive_id = @archive";

export const selectLearners = query("archive now")<Learner>(`
  SELECT worker, build, finder FROM (SELECT 1 FROM ${RUNNING} LIMIT 1) CROSS JOIN learners
  WHERE archive_id = @archive AND NOT ${IS_AWAY}`);

/** Those of them that may play for a question with these builds. */
export function learnersFor(builds: string[], learners: Learner[], exclusions: Cover[]): Learner[] {
  return learners.filter(
    ({ worker, build }) => builds.includes(build) && !isCovered(lasting(exclusions), { worker }),
  );
}

/** Whether this worker, or the key that it calls with, counts in no question. */
export function isExcluded({ exclusions }: ArchiveContext, { actor }: Invocation, worker?: string): boolean {
  return isCovered(lasting(exclusions), { worker, key_id: keyIdOf(actor) });
}
