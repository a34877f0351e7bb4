import type { SeedGenome } from "../protocol/epochs.ts";
import { ApiError, invalid, quote } from "../protocol/errors.ts";
import type { Result } from "../protocol/results.ts";
import type { Spec } from "../protocol/spec.ts";
import { checkCell } from "./cell.ts";
import { convertGenome, identify } from "./genes/genome.ts";
import { type AdmittedGenome, admitGenome } from "./genes/posted-genome.ts";
import { checkValue } from "./objective.ts";

/** What an epoch accepts. */
export interface EpochTerms {
  epoch: number;
  spec: Spec;
  builds: string[];
  patchIds: string[];
}

/** A batch's genomes by their posted text. Each is often played on several seeds, and is worked out only once. */
export type KnownGenomes = Map<string, AdmittedGenome>;

/** Checks a result against the epoch, and gives its genome. */
export function admitResult(terms: EpochTerms, result: Result, known: KnownGenomes): AdmittedGenome {
  const { spec } = terms;
  checkEpoch(terms, result.epoch, "epoch");
  checkBuild(terms, result);
  checkCell(spec, result.cell, "cell");
  if (result.target_cell !== undefined) checkCell(spec, result.target_cell, "target_cell");
  checkFinder(spec, result.finder);
  checkValue(spec, result.survival_s, "survival_s");
  const posted = JSON.stringify(result.genome);
  const admitted = known.get(posted) ?? admitGenome(spec, result.genome);
  known.set(posted, admitted);
  return admitted;
}

/** Checks a designer's seed genome, and gives it fitted to the spec. */
export function admitSeedGenome(
  spec: Spec,
  { cell, genome, mean_s }: SeedGenome,
  field: string,
): AdmittedGenome {
  checkCell(spec, cell, `${field}.cell`);
  if (mean_s !== undefined) checkValue(spec, mean_s, `${field}.mean_s`);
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
