/** Finds one of an elite's audits, to play it again. */
import type { Api } from "../../client/api.ts";
import { checkCell, shareSkill } from "../../model/cell.ts";
import { commandLine, type Place } from "../../model/command-line.ts";
import { countsToward } from "../../model/counting.ts";
import { fitnessOf, goalOf } from "../../model/objective.ts";
import { seedIn, withMeeting } from "../../model/played-run.ts";
import { counted } from "../../model/wording.ts";
import { ApiError } from "../../protocol/errors.ts";
import type { PlayedRun } from "../../protocol/findings.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { GenomeAnswer, type Sample } from "../../protocol/personas.ts";
import type { Archive } from "./live-elites.ts";

/** Where each lies among the audits, from the worst to the best. */
export const AUDIT_RANKS = { worst: 0, median: 0.5, best: 1 };

export async function findAudit(
  api: Api,
  { spec, epoch, elites }: Archive,
  cell: string,
  rank: keyof typeof AUDIT_RANKS,
  place: Place,
): Promise<{ run: PlayedRun; about: string }> {
  checkCell(spec, cell, "--cell");
  const elite = elites.find((each) => each.cell === cell);
  if (!elite) throw new ApiError("not_found", `${cell} has no elite in epoch ${epoch}.`);
  const { name, genome, genome_hash } = elite;
  const samples: Sample[] = [];
  for (let isWhole = false; !isWhole; ) {
    const page = await api.get(
      `/personas/genomes/${genome_hash}?before=${samples.at(-1)?.seq ?? ""}`,
      GenomeAnswer,
    );
    samples.push(...page.samples);
    isWhole = page.samples.length < LIMITS.samplesPerPage;
  }
  const goal = goalOf(spec.objective, cell);
  const audits = samples
    .filter(
      (sample) => sample.epoch === epoch && shareSkill(sample.cell, cell) && countsToward("audits", sample),
    )
    .sort((a, b) => fitnessOf(goal, a.survival_s) - fitnessOf(goal, b.survival_s) || a.seq - b.seq);
  const audit = audits[Math.floor(AUDIT_RANKS[rank] * (audits.length - 1))];
  if (!audit) {
    const verify = commandLine(place, "verify", { runs: 100, evaluator: "YOUR GAME" });
    throw new ApiError("not_found", `${name} has no audits yet. \`${verify}\` plays some.`);
  }
  const { job_id, target_cell, seed, survival_s: value } = audit;
  const run = { job_id, genome, genome_hash, cell: target_cell ?? audit.cell, value, seed: seedIn(seed) };
  return {
    run: withMeeting(spec, run),
    about: `This is the ${rank} of the ${counted(audits.length, "audit")} of ${name}.`,
  };
}
