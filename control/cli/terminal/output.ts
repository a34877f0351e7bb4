import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { stripVTControlCharacters } from "node:util";
import Table from "cli-table3";
import { messageOf } from "../../protocol/errors.ts";
import { ReportedFailure } from "./exit.ts";

export interface OutputFlags {
  json?: boolean;
}

/** Names, notes and a game's logs come from anywhere, and must not steer the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, " ");
}

/** Spells out control characters as JSON does, which loses nothing. */
function spelledOut(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, unicodeEscape);
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One or more lines of JSON. JSON.stringify alone would pass on the C1 controls, which terminals obey too. */
export function jsonText(value: unknown, indent = 2): string {
  return `${spelledOut(JSON.stringify(value, null, indent))}\n`;
}

/**
 * The one way to standard output. A pipe or a terminal may go away, which is its reader's choice. A file must take all
 * of the text, and Node's own stream for one would not notice a write that a full disk cut short.
 */
export function writeOut(text: string): void {
  const stream: NodeJS.WritableStream = process.stdout;
  if (stream instanceof Socket) return void stream.write(process.stdout.isTTY ? spelledOut(text) : text);
  try {
    writeFileSync(process.stdout.fd, text);
  } catch (cause) {
    throw new OutputFailed(`Cannot write to standard output: ${messageOf(cause)}`, { cause });
  }
}

export class OutputFailed extends Error {}

/** A command's answer: `data` for programs, or `text` for people. */
export function print({ json }: OutputFlags, data: unknown, text: string): void {
  writeOut(json ? jsonText(data) : `${plain(text)}\n`);
}

/** Standard error, so that it never mixes with an answer. */
export function warn(text: string): void {
  console.error(plain(text));
}

export function table(head: string[], rows: (string | number)[][]): string {
  const drawn = new Table({ head: head.map(plain), style: { head: [], border: [], compact: true } });
  drawn.push(...rows.map((row) => row.map((cell) => plain(String(cell)))));
  return drawn.toString();
}

/** A table with a row for each item, and a column for each field that `rowOf` gives. With no items it is empty. */
export function tableOf<Item>(items: Item[], rowOf: (item: Item) => Row): string {
  const rows = items.map(rowOf);
  return rows[0] ? table(Object.keys(rows[0]), rows.map(Object.values)) : "";
}

export type Row = Record<string, string | number>;

/** Lines of text, without those that do not apply. */
export function lines(...parts: (string | string[] | false | null | undefined)[]): string {
  return parts.flat().filter(Boolean).join("\n");
}

export function timeOf(ms: number): string {
  return `${new Date(ms).toISOString().slice(0, 19).replace("T", " ")}Z`;
}

/** What a piece of work did, for programs and for people, and why it ended badly if it did. */
export interface Outcome {
  report: object;
  text: string;
  error?: Error;
}

/** Prints what was done, and then fails if it ended badly. */
export function printOutcome(flags: OutputFlags, report: object, text: string, error?: Error): void {
  if (!error || !flags.json) print(flags, { ok: true, ...report }, text);
  if (error) throw new ReportedFailure(error, report);
}
