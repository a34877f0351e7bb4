import * as z from "zod";
import { parseJobId, plannedSeqOf } from "../../../model/job-id.ts";
import { seedIn, withMeeting } from "../../../model/played-run.ts";
import { ApiError, quote } from "../../../protocol/errors.ts";
import type { PlayedRun, PlayedRunAnswer } from "../../../protocol/findings.ts";
import { Genome } from "../../../protocol/genome.ts";
import { IN_EPOCH, scopeOf, transact } from "../../store/archive-context.ts";
import { parseGenome } from "../../store/genome-sql.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { eventsOf } from "../ledger/events.ts";

/** From `samples` and `genomes`. */
export const PLAYED_COLUMNS =
  "job_id, genome, genome_hash, coalesce(target_cell, cell) AS cell, seed, survival_s AS value";

export type PlayedRow = Omit<PlayedRun, "genome" | "seed"> & Record<"genome" | "seed", string>;

export function parsePlayed(row: PlayedRow): PlayedRun {
  return { ...parseGenome(row), seed: seedIn(row.seed) };
}

const Claim = z.object({
  epoch: z.int(),
  planned: z.array(z.object({ job_id: z.string(), seed: z.int(), genome_hash: z.string(), genome: Genome })),
});

/** From its sample in this epoch. A job that failed has none, and is found in the claim that planned it. */
export async function readPlayedRun(
  invocation: Invocation,
  name: string,
  job_id: string,
): Promise<PlayedRunAnswer> {
  const { context, row } = await transact(invocation, name, (context) => {
    const sample = selectSample({ ...scopeOf(context), job_id });
    return { statements: [sample], finish: (rows) => ({ context, row: rows(sample)[0] }) };
  });
  const { archive, epoch, spec } = context;
  if (row) return { ok: true, epoch, ...withMeeting(spec, parsePlayed(row)) };

  const seq = plannedSeqOf(job_id);
  const [event] = seq ? await eventsOf(invocation.db, archive, seq - 1, 1) : [];
  const claim = Claim.safeParse(event?.data).data;
  const job = claim?.planned.find((planned) => planned.job_id === job_id);
  const cell = parseJobId(spec, job_id)?.target_cell;
  if (job && cell && claim?.epoch === epoch)
    return { ok: true, epoch, ...withMeeting(spec, { ...job, cell, value: null }) };
  const earlier = job && claim ? ` It was a job of epoch ${claim.epoch}.` : "";
  throw new ApiError("not_found", `Epoch ${epoch} of ${name} has no job ${quote(job_id)}.${earlier}`);
}

const selectSample = query("archive epoch job_id")<PlayedRow>(`
  SELECT ${PLAYED_COLUMNS} FROM samples INDEXED BY samples_by_job CROSS JOIN genomes USING (archive_id, genome_hash)
  WHERE ${IN_EPOCH} AND job_id = @job_id`);
