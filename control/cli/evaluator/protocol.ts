import type { Order, RunOutcome } from "../../protocol/evaluator.ts";
import { unicodeEscape } from "../terminal/output.ts";

/** `error` is a whole sentence. */
export type Answer<Outcome = RunOutcome> = { outcome: Outcome } | { error: string };

export type OnAnswer = (jobId: string, answer: Answer) => void;

export interface EvaluatorOptions {
  command: string;
  /** A run that takes longer has hung. */
  timeoutMs: number;
  notice(text: string): void;
  onLog?(line: string): void;
}

/** One slot's way to have runs played. */
export interface Evaluator {
  /** The sentence, with what its process logged last. */
  explain(sentence: string): string;
  /**
   * Plays orders from the front, and reports each answer as it comes. It may return with some unanswered, and is
   * then called again. Once `windingDown` fires, it returns as soon as the run in hand has ended. If the game answers a
   * job again, even after this has returned, that is reported as an error of the job.
   */
  play(orders: Order[], onAnswer: OnAnswer, windingDown: AbortSignal): Promise<void>;
  /** Ends its processes. A run in hand is left unanswered. */
  close(): Promise<void>;
}

/** How long an evaluator with nothing left to do may take to exit by itself. */
export const EXIT_GRACE_MS = 2000;

/**
 * Accents are escaped, since a game may read in any encoding, as Python does on Windows. Characters beyond U+FFFF
 * are not, since Godot 3 cannot join their two escapes.
 */
export function orderLine(order: Order): string {
  return `${JSON.stringify(order).replace(/[\u0080-\uffff]/gu, unicodeEscape)}\n`;
}

/** The sequences of ECMA-48. Node's own pattern misses a window title with spaces, and colours with colons. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
export const TERMINAL_CODES = /(\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\].*?(\x07|\x1b\\)|\x1b[ -/]*[0-~]/g;

export function unusable(why: string): string {
  return `The evaluator's answer cannot be used: ${why}.`;
}

const QUOTED_CHARACTERS = 300;

/** The start of a line that the game printed. Whatever unseen character may have spoilt it is spelt out. */
export function excerpt(line: string): string {
  // Spreading copies it. A slice would keep the whole line in memory.
  return [...line.slice(0, QUOTED_CHARACTERS)].join("").replace(/(?!\t)[\p{Cc}\p{Cf}]/gu, unicodeEscape);
}
