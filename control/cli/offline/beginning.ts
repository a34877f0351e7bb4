import type { Api } from "../../client/api.ts";
import { AcceptAnswer } from "../../protocol/epochs.ts";
import { warn } from "../terminal/output.ts";
import { type Live, readIfReachable, readLive } from "./live.ts";
import { flushSpool, startFrom, withLocalArchive } from "./local-archive.ts";
import { isDelivered, planUpload } from "./plan.ts";
import { contestOf, SOURCE_FILE, type Source, sourceOf } from "./source.ts";
import type { StateFolder } from "./state-folder.ts";

/** How a night begins. */
interface Beginning {
  source: Source;
  report: { started: boolean; live_reachable: boolean; set_aside: string | null };
  /** Makes the local Worker ready to learn against. */
  prepare(local: Api): Promise<void>;
}

/** From the live archive, in place of any state that the folder has. */
export async function startAfresh(folder: StateFolder, api: Api): Promise<Beginning> {
  const live = await readLive(api);
  const source = sourceOf(api, live);
  // A state that cannot be read may have anything in it.
  const aside = folder.clear(await hasUnsentWinners(folder, api, live).catch(() => true), Date.now());
  if (aside) warn(`The old state may hold winners that were never uploaded. It is kept as --state ${aside}`);
  return {
    source,
    report: { started: true, live_reachable: true, set_aside: aside ?? null },
    async prepare(local) {
      await startFrom(live, local, Date.now());
      folder.write(SOURCE_FILE, source);
    },
  };
}

async function hasUnsentWinners(folder: StateFolder, api: Api, live: Live): Promise<boolean> {
  const source = folder.read(SOURCE_FILE);
  if (!source) return true;
  return withLocalArchive(folder, undefined, async (local, ending) => {
    await flushSpool(folder, local, ending);
    return !isDelivered(await planUpload(folder, local, contestOf(source, api, live).rivals));
  });
}

/** With the state of earlier nights. */
export async function goOn(source: Source, api: Api): Promise<Beginning> {
  const live = await readIfReachable(api, "Going on with the local archive; the live epoch is unchecked.");
  const { mismatch } = contestOf(source, api, live);
  if (mismatch) throw mismatch;
  return {
    source,
    report: { started: false, live_reachable: live !== undefined, set_aside: null },
    async prepare(local) {
      // The live epoch may have come to accept more builds.
      const { builds, patch_ids } = live?.terms ?? {};
      await local.post("/personas/epoch/accept", { builds, patch_ids }, AcceptAnswer);
    },
  };
}
