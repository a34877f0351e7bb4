/**
 * Looks after results that wait in the spool under another archive's name.
 *
 * A restore makes a new archive, which gets a folder of its own. Its ledger tells which archive it was restored from, so
 * the results that wait for that one can follow it. Any others stay where they are, and the user is told.
 */

import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "../../client/api.ts";
import { fileStore } from "../../client/file-store.ts";
import { ResultQueue } from "../../client/result-queue.ts";
import { counted } from "../../model/wording.ts";
import { EventsAnswer, type LedgerEvent } from "../../protocol/events.ts";
import { questionOf } from "../../protocol/questions.ts";
import { SpecAnswer } from "../../protocol/spec.ts";

/** A learner that is at work posts its results well within this, and they are not ours to take. */
const AT_WORK_MS = 1000;
/** An archive that is copied is made first, and gets its first event when the copy is whole. */
const COPYING_MS = 60_000;

/** Moves into the folder `own` the results that belong to the archive of `api`. */
export async function adoptResults(
  api: Api,
  epoch: number,
  own: string,
  notice: (text: string) => void,
): Promise<void> {
  const queueIn = (dir: string, archive: string): ResultQueue =>
    new ResultQueue(fileStore(dir), archive, { onError: ({ message }) => notice(message) });
  const others = foldersIn(dirname(own)).flatMap((name) => {
    const [, archive, created] = /^(.+)-(\d+)$/.exec(name) ?? [];
    const dir = join(dirname(own), name);
    return archive && dir !== own
      ? { archive, createdMs: Number(created), dir, queue: queueIn(dir, archive) }
      : [];
  });
  await Promise.all(others.map(({ queue }) => queue.opened));
  if (others.some(({ queue }) => queue.size > 0)) await sleep(AT_WORK_MS);

  for (const { archive, createdMs, dir, queue } of others) {
    const waiting = await queue.oldest(Infinity);
    if (waiting.length === 0) continue;
    const isOurs = await isRestoredFrom(api, epoch, archive, createdMs).catch(() => false);
    const target = queueIn(own, api.archive);
    for (const entry of isOurs ? waiting : [])
      if (entry.result?.epoch === epoch && !questionOf(entry.result.job_id)) await target.adopt(queue, entry);
    if (queue.size > 0)
      notice(
        `${dir} holds ${counted(queue.size, "result")} of another archive or epoch. They stay there for a learner on the archive ${archive} that they were played for.`,
      );
  }
}

function foldersIn(dir: string): string[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? entry.name : [],
    );
  } catch {
    // The poster tells of a spool that cannot be used.
    return [];
  }
}

/** Whether this archive has taken the other's place, and is still in the epoch that it was restored in. */
async function isRestoredFrom(api: Api, epoch: number, archive: string, createdMs: number): Promise<boolean> {
  const eventOf = async (query: string): Promise<LedgerEvent | undefined> =>
    (await api.get(`/personas/events?${query}`, EventsAnswer)).events[0];
  const restore = await eventOf("kind=restore&last=1");
  if (restore?.data.source !== archive || restore.data.epoch !== epoch) return false;
  const original = await api.get(`/personas/spec?archive=${archive}`, SpecAnswer).catch(() => undefined);
  if (original?.created_ms === createdMs) return false;
  // Another archive may have had the same name, so the time of its making must match too.
  if ((await eventOf("kind=archive&limit=1"))?.ts === createdMs) return true;
  const copies = await Promise.all(
    ["fork", "import", "restore"].map((kind) => eventOf(`kind=${kind}&last=1&before=${restore.seq}`)),
  );
  return copies.some(
    (copy) => copy?.data.name === archive && copy.ts >= createdMs && copy.ts < createdMs + COPYING_MS,
  );
}
