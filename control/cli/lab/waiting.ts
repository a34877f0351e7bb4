import { setTimeout as sleep } from "node:timers/promises";
import { isTransient } from "../../client/api.ts";
import type { Replay } from "../../protocol/studies.ts";
import { showProgress } from "../terminal/progress.ts";

type Study = Pick<Replay, "id" | "status" | "progress" | "error">;

const POLL_MS = 300;
/** A study outlives a restart of its Worker, so waiting for it does too. */
const PATIENCE_MS = 120_000;

export async function untilEnded<Known extends Study>(
  noun: string,
  started: Known,
  read: () => Promise<Known>,
): Promise<Known> {
  const view = showProgress();
  let [study, heardAt] = [started, Date.now()];
  try {
    while (study.status === "running") {
      view.update(
        `${noun} ${study.id} is running: ${Math.floor(100 * study.progress)}%. Ctrl-C leaves it running.`,
        study.progress,
      );
      await sleep(POLL_MS);
      try {
        [study, heardAt] = [await read(), Date.now()];
      } catch (error) {
        if (!isTransient(error) || Date.now() - heardAt > PATIENCE_MS) throw error;
      }
    }
    return study;
  } finally {
    view.stop();
  }
}

export function failureOf(noun: string, { id, status, error }: Study): Error | undefined {
  return status === "failed" ? new Error(`${noun} ${id} failed: ${error}`) : undefined;
}
