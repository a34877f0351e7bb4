/** Cancels the questions that nobody resumes, and drops the runs of those that ended long ago. Reports stay. */
import { KEPT_DAYS } from "../../../protocol/questions.ts";
import type { Chore, Named } from "../../store/chores.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { ARCHIVE_TABLES, deleteChunkSql } from "../../store/tables.ts";
import { IS_AWAY } from "./learners.ts";
import { endQuestion } from "./store.ts";

export const EXPIRING_QUESTIONS: Chore = {
  what: "expiring questions",
  archives: (params) => selectArchives(params),
  work: expire,
};

async function expire(invocation: Invocation, { id: archive, name }: Named): Promise<void> {
  const { db, now } = invocation;
  const due = selectDue({ archive, now });
  for (const { question, status } of (await db.batch([forgetAway({ archive, now }), due]))(due)) {
    if (status === "running" && db.hasTripsLeft) await endQuestion(invocation, name, question);
    for (let isLeft = status !== "running"; isLeft && db.hasTripsLeft; ) {
      const marking = markDropped({ archive, question });
      const rows = await db.batch([...dropSteps.map((step) => step({ archive, question })), marking]);
      isLeft = rows.changes(marking) === 0;
    }
  }
}

const DUE = `questions INDEXED BY questions_with_runs
  WHERE has_runs AND coalesce(ended_ms, attended_until_ms) < @now - ${KEPT_DAYS * 24 * 3600_000}`;

const selectArchives = query("now")<Named>(`
  SELECT id, name FROM archives
  WHERE state = 'live' AND id IN (SELECT archive_id FROM ${DUE} UNION SELECT archive_id FROM learners WHERE ${IS_AWAY})`);

const selectDue = query("archive now")<{ question: number; status: string }>(
  `SELECT id AS question, status FROM ${DUE} AND archive_id = @archive`,
);

const forgetAway = query("archive now")(`DELETE FROM learners WHERE archive_id = @archive AND ${IS_AWAY}`);

/** The setup goes first, so that nothing resumes from half of the runs. */
const dropSteps = [
  "DELETE FROM question_texts WHERE archive_id = @archive AND question_id = @question AND name <> 'report'",
  deleteChunkSql("blocks", ARCHIVE_TABLES.blocks, "question_id = @question"),
  deleteChunkSql("outcomes", ARCHIVE_TABLES.outcomes, "question_id = @question"),
].map((sql) => query("archive question")(sql));

const markDropped = query("archive question")(`
  UPDATE questions SET has_runs = 0 WHERE archive_id = @archive AND id = @question
    AND NOT EXISTS (SELECT 1 FROM outcomes WHERE archive_id = @archive AND question_id = @question)
    AND NOT EXISTS (SELECT 1 FROM blocks WHERE archive_id = @archive AND question_id = @question)`);
