import { closeSync, openSync } from "node:fs";
import { isatty } from "node:tty";

/**
 * `nohup` works by having SIGHUP ignored, and Node undoes that as it starts. What still shows of it is a process that
 * belongs to a terminal, with none of its streams on it.
 */
export function isUnderNohup(): boolean {
  if ([0, 1, 2].some(isatty)) return false;
  try {
    closeSync(openSync("/dev/tty", "r"));
    return true;
  } catch {
    return false;
  }
}
