/** A question's life: its start, its end, and what is shown of it. */
import { isCovered, lasting } from "../../../model/exclusion.ts";
import { ApiError } from "../../../protocol/errors.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import {
  ASKER_MS,
  type Learner,
  type QuestionAnswer,
  type QuestionSummary,
  type ReportRequest,
  type StartRequest,
} from "../../../protocol/questions.ts";
import { type ArchiveContext, scopeOf, transact } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { appendSql, LAST_SEQ } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { learnersFor, RUNNING, selectLearners } from "./learners.ts";
import { joined, keepTexts, selectText, writeText } from "./texts.ts";

export async function startQuestion(
  invocation: Invocation,
  name: string,
  { spec, setup, ...request }: StartRequest,
): Promise<number> {
  const { now, actor } = invocation;
  const [context, row] = await transact(invocation, name, (context) => {
    const params = { ...scopeOf(context), ...request, now, actor, builds: JSON.stringify(request.builds) };
    const insertion = insertQuestion(params);
    return {
      repeatable: false,
      statements: [insertion, appendStart(params)],
      finish: (rows) => [context, rows(insertion)[0]] as const,
    };
  });
  if (!row) {
    const message = `${name} has ${LIMITS.openQuestions} running questions, which is the most. \`personactl questions cancel ID\` ends one.`;
    throw new ApiError("conflict", message);
  }
  await keepTexts(invocation, name, row.id, {
    spec: request.builds.length > 0 ? (spec ?? context.spec) : undefined,
    setup,
  });
  return row.id;
}

/** Without a report it is cancelled. One that has ended stays as it is. */
export async function endQuestion(
  invocation: Invocation,
  name: string,
  question: number,
  ending?: ReportRequest,
): Promise<{ ok: true }> {
  const { now, actor } = invocation;
  const { rows, before } = await readTogether(invocation, name, (context) => {
    const params = { ...scopeOf(context), now, actor, question };
    return {
      before: selectState(params),
      report: ending ? writeText(params, "report", { report: ending.report, sheet: ending.sheet }) : [],
      update: markEnded({
        ...params,
        status: ending ? "done" : "cancelled",
        runs: ending?.runs,
        headline: ending?.sheet.sentences[0]?.slice(0, LIMITS.noteLength),
        change: ending?.change && JSON.stringify(ending.change),
        players: ending && JSON.stringify(ending.players),
      }),
      event: appendEnd(params),
      trials: deleteTrials(params),
    };
  });
  const { status } = found(rows(before), name, question);
  if (status !== "running") throw new ApiError("conflict", `Question ${question} is ${status} already.`);
  return { ok: true };
}

export async function listQuestions(
  invocation: Invocation,
  name: string,
  before = Number.MAX_SAFE_INTEGER,
): Promise<QuestionSummary[]> {
  const { now } = invocation;
  const { rows, context, page, learners } = await readTogether(invocation, name, ({ archive }) => ({
    page: selectPage({ archive, before }),
    learners: selectLearners({ archive, now }),
  }));
  return rows(page).map((row) => summaryOf(context, now, row, rows(learners)));
}

export async function readQuestion(
  invocation: Invocation,
  name: string,
  question: number,
): Promise<QuestionAnswer["question"]> {
  const { now } = invocation;
  const { rows, context, own, learners, parts } = await readTogether(invocation, name, ({ archive }) => ({
    own: selectQuestion({ archive, question }),
    learners: selectLearners({ archive, now }),
    parts: selectText({ archive, question, name: "report" }),
  }));
  const summary = summaryOf(context, now, found(rows(own), name, question), rows(learners));
  return { ...summary, report: null, sheet: null, ...joined<object>(rows(parts)) };
}

export function found<Row>([row]: Row[], name: string, question: number): Row {
  if (row) return row;
  throw new ApiError("not_found", `${name} has no question ${question}.`);
}

function summaryOf(
  { exclusions }: ArchiveContext,
  now: number,
  { share, left_ms, attended_until_ms, players, ...row }: QuestionRow,
  present: Learner[],
): QuestionSummary {
  const builds: string[] = JSON.parse(row.builds);
  const played: ReportRequest["players"] = JSON.parse(players ?? "[]");
  const excluded = played.filter((player) => isCovered(lasting(exclusions), player));
  const attended = attended_until_ms > now;
  const learners = attended ? learnersFor(builds, present, exclusions) : [];
  return {
    ...row,
    builds,
    change: JSON.parse(row.change ?? "null"),
    excluded: [...new Set(excluded.map(({ worker }) => worker))],
    progress: row.status === "running" ? { attended, share, left_ms, learners } : null,
  };
}

type QuestionRow = Omit<QuestionSummary, "builds" | "change" | "excluded" | "progress"> & {
  builds: string;
  change: string | null;
  players: string | null;
  share: number;
  left_ms: number | null;
  attended_until_ms: number;
};

export const lastPlace = (question: string): string =>
  `(SELECT coalesce(max(place), 0) FROM outcomes WHERE archive_id = @archive AND question_id = ${question})`;

/** A question's open trials, by the start of their ids. */
export const ITS_TRIALS = `archive_id = @archive
  AND job_id > format('question-%d-', @question) AND job_id < format('question-%d.', @question)`;

const SUMMARIES = `
  SELECT id, kind, status, coalesce(runs, ${lastPlace("id")}) AS runs, note, builds, created_ms, created_by, ended_ms,
    headline, change, players, share, left_ms, attended_until_ms
  FROM questions WHERE archive_id = @archive`;

export const selectState = query("archive question")<
  Pick<QuestionRow, "status" | "builds"> & { errors: string }
>("SELECT status, builds, errors FROM questions WHERE archive_id = @archive AND id = @question");

const selectQuestion = query("archive question")<QuestionRow>(`${SUMMARIES} AND id = @question`);

const selectPage = query("archive before")<QuestionRow>(
  `${SUMMARIES} AND id < @before ORDER BY id DESC LIMIT ${LIMITS.questionsPerPage}`,
);

const insertQuestion = query("archive stamp now actor kind note? builds")<{ id: number }>(`
  INSERT INTO questions (archive_id, id, kind, status, note, builds, created_ms, created_by, attended_until_ms, has_runs)
  SELECT @archive, ${LAST_SEQ} + 1, @kind, 'running', @note, @builds, @now, @actor, @now + ${ASKER_MS}, 1
  WHERE ${IS_CURRENT} AND (SELECT count(*) FROM ${RUNNING}) < ${LIMITS.openQuestions} RETURNING id`);

const appendStart = query("archive now actor kind note? builds")(
  appendSql(
    "'question'",
    `json_object('id', ${LAST_SEQ} + 1, 'kind', @kind, 'note', @note, 'builds', json(@builds))`,
    "WHERE changes() > 0",
  ),
);

const markEnded = query("archive stamp now question status runs? headline? change? players?")(`
  UPDATE questions SET status = @status, seq = ${LAST_SEQ} + 1, ended_ms = @now,
    runs = coalesce(@runs, ${lastPlace("id")}), headline = @headline, change = @change, players = @players
  WHERE archive_id = @archive AND id = @question AND status = 'running' AND ${IS_CURRENT}`);

const appendEnd = query("archive now actor question")(
  appendSql(
    "'question_end'",
    "json_object('id', questions.id, 'kind', kind, 'status', status, 'runs', runs)",
    "FROM questions WHERE archive_id = @archive AND id = @question AND changes() > 0",
  ),
);

const deleteTrials = query("archive question")(`DELETE FROM trials WHERE ${ITS_TRIALS} AND changes() > 0`);
