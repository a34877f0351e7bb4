/** A question's spec, setup and report may each be too large for a row, so they are stored in parts. */
import { ApiError } from "../../../protocol/errors.ts";
import { type Scope, scopeOf } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { LAST_SEQ } from "../../store/ledger.ts";
import { query, type Statement } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";
import { IS_CURRENT } from "../../store/stamp.ts";

/** Small enough for a backup to send many at once. */
const PART = /[\s\S]{1,32768}/gu;

/** Replaces a text of a question, if that is running. */
export function writeText(scope: Scope & { question: number }, name: string, value: object): Statement[] {
  const parts = JSON.stringify(value).match(PART) ?? [];
  return [
    deleteText({ ...scope, name }),
    ...parts.map((text, place) => insertPart({ ...scope, name, place, text })),
  ];
}

export async function keepTexts(
  invocation: Invocation,
  archive: string,
  question: number,
  texts: { spec?: object; setup?: object },
): Promise<void> {
  await readTogether(invocation, archive, (context) => ({
    writes: Object.entries(texts).flatMap(([name, value]) =>
      value ? writeText({ ...scopeOf(context), question }, name, value) : [],
    ),
  }));
}

export async function readText<Value>(
  invocation: Invocation,
  archive: string,
  question: number,
  name: "spec" | "setup",
): Promise<Value> {
  const { rows, parts } = await readTogether(invocation, archive, (context) => ({
    parts: selectText({ ...scopeOf(context), question, name }),
  }));
  const value = joined<Value>(rows(parts));
  if (value) return value;
  throw new ApiError("not_found", `${archive} has no question ${question} whose runs are kept.`);
}

export function joined<Value>(parts: { text: string }[]): Value | undefined {
  return parts.length > 0 ? JSON.parse(parts.map(({ text }) => text).join("")) : undefined;
}

const ITS_PARTS = "question_texts WHERE archive_id = @archive AND question_id = @question AND name = @name";

export const IS_RUNNING = `${IS_CURRENT} AND EXISTS (
  SELECT 1 FROM questions WHERE archive_id = @archive AND id = @question AND status = 'running')`;

export const selectText = query("archive question name")<{ text: string }>(
  `SELECT text FROM ${ITS_PARTS} ORDER BY place`,
);

const deleteText = query("archive stamp question name")(`DELETE FROM ${ITS_PARTS} AND ${IS_RUNNING}`);

/** A report is written just before the event that ends its question. Backups find it by that event's seq. */
const insertPart = query("archive stamp question name place text")(`
  INSERT INTO question_texts (archive_id, question_id, name, place, seq, text)
  SELECT @archive, @question, @name, @place, iif(@name = 'report', ${LAST_SEQ} + 1, NULL), @text WHERE ${IS_RUNNING}`);
