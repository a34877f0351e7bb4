/** How a night begins. */

import type { Api } from "../../client/api.ts";
import { limitIn } from "../../client/tick-limit.ts";
import { commandLine } from "../../model/command-line.ts";
import { AcceptAnswer } from "../../protocol/epochs.ts";
import { answer } from "../../protocol/fields.ts";
import { startingFile } from "../../snapshot/starting-file.ts";
import type { LearnerFlags } from "../learner/from-flags.ts";
import { warn } from "../terminal/output.ts";
import { askForLimit, type Live, readIfReachable, readLive } from "./live.ts";
import { isDelivered, planFromDisk } from "./plan.ts";
import { contestOf, SOURCE_FILE, type Source, sourceOf } from "./source.ts";
import type { StateFolder } from "./state-folder.ts";

/** Goes on with the state of earlier nights, or else starts from the live archive in its place. */
export async function beginNight(
  folder: StateFolder,
  api: Api,
  { fresh, maxTicks, dryRun }: LearnerFlags & { fresh?: boolean },
) {
  const earlier = fresh ? undefined : folder.read(SOURCE_FILE);
  const { live, source } = earlier
    ? {
        source: earlier,
        live: await readIfReachable(api, "Going on with the local archive; the live epoch is unchecked."),
      }
    : await readLive(api).then((live) => ({ live, source: sourceOf(api, live) }));
  const { mismatch } = contestOf(folder, source, api, live);
  if (mismatch) throw mismatch;

  const known = live?.terms.max_ticks ?? source.max_ticks ?? undefined;
  const limit = limitIn({ epoch: source.epoch, max_ticks: known }, maxTicks);
  // Otherwise only the upload would find out that the live epoch has no limit.
  if (live && limit !== known && source.max_ticks === undefined && !dryRun) await askForLimit(api, limit);

  // A state that cannot be read may have anything in it.
  const aside =
    live && !earlier
      ? folder.clear(await hasUnsentWinners(folder, api, live).catch(() => true), Date.now())
      : undefined;
  if (aside) {
    const upload = commandLine(folder.place, "upload", { state: aside });
    warn(
      `The old state may hold winners that were never uploaded. It is kept, and \`${upload}\` shows them.`,
    );
  }
  return {
    report: { started: !earlier, live_reachable: live !== undefined, set_aside: aside ?? null },
    /** Makes the local Worker ready to learn against. */
    async prepare(local: Api): Promise<Source> {
      if (live && !earlier)
        await local.post(
          `/snapshots/import?name=${local.archive}`,
          startingFile(live, Date.now()),
          answer({}),
        );
      else {
        // The live epoch may have come to accept more builds.
        const { builds, patch_ids } = live?.terms ?? {};
        await local.post("/personas/epoch/accept", { builds, patch_ids }, AcceptAnswer);
      }
      if (live?.terms.restart) await local.post("/personas/restart", { restart: true }, answer({}));
      // A dry run leaves a limit that is not yet set to the first real night.
      const isSet = !dryRun || known !== undefined;
      const state = isSet ? { ...source, max_ticks: (await askForLimit(local, limit)) ?? null } : source;
      folder.write(SOURCE_FILE, state);
      return state;
    },
  };
}

async function hasUnsentWinners(folder: StateFolder, api: Api, live: Live): Promise<boolean> {
  const source = folder.read(SOURCE_FILE);
  return !source || !isDelivered(await planFromDisk(folder, contestOf(folder, source, api, live).rivals));
}
