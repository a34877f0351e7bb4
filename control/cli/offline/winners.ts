import * as z from "zod";
import type { Api } from "../../client/api.ts";
import { isPlacedByGenome, poolOf, shareSkill } from "../../model/cell.ts";
import { countsToward } from "../../model/counting.ts";
import { signOf } from "../../model/objective.ts";
import { beats, failsOften, strays } from "../../model/promotion.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { Elite, GenomeAnswer, Sample } from "../../protocol/personas.ts";
import { SpecAnswer } from "../../protocol/spec.ts";
import { tolerant } from "../../protocol/tolerant.ts";
import type { Rival } from "./source.ts";

/** A local elite that beats its live cell. */
export const Winner = Elite.pick({
  cell: true,
  name: true,
  genome_hash: true,
  genome: true,
  parent_id: true,
  mean_s: true,
  score_s: true,
}).extend({
  live_score_s: z.number().nullable(),
  /** Its genome's samples, in any cell, that the live archive has not been given. */
  unsent: z.array(Sample),
});
export type Winner = z.infer<typeof Winner>;

/** Those of the local `elites` that beat their rivals. `sent` holds the seqs of samples to leave out. */
export async function findWinners(
  local: Api,
  elites: Elite[],
  rivals: Rival[],
  sent: ReadonlySet<number>,
): Promise<Winner[]> {
  const { spec } = await local.get("/personas/spec", SpecAnswer);
  const winners: Winner[] = [];
  for (const elite of elites) {
    const rival = rivals.find(({ cell }) => cell === elite.cell);
    if (rival && (rival.genome_hash === elite.genome_hash || !beats(signOf(spec.objective), elite, rival)))
      continue;
    // The live archive is not told of failures, so it would give the cell to a genome that they keep from holding one.
    if (rival && failsOften({ failed: elite.failed_runs, played: elite.samples + elite.verified_samples }))
      continue;
    const samples = (await samplesOf(local, elite.genome_hash)).filter((sample) =>
      countsToward("stats", sample),
    );
    // With no local sample in this cell it came from the live archive, so there is nothing new to send.
    if (!samples.some(({ cell }) => poolOf(spec, cell) === poolOf(spec, elite.cell))) continue;
    const atSkill = samples.filter(({ cell }) => shareSkill(cell, elite.cell));
    if (rival && !isPlacedByGenome(spec) && strays(elite.cell, atSkill)) continue;
    const unsent = samples.filter(({ seq }) => !sent.has(seq));
    winners.push(tolerant(Winner).parse({ ...elite, live_score_s: rival?.score_s ?? null, unsent }));
  }
  return winners;
}

async function samplesOf(local: Api, hash: string): Promise<Sample[]> {
  const all: Sample[] = [];
  for (;;) {
    const { samples } = await local.get(
      `/personas/genomes/${hash}?before=${all.at(-1)?.seq ?? ""}`,
      GenomeAnswer,
    );
    all.push(...samples);
    if (samples.length < LIMITS.samplesPerPage) return all;
  }
}

export function unsentSeqs(winners: Winner[]): Set<number> {
  return new Set(winners.flatMap(({ unsent }) => unsent.map(({ seq }) => seq)));
}
