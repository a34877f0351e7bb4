import type { Api } from "./api.ts";

const FIRST_WAIT_MS = 500;

/**
 * The wait after `failures` in a row. It doubles up to `longestMs`, and is spread over its upper half, so that a
 * fleet does not return all at once. It is never shorter than the Worker's `Retry-After`.
 */
export function backoffMs(api: Api, failures: number, longestMs: number): number {
  const full = Math.min(longestMs, FIRST_WAIT_MS * 2 ** (failures - 1));
  // A timer may fire a moment early.
  return api.quietMs + 10 + (full / 2) * (1 + Math.random());
}

/** A timer that does not keep a Node program alive. It gives the function that cancels it. */
export function inBackground(afterMs: number, work: () => void): () => void {
  const timer = setTimeout(work, afterMs);
  if (typeof timer === "object") timer.unref();
  return () => clearTimeout(timer);
}
