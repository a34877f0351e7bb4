import { utimesSync } from "node:fs";
import { join } from "node:path";
import { serveWorker } from "../../cli/server/local-worker.ts";
import { archiveAt, gatewayTo, KEY } from "../served.ts";
import { deskFor, fakeGame } from "./personactl.ts";

/** A user's desk that reaches the live `archive` through a gateway, with a state folder at `state`. */
export async function nightDesk(archive) {
  const gateway = await gatewayTo(archive.url);
  const desk = deskFor({ ...archive, url: gateway.url });
  const state = join(desk.dir, "state");
  const game = fakeGame("lines");
  return {
    ...desk,
    gateway,
    state,
    offline: (...flags) => desk.json("offline", "--state", state, "--jobs", 1, ...game.flags, ...flags),
    upload: (...flags) => desk.json("upload", "--state", state, ...flags),
    posts: () => gateway.requests.filter(({ method }) => method !== "GET"),
  };
}

/** Gives what `work` makes of a state's local archive. */
export async function inLocalArchive(state, work) {
  const worker = await serveWorker({ key: KEY, dataDir: join(state, "local-archive") });
  return work(archiveAt(worker.url, "offline")).finally(worker.stop);
}

/** Spares a test the seconds in which a dead owner's lock goes stale. */
export function ageLock(state) {
  utimesSync(join(state, "lock"), 0, 0);
}

/** Results of the genome `g`, one for each score. */
export function runsOf(g, cell, scores, fields = {}) {
  const run = { epoch: 1, cell, genome: { v: 1, genes: { g } }, finder: "soak" };
  const { firstSeed = 100, ...rest } = fields;
  return scores.map((survival_s, index) => ({ ...run, seed: firstSeed + index, survival_s, ...rest }));
}
