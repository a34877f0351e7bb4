/**
 * An upload stores its plan as pending, sends it, and then records what was accepted. One that finds a pending plan
 * sends all of that again, in the same order, and the live Worker ignores what it has. Planning afresh would not do: a
 * genome that is half sent may hold its live cell already, and would then beat nothing.
 */
import * as z from "zod";
import type { Api } from "../../client/api.ts";
import { readArchive } from "../../client/archive-view.ts";
import { counted } from "../../model/wording.ts";
import { type Scale, SpecAnswer } from "../../protocol/spec.ts";
import { Poster, spoolOf } from "../learner/poster.ts";
import { warn } from "../terminal/output.ts";
import type { Rival } from "./source.ts";
import type { StateFile, StateFolder } from "./state-folder.ts";
import { findWinners, unsentSeqs, Winner } from "./winners.ts";
import { withLocalArchive } from "./worker-process.ts";

const UploadRecord = z.object({
  format: z.literal(1),
  /** The local seqs of the samples that the live archive has accepted. */
  sent: z.array(z.int()),
  pending: z.object({ winners: z.array(Winner), last_seq: z.int() }).optional(),
  /** The newest local sample when the winners were saved as seeds. */
  seeded_seq: z.int().optional(),
});
type UploadRecord = z.infer<typeof UploadRecord>;

const RECORD_FILE: StateFile<UploadRecord> = {
  name: "uploads.json",
  schema: UploadRecord,
  wayOut: () =>
    "Nothing was sent. Restore that file, or delete it to plan afresh: no sample can count twice, but an upload that was cut short may then stay so.",
};

export interface Plan {
  winners: Winner[];
  objective: Scale;
  /** That of the newest local sample. */
  lastSeq: number;
  /** As it stood when the plan was made. */
  record: UploadRecord;
}

export async function planUpload(folder: StateFolder, local: Api, rivals: Rival[]): Promise<Plan> {
  const record = folder.read(RECORD_FILE) ?? { format: 1, sent: [] };
  const { sent, pending } = record;
  const { elites, recent, spec } = await readArchive(local);
  const lastSeq = recent[0]?.seq ?? 0;
  const facts = { objective: spec.objective, lastSeq, record };
  if (!pending) return { winners: await findWinners(local, elites, rivals, new Set(sent)), ...facts };
  // Only a night since then adds to a pending plan.
  const planned = new Set([...sent, ...unsentSeqs(pending.winners)]);
  const later = lastSeq > pending.last_seq ? await findWinners(local, elites, rivals, planned) : [];
  return { winners: [...pending.winners, ...later.filter(hasUnsent)], ...facts };
}

/** Plans an upload from a state that is not being served, once the results that a night left on disk are in it. */
export function planFromDisk(folder: StateFolder, rivals: Rival[]): Promise<Plan> {
  return withLocalArchive({ dataDir: folder.data }, async (local, ending) => {
    const dir = spoolOf(folder.spool, local, await local.get("/personas/spec", SpecAnswer));
    const poster = new Poster({ api: local, dir, ending, notice: warn, onSettled() {} });
    await poster.recover();
    await poster.close(0);
    if (poster.waiting === 0) return planUpload(folder, local, rivals);
    throw new Error(
      `The local Worker did not take ${counted(poster.waiting, "result")} from ${dir}. Try again.`,
    );
  });
}

/** Records these samples as sent, and the rest of the plan as pending. */
export function recordSent(folder: StateFolder, plan: Plan, accepted: ReadonlySet<number>): void {
  const winners = plan.winners
    .map((winner) => ({ ...winner, unsent: winner.unsent.filter(({ seq }) => !accepted.has(seq)) }))
    .filter(hasUnsent);
  const pending = winners.length > 0 ? { winners, last_seq: plan.lastSeq } : undefined;
  folder.write(RECORD_FILE, { ...plan.record, sent: [...plan.record.sent, ...accepted], pending });
}

export function recordSeeded(folder: StateFolder, { record, lastSeq }: Plan): void {
  folder.write(RECORD_FILE, { ...record, seeded_seq: lastSeq });
}

/** Whether every winner has gone to the live archive, as samples or as a seed. */
export function isDelivered({ winners, record, lastSeq }: Plan): boolean {
  return record.seeded_seq === lastSeq || !winners.some(hasUnsent);
}

function hasUnsent({ unsent }: Winner): boolean {
  return unsent.length > 0;
}
