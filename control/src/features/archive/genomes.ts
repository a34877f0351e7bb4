import { skillSql } from "../../../model/cell.ts";
import { goalOf, hopefulScore, type Statistics } from "../../../model/objective.ts";
import { verifiedScore } from "../../../model/verified.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { GenomeAnswer, GenomeQuery } from "../../../protocol/personas.ts";
import { scopeOf, TERMS, type TermsRow, termsIn } from "../../store/archive-context.ts";
import { GENOME_COLUMNS, type GenomeRow, parseGenome, unknownGenome } from "../../store/genome-sql.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";
import { parseSample, SAMPLE_COLUMNS, type SampleRow } from "../../store/sample-sql.ts";
import { AUDIT_COLUMNS, type AuditRow } from "./elites.ts";

/** A genome with its ancestors, and its statistics and samples in this epoch and the one before. */
export async function readGenome(
  invocation: Invocation,
  archive: string,
  hash: string,
  page: GenomeQuery,
): Promise<GenomeAnswer> {
  const { rows, context, cvPrior, ...read } = await readTogether(invocation, archive, (context) => {
    const params = { ...scopeOf(context), genome_hash: hash };
    return {
      line: selectLine(params),
      stats: selectStats(params),
      samples: selectSamples({ ...params, ...page }),
      audits: selectAudits(params),
      previous: selectPreviousTerms(params),
    };
  });
  const [genome, ...ancestors] = rows(read.line).map(parseGenome);
  if (!genome) throw unknownGenome(hash);
  const [earlier = context] = rows(read.previous).map(termsIn);
  const termsOf = ({ epoch }: { epoch: number }) => (epoch === context.epoch ? context : earlier);
  const stats = rows(read.stats).map((row) => {
    const { se, ...values } = row;
    const { spec } = termsOf(row);
    const ucb_s = hopefulScore(goalOf(spec.objective, row.cell), row, cvPrior);
    const own = rows(read.audits).filter(({ epoch }) => epoch === row.epoch);
    return { ...values, ucb_s, ...verifiedScore(spec, row.cell, own, cvPrior), elite: row.elite === 1 };
  });
  const samples = rows(read.samples).map((row) => parseSample(termsOf(row), row));
  return { ok: true, ...genome, stats, samples, ancestors };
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

interface StatsRow extends Statistics {
  epoch: number;
  cell: string;
  capped_samples: number;
  elite: number;
}

const selectStats = query("archive epoch genome_hash")<StatsRow>(`
  SELECT epoch, cell, coalesce(s.samples, 0) AS samples, s.mean_s, s.se, s.score_s, s.mean_gold,
    coalesce(s.capped_samples, 0) AS capped_samples, e.name IS NOT NULL AS elite
  FROM (
    SELECT archive_id, epoch, genome_hash, cell FROM stats WHERE ${OWN}
    UNION SELECT archive_id, epoch, genome_hash, cell FROM audits
    WHERE ${OWN} AND (epoch, ${skillSql("cell")}) NOT IN (SELECT epoch, pool FROM stats WHERE ${OWN} AND pool IS NOT NULL))
  LEFT JOIN stats s USING (archive_id, epoch, genome_hash, cell)
  LEFT JOIN elites e USING (archive_id, epoch, genome_hash, cell)
  ORDER BY epoch DESC, cell`);

const selectSamples = query("archive epoch genome_hash before? limit")<SampleRow>(`
  SELECT ${SAMPLE_COLUMNS} FROM samples INDEXED BY samples_by_run
  WHERE ${OWN} AND (@before IS NULL OR seq < @before)
  ORDER BY seq DESC LIMIT @limit`);

const selectAudits = query("archive epoch genome_hash")<AuditRow & { epoch: number }>(
  `SELECT epoch, ${AUDIT_COLUMNS} FROM audits WHERE ${OWN}`,
);

const selectPreviousTerms = query("archive epoch")<TermsRow>(
  `SELECT ${TERMS} FROM epochs e WHERE archive_id = @archive AND epoch = @epoch - 1`,
);
