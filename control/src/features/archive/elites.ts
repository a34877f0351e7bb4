import { cellsOf, isPlacedByGenome, subjectKey } from "../../../model/cell.ts";
import { identifiedDefault } from "../../../model/genes/genome.ts";
import { sum } from "../../../model/math/vector.ts";
import { unpackMetrics } from "../../../model/metrics.ts";
import {
  auditedReadings,
  type CellAudits,
  targetStatus,
  verifiedScore,
  versusDefault,
} from "../../../model/verified.ts";
import type { Elite } from "../../../protocol/personas.ts";
import type { Spec } from "../../../protocol/spec.ts";
import type { PlannerView } from "../../../search/jobs.ts";
import { MEASURES } from "../../store/aggregate-sql.ts";
import { type ArchiveContext, IN_EPOCH, type Plan, scopeOf } from "../../store/archive-context.ts";
import { failedJobsSql } from "../../store/failure-sql.ts";
import { parseGenome, parseGenomeLater } from "../../store/genome-sql.ts";
import { query } from "../../store/query.ts";
import { type MeasureColumns, splitMeasures } from "../../store/sample-sql.ts";
import { genomeStraysSql } from "../../store/stray-sql.ts";

/** A genome's audits that played one cell. */
export type AuditRow = CellAudits & { genome_hash: string };

export const AUDIT_COLUMNS = "genome_hash, cell, audits.samples, mean_s AS mean, m2, coalesce(m3, 0) AS m3";

/** The epoch's elites in the order of the spec's cells, each with what audits say of it. */
export function planElites(context: ArchiveContext): Plan<{ elites: Elite[] }> {
  const { spec, metricNames } = context;
  const elites = selectElites(scopeOf(context));
  const audits = selectAudits(scopeOf(context));
  const ofDefault = selectOwnAudits({ ...scopeOf(context), genome_hash: identifiedDefault(spec).hash });
  return {
    statements: [elites, audits, ofDefault],
    finish(rows, { cvPrior }) {
      const parts = rows(audits).map((row) => ({ ...row, measures: splitMeasures(spec, row)[1] }));
      const byGenome = Map.groupBy(parts, ({ genome_hash }) => genome_hash);
      const defaultAudits = rows(ofDefault);
      const listed = inOrder(spec, rows(elites)).map((row): Elite => {
        const [{ metric_totals, ...elite }, measures] = splitMeasures(spec, parseGenome(row));
        const own = byGenome.get(row.genome_hash) ?? [];
        const verified = verifiedScore(spec, row.cell, own, cvPrior);
        const gain = versusDefault(spec, row.cell, own, defaultAudits);
        return {
          ...elite,
          persona_id: row.genome_hash,
          measures,
          ...(spec.measures && { sample_measures: measures }),
          metrics: unpackMetrics(metricNames, metric_totals),
          ...auditedReadings(metricNames, row.cell, own),
          ...verified,
          target_status: targetStatus(spec, row.cell, verified),
          vs_default:
            gain && row.genome_hash === identifiedDefault(spec).hash ? { diff: 0, low: 0, high: 0 } : gain,
        };
      });
      return { elites: listed };
    },
  };
}

/** The elites as a claim reads them. Audits must steer nothing, so it is told only how many there are. */
export function planContenders(context: ArchiveContext): Plan<Pick<PlannerView, "elites" | "defaultAudits">> {
  const { spec } = context;
  const genome_hash = identifiedDefault(spec).hash;
  const [elites, audits] = [
    selectContenders({
      ...scopeOf(context),
      by_genome: isPlacedByGenome(spec),
      has_measures: Boolean(spec.measures),
    }),
    countAudits({ ...scopeOf(context), genome_hash }),
  ];
  return {
    statements: [elites, audits],
    finish(rows) {
      const bySubject = Map.groupBy(rows(audits), subjectKey);
      return {
        elites: inOrder(spec, rows(elites)).map((row) => {
          const [elite, measures] = splitMeasures(spec, row);
          const own = bySubject.get(subjectKey(row)) ?? [];
          return parseGenomeLater({
            ...elite,
            measures,
            strays: Boolean(row.strays),
            verified_samples: sum(own.map(({ samples }) => samples)),
          });
        }),
        defaultAudits: rows(audits).filter((part) => part.genome_hash === genome_hash),
      };
    },
  };
}

function inOrder<Row extends { cell: string }>(spec: Spec, rows: Row[]): Row[] {
  const places = new Map(cellsOf(spec).map((cell, place) => [cell, place]));
  return rows.sort((a, b) => (places.get(a.cell) ?? -1) - (places.get(b.cell) ?? -1));
}

const MEANS = MEASURES.map((measure) => `mean_${measure} AS ${measure}`);

function elitesSql(moreColumns: string): string {
  return `
    SELECT e.cell, e.name, e.genome_hash, g.genome, e.generation, e.mean_s, e.score_s, e.samples, ${MEANS},
      ${failedJobsSql("e.genome_hash", "e.cell")} AS failed_runs ${moreColumns}
    FROM elites e
    CROSS JOIN genomes g USING (archive_id, genome_hash)
    LEFT JOIN stats USING (archive_id, epoch, genome_hash, cell)
    WHERE e.archive_id = @archive AND e.epoch = @epoch`;
}

type Stored<Field extends keyof Elite> = MeasureColumns & { genome: string } & Pick<
    Elite,
    "cell" | "name" | "genome_hash" | "generation" | "mean_s" | "score_s" | "samples" | "failed_runs" | Field
  >;

const selectContenders = query("archive epoch by_genome has_measures")<Stored<never> & { strays: number }>(
  elitesSql(`, iif(@by_genome, 0, ${genomeStraysSql("e.genome_hash", "e.cell")}) AS strays`),
);

const ELITE_HASHES = `SELECT genome_hash FROM elites WHERE ${IN_EPOCH}`;

/** Those of the elites and of one more genome. */
const countAudits = query("archive epoch genome_hash")<Pick<AuditRow, "genome_hash" | "cell" | "samples">>(`
  SELECT genome_hash, cell, samples FROM audits
  WHERE ${IN_EPOCH} AND genome_hash IN (${ELITE_HASHES} UNION ALL SELECT @genome_hash)`);

const selectOwnAudits = query("archive epoch genome_hash")<AuditRow>(
  `SELECT ${AUDIT_COLUMNS} FROM audits WHERE ${IN_EPOCH} AND genome_hash = @genome_hash`,
);

const selectElites = query("archive epoch")<
  Stored<"epoch" | "parent_id" | "mean_gold" | "capped_samples" | "finder" | "build" | "updated_ms"> & {
    metric_totals: string | null;
  }
>(
  elitesSql(
    ", e.epoch, e.parent_id, e.mean_gold, e.capped_samples, e.finder, e.build, e.updated_ms, metric_totals",
  ),
);

const selectAudits = query("archive epoch")<
  AuditRow & MeasureColumns & { capped_samples: number | null; metric_totals: string | null }
>(`
  SELECT ${AUDIT_COLUMNS}, capped_samples, ${MEANS}, metric_totals
  FROM audits LEFT JOIN audit_details USING (archive_id, epoch, genome_hash, cell)
  WHERE ${IN_EPOCH} AND genome_hash IN (${ELITE_HASHES})`);
