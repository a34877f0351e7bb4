import { type Command, Option } from "commander";
import { badInput } from "../terminal/exit.ts";
import { type OutputFlags, print, writeOut } from "../terminal/output.ts";
import { writeFile } from "./write-file.ts";

export interface ExportFlags extends OutputFlags {
  format?: "csv" | "json";
  out?: string;
}

export function withExportFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--format <format>", "(default: csv if --out ends so, else json)").choices(["csv", "json"]),
    )
    .option("--out <file>", "where to write (default: standard output)");
}

export function wantsCsv({ format, out, json }: ExportFlags): boolean {
  const isCsv = format ? format === "csv" : /\.csv$/i.test(out ?? "");
  if (isCsv && json && !out) throw badInput("--json and CSV cannot share standard output. Give --out.");
  return isCsv;
}

/** `what` completes "Wrote", and `facts` go into the answer for programs. */
export function writeExport(flags: ExportFlags, text: string, what: string, facts: object = {}): void {
  const { out } = flags;
  if (out === undefined) return void writeOut(text);
  writeFile(out, text);
  print(flags, { ok: true, file: out, ...facts }, `Wrote ${what} to ${out}.`);
}
