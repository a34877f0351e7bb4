import type { Api } from "../../client/api.ts";
import { readArchive } from "../../client/archive-view.ts";
import { commandLine } from "../../model/command-line.ts";
import { EpochsAnswer } from "../../protocol/epochs.ts";
import type { Personas } from "../../protocol/personas.ts";
import type { Spec, SpecAnswer } from "../../protocol/spec.ts";
import { connect, type GlobalFlags, placeOf } from "../terminal/command.ts";
import { badInput } from "../terminal/exit.ts";

export type Archive = Personas & { spec: Spec };

/** The spec as it is played: where it has no tick limit, with the one that the epoch took from its first learner. */
export function specInForce({ spec, max_ticks }: Pick<SpecAnswer, "spec" | "max_ticks">): Spec {
  return max_ticks ? { ...spec, rules: { ...spec.rules, max_ticks } } : spec;
}

/** The current epoch or an earlier one, with the spec as it is played. */
export async function readEpoch(api: Api, epoch?: number): Promise<Archive> {
  const archive = await readArchive(api, epoch);
  return { ...archive, spec: specInForce(archive) };
}

/** It refuses an epoch with no elites, or a file made of it would replace a good one. For a bundle, a mix is enough. */
export async function readFilled(flags: GlobalFlags, epoch?: number, isBundle = false): Promise<Archive> {
  const api = connect(flags);
  const archive = await readEpoch(api, epoch);
  if (archive.elites.length > 0 || (isBundle && archive.spec.versus?.opponents)) return archive;
  const filled = (await api.get("/personas/epochs", EpochsAnswer)).epochs.findLast(
    ({ elites }) => elites > 0,
  );
  const other = filled ? `, and --epoch ${filled.epoch} takes that epoch's` : "";
  const ways = `\`${commandLine(placeOf(flags), "evolve")}\` finds some${other}`;
  throw badInput(`Epoch ${archive.epoch} of ${api.archive} has no elites yet. ${ways}.`);
}
