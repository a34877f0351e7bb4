import type { SeedGenome } from "../protocol/epochs.ts";
import { ApiError, invalid, quote } from "../protocol/errors.ts";
import type { Result } from "../protocol/results.ts";
import type { Spec } from "../protocol/spec.ts";
import { cellPlayed, checkCell, hasCell } from "./cell.ts";
import { convertGenome, identify } from "./genes/genome.ts";
import { type AdmittedGenome, admitGenome } from "./genes/posted-genome.ts";
import { checkMean } from "./objective.ts";
import { admitReport, type RunReport, strayMeasures } from "./report.ts";
import { ONLY_LEASED } from "./versus.ts";

/** What an epoch accepts. */
export interface EpochTerms {
  epoch: number;
  spec: Spec;
  builds: string[];
  patchIds: string[];
}

/** A batch's genomes by their posted text. Each is often played on several seeds, and is worked out only once. */
export type KnownGenomes = Map<string, AdmittedGenome>;

/** A result as it is stored: with its value under one name, and the cell that it played. */
export type AdmittedResult = Omit<Result, keyof RunReport | "value"> & RunReport;

/** Checks a result against the epoch. */
export function admitResult(
  terms: EpochTerms,
  posted: Result,
  known: KnownGenomes,
): AdmittedGenome & { result: AdmittedResult } {
  const { spec } = terms;
  checkEpoch(terms, posted.epoch, "epoch");
  checkBuild(terms, posted);
  // Clients give such ids to their own picks, and an older one that is offline plays those with no opponent.
  if (spec.versus && posted.job_id?.startsWith("local-"))
    throw new ApiError("stale_build", `${ONLY_LEASED} This run was a client's own pick.`, {
      field: "job_id",
    });
  const { value, ...result } = { ...posted, ...admitReport(spec, posted) };
  if (spec.measures) result.cell = cellPlayed(spec, posted.cell, result);
  // With measures, only the posted skill can be wrong.
  if (!hasCell(spec, result.cell)) checkCell(spec, posted.cell, "cell");
  if (result.target_cell !== undefined) checkCell(spec, result.target_cell, "target_cell");
  checkFinder(spec, result.finder);
  const text = JSON.stringify(result.genome);
  const genome = known.get(text) ?? admitGenome(spec, result.genome);
  known.set(text, genome);
  const strays = strayMeasures(spec, posted).map(
    (name) => `measure ${quote(name)} is not in the spec, and is not kept`,
  );
  return { ...genome, result, warnings: [...genome.warnings, ...strays] };
}

/** Checks a designer's seed genome, and gives it fitted to the spec. */
export function admitSeedGenome(
  spec: Spec,
  { cell, genome, mean_s }: SeedGenome,
  field: string,
): AdmittedGenome {
  checkCell(spec, cell, `${field}.cell`);
  if (mean_s !== undefined) checkMean(spec, mean_s, `${field}.mean_s`);
  const admitted = admitGenome(spec, genome, `${field}.genome`);
  return {
    ...identify(convertGenome(spec, admitted.genome)),
    warnings: admitted.warnings.map((warning) => `${field}: ${warning}; the seed was fitted to the spec`),
  };
}

export function checkFinder({ finders }: Spec, finder: string): void {
  if (finders.includes(finder)) return;
  throw invalid("finder", `must be one of ${finders.join(", ")} (got ${quote(finder)})`);
}

export function checkEpoch({ epoch }: EpochTerms, given: number, field: string): void {
  if (given === epoch) return;
  const message = `${field} is ${given}, but the archive is at epoch ${epoch}. Read the archive again.`;
  throw new ApiError("stale_epoch", message, { field, epoch });
}

/** Without this, a device on last week's build would learn the new epoch's number and pollute it. */
export function checkBuild(
  terms: Omit<EpochTerms, "spec">,
  given: { build?: string; patch_id?: string },
): void {
  for (const [field, accepted] of [
    ["build", terms.builds],
    ["patch_id", terms.patchIds],
  ] as const) {
    const value = given[field] ?? "";
    if (accepted.length === 0 || accepted.includes(value)) continue;
    const latest = accepted.slice(-10).map(quote).join(", ");
    const message = `${field} ${quote(value)} is not accepted in epoch ${terms.epoch}, which takes ${latest}.`;
    throw new ApiError("stale_build", message, { field, epoch: terms.epoch });
  }
}
