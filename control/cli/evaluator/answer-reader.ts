/**
 * Finds the answers among what a game prints.
 *
 * An answer is a JSON object with the id of a job. Alone on its line it always counts, unless it only echoes the order.
 * Among other text it counts if it has a result. Anything else is logging, but for what has a job's id and a result and
 * is not JSON on one line. That is either a botched answer or a log of the answer to come, so it fails the job unless
 * a proper answer follows at once.
 */

import { isDeepStrictEqual } from "node:util";
import { quoting, withLog } from "../../model/findings/crash-cause.ts";
import { ApiError, orFailure } from "../../protocol/errors.ts";
import { type Order, RunOutcome } from "../../protocol/evaluator.ts";
import { validate } from "../../protocol/validate.ts";
import { type Answer, excerpt, TERMINAL_CODES, unusable } from "./protocol.ts";

type Fields = Record<string, unknown>;
/** `restart` is set when the game asks to be started afresh, and `reason` is its `restart_reason`. */
type Tell = (answer: Answer, restart?: boolean, reason?: unknown) => void;

const RESULT_KEYS = ["value", "survival_s", "error"];
/** A key in any language's way of printing a map. */
const RESULT_KEY = new RegExp(`\\b(${RESULT_KEYS.join("|")})\\W{0,3}[:=]`);
const JOB_ID = /\bjob_id\W+([\w-]+)/;
const NOT_FINITE = /"([^"]+)"\s*:[-\s\d.,e+[]*(?:nan|inf)/i;

const PROPER_ANSWER_MS = 300;
const REMEMBERED_JOBS = 200;
const BLOCK_LINES = 200;
const SHOWN_LINES = 12;

export class AnswerReader {
  readonly #jobs = new Map<string, { order: Order; tell: Tell; first?: { answer: Answer; line: string } }>();
  /** By job, the lines of what seems to be a botched answer. */
  readonly #botched = new Map<string, string[]>();
  /** The last line that started at the margin, and the indented lines since. */
  #block: string[] = [];
  #timer?: NodeJS.Timeout;

  /** `tell` hears the job's answer. If that was a result and a different answer follows, it then hears an error. */
  expect(order: Order, tell: Tell): void {
    this.#jobs.delete(order.job_id);
    this.#botched.delete(order.job_id);
    this.#jobs.set(order.job_id, { order, tell });
    const [oldest] = this.#jobs.keys();
    if (oldest && this.#jobs.size > REMEMBERED_JOBS) this.#jobs.delete(oldest);
  }

  /** Gives whether the line held an answer. One that `mayGrow` is not yet judged to be botched. */
  read(given: string, mayGrow = false): boolean {
    const line = given.replace(TERMINAL_CODES, "");
    const objects = objectsIn(line).filter(({ fields }) => "job_id" in fields);
    if (objects.length > 0) this.#block = [];
    else if (!mayGrow) this.#suspect(line);
    return objects.filter(({ fields, isAlone }) => this.#take(fields, isAlone, line)).length > 0;
  }

  /** No proper answer can follow any more. */
  end(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const [jobId, lines] of this.#botched) {
      const job = this.#jobs.get(jobId);
      if (!job || job.first) continue;
      const [, field] = NOT_FINITE.exec(lines.join("")) ?? [];
      const why = field ? `${field} must be a finite number` : "it is not valid JSON on one line";
      const answer = { error: quoting(unusable(why), "answer", lines.slice(0, SHOWN_LINES).map(excerpt)) };
      job.first = { answer, line: "" };
      job.tell(answer);
    }
    this.#botched.clear();
  }

  #take(fields: Fields, isAlone: boolean, line: string): boolean {
    const job = typeof fields.job_id === "string" ? this.#jobs.get(fields.job_id) : undefined;
    const hasResult = RESULT_KEYS.some((key) => (key === "error" ? fields.error : key in fields));
    if (!job) return false;
    const isEcho = "genome" in fields && Object.keys(fields).every((key) => key in job.order);
    if (!hasResult && (!isAlone || isEcho || job.first)) return false;
    const [answer, { first }] = [answerIn(fields, line), job];
    if (first && ("error" in first.answer || isDeepStrictEqual(first.answer, answer))) return true;
    const twice = first && {
      error: quoting("The evaluator answered twice for one job.", "answers", [first.line, excerpt(line)]),
    };
    job.first = { answer: twice ?? answer, line: excerpt(line) };
    job.tell(job.first.answer, fields.restart === true, fields.restart_reason);
    return true;
  }

  #suspect(line: string): void {
    if (/^[^\s}]/.test(line) || this.#block.length >= BLOCK_LINES) this.#block = [];
    if (this.#block.length === 0 && !line.includes("{")) return;
    this.#block.push(line);
    if (!/job_id|value|survival_s|error/.test(line)) return;
    const outermost = outermostIn(this.#block.join("\n"));
    const [, jobId = ""] = JOB_ID.exec(outermost) ?? [];
    const job = this.#jobs.get(jobId);
    if (!job || job.first || !RESULT_KEY.test(outermost)) return;
    this.#botched.set(jobId, this.#block);
    this.#timer ??= setTimeout(() => this.end(), PROPER_ANSWER_MS);
  }
}

function answerIn(fields: Fields, line: string): Answer {
  const { error } = fields;
  if (error) {
    const [said = "", ...trace] = (typeof error === "string" ? error : JSON.stringify(error))
      .trim()
      .split(/\r?\n/);
    const sentence = `The evaluator gave an error: ${said.slice(0, 1000)}`;
    return { error: trace.length > 0 ? withLog(sentence, trace.map(excerpt), SHOWN_LINES) : sentence };
  }
  const outcome = orFailure(() => validate(RunOutcome.loose(), fields));
  return outcome instanceof ApiError
    ? { error: quoting(unusable(outcome.message), "answer", [excerpt(line)]) }
    : { outcome };
}

/** The JSON objects on a line that names a job, but for those inside others. */
function objectsIn(line: string): { fields: Fields; isAlone: boolean }[] {
  if (!line.includes("job_id")) return [];
  const texts: string[] = [];
  let [depth, start] = [0, 0];
  const stringsAndBraces = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g;
  for (;;) {
    // A quote mark outside an object opens no string.
    if (depth === 0) stringsAndBraces.lastIndex = line.indexOf("{", stringsAndBraces.lastIndex);
    const match = stringsAndBraces.lastIndex >= 0 && stringsAndBraces.exec(line);
    if (!match) break;
    const { 0: token, index } = match;
    if (token === "{" && depth++ === 0) start = index;
    if (token === "}" && --depth === 0) texts.push(line.slice(start, index + 1));
  }
  return texts.flatMap((text) => {
    try {
      // Such things as a progress dot leave it alone on its line. Words make it part of a message.
      return { fields: JSON.parse(text), isAlone: !/\p{L}/u.test(line.replace(text, "")) };
    } catch {
      return [];
    }
  });
}

/** What lies inside one pair of braces and no deeper, so that a gene called `value` is not taken for a result. */
function outermostIn(text: string): string {
  let depth = 0;
  return text
    .split(/(?=[{}])/)
    .filter((piece) => {
      depth = Math.max(0, depth + Number(piece.startsWith("{")) - Number(piece.startsWith("}")));
      return depth === 1;
    })
    .join("");
}
