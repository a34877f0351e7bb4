import { accessSync, constants, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { messageOf } from "../../protocol/errors.ts";
import { badInput } from "../terminal/exit.ts";

/** Makes the file's folder, and fails now if the file could not be written later. */
export function prepareFile(path: string): void {
  if (path === "") throw badInput("The name of the file to write is empty.");
  try {
    mkdirSync(dirname(path), { recursive: true });
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error("it is a folder");
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (cause) {
    throw badInput(`Cannot write ${path}: ${messageOf(cause)}`, cause);
  }
}

/** An older file stays whole if this fails. */
export function writeFile(path: string, text: string): void {
  prepareFile(path);
  // A pipe or a device must be written to, and not replaced.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(path, text);
  else writeFileAtomic.sync(path, text);
}
