/** How samples add up. The write path, a recount and `doctor` share this arithmetic, so they agree to the last bit. */

/** Welford's step: an aggregate's mean and M2 once it has one more sample, `value`. */
export function welford(value: string): { mean_s: string; m2: string } {
  return {
    mean_s: `mean_s + (${value} - mean_s) / (samples + 1)`,
    m2: `m2 + (${value} - mean_s) * (${value} - mean_s) * samples / (samples + 1)`,
  };
}

/** The same step for the "fair" mean, of the samples that calibration learns from. */
export function fairMean(value: string): string {
  return `fair_mean_s + (${value} - fair_mean_s) / (fair_samples + 1)`;
}

/** True of a row of `seeds` that has a sample in its cell, or has missed that cell too often. */
export const SEED_GENOME_HAS_ENDED = `(
  misses >= @candidate_max_samples
  OR EXISTS (
    SELECT 1 FROM stats
    WHERE (stats.archive_id, stats.epoch, stats.genome_hash, stats.cell) = (seeds.archive_id, seeds.epoch, seeds.genome_hash, seeds.cell)))`;
