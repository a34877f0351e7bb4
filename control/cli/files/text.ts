import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { messageOf } from "../../protocol/errors.ts";
import { badInput } from "../terminal/exit.ts";

/** Decodes as a browser does: UTF-8, or what a byte-order mark says. */
export function textOf(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export function readText(path: string, mostBytes: number): string {
  try {
    if (statSync(path).size <= mostBytes) return textOf(readFileSync(path));
  } catch (cause) {
    throw badInput(`Cannot read ${path}: ${messageOf(cause)}`, cause);
  }
  throw badInput(`${path} is larger than ${mostBytes / 2 ** 20} MiB.`);
}
