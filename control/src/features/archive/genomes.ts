import { type Statistics, upperBound } from "../../../model/objective.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { GenomeAnswer, GenomeQuery } from "../../../protocol/personas.ts";
import { scopeOf, transact } from "../../store/archive-context.ts";
import { GENOME_COLUMNS, type GenomeRow, parseGenome, unknownGenome } from "../../store/genome-sql.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { parseSample, SAMPLE_COLUMNS, type SampleRow } from "../../store/sample-sql.ts";
import { AUDIT_COLUMNS, type AuditColumns, verifiedScore } from "./elites.ts";

/** A genome with its ancestors, and its statistics and samples in this epoch and the one before. */
export function readGenome(
  invocation: Invocation,
  archive: string,
  hash: string,
  page: GenomeQuery,
): Promise<GenomeAnswer> {
  return transact(invocation, archive, (context) => {
    const params = { ...scopeOf(context), genome_hash: hash };
    const line = selectLine(params);
    const stats = selectStats(params);
    const samples = selectSamples({ ...params, ...page });
    return {
      statements: [line, stats, samples],
      finish(rows, { cvPrior }) {
        const [genome, ...ancestors] = rows(line).map(parseGenome);
        if (!genome) throw unknownGenome(hash);
        return {
          ok: true,
          ...genome,
          stats: rows(stats).map((row) => {
            const { se, audit_samples, audit_mean_s, audit_m2, ...values } = row;
            const ucb_s = upperBound(row, cvPrior);
            return { ...values, ucb_s, ...verifiedScore(row), elite: row.elite === 1 };
          }),
          samples: rows(samples).map(parseSample),
          ancestors,
        };
      },
    };
  });
}

const OWN = "archive_id = @archive AND epoch IN (@epoch - 1, @epoch) AND genome_hash = @genome_hash";

/** The genome, then its parent, and so on. Clients name parents, so the ancestry may loop, which UNION ends. */
const selectLine = query("archive genome_hash")<GenomeRow>(`
  WITH RECURSIVE line (genome_hash) AS (
    SELECT @genome_hash
    UNION
    SELECT lower(g.parent_id) FROM line CROSS JOIN genomes g USING (genome_hash) WHERE g.archive_id = @archive
    LIMIT ${LIMITS.ancestors + 1})
  SELECT ${GENOME_COLUMNS} FROM line CROSS JOIN genomes g USING (genome_hash) WHERE g.archive_id = @archive`);

interface StatsRow extends AuditColumns, Statistics {
  epoch: number;
  cell: string;
  capped_samples: number;
  elite: number;
}

const selectStats = query("archive epoch genome_hash")<StatsRow>(`
  SELECT epoch, cell, coalesce(s.samples, 0) AS samples, s.mean_s, s.se, s.score_s, s.mean_gold,
    coalesce(s.capped_samples, 0) AS capped_samples, ${AUDIT_COLUMNS}, e.name IS NOT NULL AS elite
  FROM (
    SELECT archive_id, epoch, genome_hash, cell FROM stats WHERE ${OWN}
    UNION SELECT archive_id, epoch, genome_hash, cell FROM audits WHERE ${OWN})
  LEFT JOIN stats s USING (archive_id, epoch, genome_hash, cell)
  LEFT JOIN audits a USING (archive_id, epoch, genome_hash, cell)
  LEFT JOIN elites e USING (archive_id, epoch, genome_hash, cell)
  ORDER BY epoch DESC, cell`);

const selectSamples = query("archive epoch genome_hash before? limit")<SampleRow>(`
  SELECT ${SAMPLE_COLUMNS} FROM samples INDEXED BY samples_by_run
  WHERE ${OWN} AND (@before IS NULL OR seq < @before)
  ORDER BY seq DESC LIMIT @limit`);
