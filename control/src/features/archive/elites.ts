import { cellsOf, shareSkill } from "../../../model/cell.ts";
import { defaultGenome, identify } from "../../../model/genes/genome.ts";
import {
  type Aggregate,
  difference,
  merge,
  NO_SAMPLES,
  standardError,
} from "../../../model/math/statistics.ts";
import type { Elite } from "../../../protocol/personas.ts";
import { type ArchiveContext, IN_EPOCH, type Plan, scopeOf } from "../../store/archive-context.ts";
import { parseGenome } from "../../store/genome-sql.ts";
import { query } from "../../store/query.ts";

/** The epoch's elites in the order of the spec's cells, each with what audits say of it. */
export function planElites(context: ArchiveContext): Plan<{ elites: Elite[]; defaultAudits: CellAudits[] }> {
  const defaultHash = identify(defaultGenome(context.spec)).hash;
  const elites = selectElites(scopeOf(context));
  const defaultAudits = selectAudits({ ...scopeOf(context), genome_hash: defaultHash });
  return {
    statements: [elites, defaultAudits],
    finish(rows) {
      // The default genome is played per skill, and plays whichever role it happens to.
      const baselineFor = (cell: string): Aggregate =>
        rows(defaultAudits)
          .filter((audit) => shareSkill(audit.cell, cell))
          .reduce(merge, NO_SAMPLES);
      const cells = cellsOf(context.spec);
      const listed = rows(elites)
        .sort((a, b) => cells.indexOf(a.cell) - cells.indexOf(b.cell))
        .map((row): Elite => {
          const { audit_samples, audit_mean_s, audit_m2, ...elite } = parseGenome(row);
          const gain = difference(auditOf(row), baselineFor(row.cell));
          const isDefault = row.genome_hash === defaultHash;
          return {
            ...elite,
            persona_id: row.genome_hash,
            ...verifiedScore(row),
            vs_default: gain && isDefault ? { diff: 0, low: 0, high: 0 } : gain,
          };
        });
      return { elites: listed, defaultAudits: rows(defaultAudits) };
    },
  };
}

/** From `audits a`, joined on the left. */
export const AUDIT_COLUMNS = `
  coalesce(a.samples, 0) AS audit_samples, coalesce(a.mean_s, 0) AS audit_mean_s, coalesce(a.m2, 0) AS audit_m2`;

export interface AuditColumns {
  audit_samples: number;
  audit_mean_s: number;
  audit_m2: number;
}

type VerifiedScore = Pick<Elite, "verified_s" | "verified_se" | "verified_samples">;

export function verifiedScore(row: AuditColumns): VerifiedScore {
  const audit = auditOf(row);
  return {
    verified_s: audit.samples > 0 ? audit.mean : null,
    verified_se: standardError(audit),
    verified_samples: audit.samples,
  };
}

function auditOf(row: AuditColumns): Aggregate {
  return { samples: row.audit_samples, mean: row.audit_mean_s, m2: row.audit_m2 };
}

type EliteRow = Omit<Elite, keyof VerifiedScore | "vs_default" | "persona_id" | "genome"> &
  AuditColumns & { genome: string };

const selectElites = query("archive epoch")<EliteRow>(`
  SELECT e.epoch, e.cell, e.name, e.genome_hash, g.genome, e.parent_id, e.generation, e.mean_s, e.score_s,
    e.mean_gold, e.samples, e.capped_samples, e.finder, e.build, e.updated_ms, ${AUDIT_COLUMNS}
  FROM elites e
  CROSS JOIN genomes g USING (archive_id, genome_hash)
  LEFT JOIN audits a USING (archive_id, epoch, genome_hash, cell)
  WHERE e.archive_id = @archive AND e.epoch = @epoch`);

type CellAudits = Aggregate & { cell: string };

const selectAudits = query("archive epoch genome_hash")<CellAudits>(`
  SELECT cell, samples, mean_s AS mean, m2
  FROM audits WHERE ${IN_EPOCH} AND genome_hash = @genome_hash`);
