/** The tab as a device: it claims a job, plays it, posts it, and goes on after a pause. */

import { type Signal, signal } from "@preact/signals";
import { createClient } from "../../client/browser.ts";
import { archiveName, view } from "../state/address.ts";
import { notify, withdraw } from "../state/notices.tsx";
import { api, explain, key } from "../state/session.ts";
import { markQueued } from "../state/stranded.ts";
import { Playing } from "./playing.ts";
import { checkRunsAreArenas } from "./recorded.ts";
import type { Programme } from "./show.ts";
import { verdictText } from "./verdict-text.ts";

const PAUSE_MS = 3000;
const STOPPED = "Learning has stopped, since you left Watch.";

/** As they were typed. */
type Options = Partial<Record<"build" | "patchId", string>>;

export function learning({ build, patchId }: Options): Programme {
  return async ({ stop, speed, present, warn }) => {
    let current: { runId: string; verdict: Signal<string | undefined> } | undefined;
    const { url, archive } = api();
    await checkRunsAreArenas(api());
    if (stop.aborted) return;
    withdraw(STOPPED);
    const client = createClient({
      ...{ url, archive, build, patchId, key: key.peek() ?? "" },
      onError: (error) => warn(explain(error)),
      // The queue may deliver the verdicts of older runs at any time.
      onVerdict(verdict) {
        if (verdict.runId === current?.runId) current.verdict.value = verdictText(verdict);
        else if (verdict.status === "dropped") warn(`An earlier result was dropped. ${verdict.reason}`);
      },
    });
    // Closing hands the job back. What still waits is sent later.
    const close = (): void => {
      if (client.queued > 0) markQueued(archive);
      client.close();
    };
    stop.addEventListener("abort", () => {
      close();
      if (view.value !== "watch" || archiveName.value !== archive) notify(STOPPED, { stays: true });
    });
    addEventListener("pagehide", close, { signal: stop });

    while (!stop.aborted) {
      warn(undefined);
      const run = await client.startRun();
      if (stop.aborted) return void run.cancel("The page stopped learning.");
      const { genome, role, skill, seed, cell, parentId, generation, maxTicks } = run;
      const verdict = signal<string>();
      current = { runId: run.id, verdict };
      const onTakeOver = (): void => void run.cancel("You took over.");
      const playing = new Playing(
        { genome, role, skill, seed, max_ticks: maxTicks },
        { speed, stop, onTakeOver },
      );
      const label = run.learning ? run.label : "Not a learning run";
      present({ playing, genome, parentId, generation, cell, verdict, label });

      // The cards decide the role played, among those that the archive has. A cancelled run stays cancelled.
      const { role: _, ...outcome } = await playing.ended;
      verdict.value = verdictText(await run.finish(outcome));
      if (stop.aborted && client.queued > 0) markQueued(archive);
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  };
}
