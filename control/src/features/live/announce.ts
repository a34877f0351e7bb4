/**
 * How a change reaches the feed, at next to no cost to the request that made it.
 *
 * An isolate tells the feed after its answer has gone, and then keeps quiet for a while. The feed goes on looking for at
 * least that long, so it sees the changes that were not announced. While nobody is connected the quiet is longer, and
 * the feed looks for that long after a connection opens.
 */
import type { Env } from "../../http/env.ts";
import { logFailure } from "../../store/log.ts";

export const QUIET_MS = { watched: 500, unwatched: 5000 };

type Background = Pick<ExecutionContext, "waitUntil">;

let quietUntil = 0;

export function feedOf(env: Env) {
  return env.LIVE.getByName("feed");
}

/** `lists` says that the change may be to the lists of archives, snapshots, studies or keys. It never rejects. */
export async function announce(env: Env, { lists }: { lists: boolean }): Promise<void> {
  const now = Date.now();
  if (now < quietUntil && !lists) return;
  quietUntil = now + QUIET_MS.watched;
  try {
    if (!(await feedOf(env).changed(lists))) quietUntil = now + QUIET_MS.unwatched;
  } catch (error) {
    // Pages ask the feed to check now and then, which makes up for it.
    quietUntil = now + QUIET_MS.unwatched;
    logFailure("announcing a change", error);
  }
}

/** For work that goes on after the answer, such as calibration. */
export function announcingAfter(env: Env, context: Background): Background {
  return { waitUntil: (work) => context.waitUntil(work.then(() => announce(env, { lists: false }))) };
}
