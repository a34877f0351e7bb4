import { differences } from "../../../model/differences.ts";
import { toWeights } from "../../../model/judge/judge.ts";
import { compareCells } from "../../../model/lab/cell-comparison.ts";
import type { Comparison } from "../../../protocol/compare.ts";
import { Scale } from "../../../protocol/spec.ts";
import { type ArchiveContext, IN_EPOCH, loadContext, scopeOf } from "../../store/archive-context.ts";
import { type Database, only, type Rows } from "../../store/database.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { planElites } from "../archive/elites.ts";
import { coefficientsOf, selectReigning } from "../calibration/judge-sql.ts";
import { planEventCounts } from "../ledger/counts.ts";
import { IN_FORCE } from "../recount/recomputation.ts";

/** Compares the current epochs of two archives, as they stood at one moment. */
export async function compareArchives(
  invocation: Invocation,
  nameA: string,
  nameB: string,
): Promise<Comparison> {
  const [contextA, contextB] = [await loadContext(invocation, nameA), await loadContext(invocation, nameB)];
  const [sideA, sideB] = [planSide(invocation.db, contextA), planSide(invocation.db, contextB)];
  const unlike = countUnlike({ ...scopeOf(contextA), other: contextB.archive, other_epoch: contextB.epoch });
  const rows = await invocation.db.batch([...sideA.statements, ...sideB.statements, unlike]);
  const [a, b] = [await sideA.finish(rows), await sideB.finish(rows)];

  const cells = compareCells(a, b);
  const [spec, judge] = [differences(contextA.spec, contextB.spec), differences(a.judge, b.judge)];
  const { differing } = only(rows(unlike));
  return {
    ok: true,
    a: nameA,
    b: nameB,
    identical: cells.every(({ same }) => same) && differing + spec.length + judge.length === 0,
    counts: sideBySide(a.counts, b.counts),
    statistics: { differing },
    cells,
    objective: { a: Scale.parse(a.spec.objective), b: Scale.parse(b.spec.objective) },
    spec: { same: spec.length === 0, differences: spec },
    judge: { same: judge.length === 0, a: a.standing, b: b.standing, differences: judge },
    events: sideBySide(a.events, b.events),
  };
}

function sideBySide(a: Record<string, number>, b: Record<string, number>): Comparison["counts"] {
  return Object.fromEntries(
    Object.keys({ ...a, ...b }).map((key) => [key, { a: a[key] ?? 0, b: b[key] ?? 0 }]),
  );
}

function planSide(db: Database, context: ArchiveContext) {
  const scope = scopeOf(context);
  const elites = planElites(context);
  const [counts, judges, standing] = [selectCounts(scope), selectReigning(scope), selectStanding(scope)];
  const events = planEventCounts(db, context.archive);
  return {
    statements: [...elites.statements, counts, judges, standing, ...events.statements],
    async finish(rows: Rows) {
      const listed = elites.finish(rows, {
        cvPrior: only(rows(standing)).n1_cv_prior ?? context.spec.rules.n1_cv_prior,
      }).elites;
      const reigning = rows(judges).map(({ status, shadow_n, error, champion_error, ...stored }) => [
        status,
        {
          weights: toWeights(context.spec, coefficientsOf(context.spec, stored)),
          ...(status === "challenger" && { shadow_n, error, champion_error }),
        },
      ]);
      return {
        spec: context.spec,
        elites: listed,
        counts: { epoch: context.epoch, ...only(rows(counts)) },
        standing: only(rows(standing)),
        judge: { ...Object.fromEntries(reigning), n1_cv_prior: only(rows(standing)).n1_cv_prior },
        events: await events.finish(rows),
      };
    },
  };
}

const selectCounts = query("archive epoch")<Record<string, number>>(`
  SELECT ${["elites", "samples", "stats", "promotions", "seeds"].map(
    (table) => `(SELECT count(*) FROM ${table} WHERE ${IN_EPOCH}) AS ${table}`,
  )}, (SELECT count(*) FROM samples WHERE ${IN_EPOCH} AND excluded) AS excluded,
    (SELECT count(*) FROM ${IN_FORCE}) AS exclusions, (SELECT count(*) FROM genomes WHERE archive_id = @archive) AS genomes`);

const selectStanding = query("archive")<Comparison["judge"]["a"]>(`
  SELECT champion_id, challenger_id, n1_cv_prior FROM calibration WHERE archive_id = @archive`);

/** Counts the rows that differ or that only one archive has: all of b's, less those that match a's, plus those only in a. */
function unlikeSql(table: string, figures: string[]): string {
  const alike = figures.map((figure) => `a.${figure} = b.${figure}`).join(" AND ");
  return `
    (SELECT count(*) FROM ${table} WHERE archive_id = @other AND epoch = @other_epoch)
    + (SELECT coalesce(sum(iif(b.cell IS NULL, 1, -(${alike}))), 0)
       FROM ${table} a LEFT JOIN ${table} b
         ON b.archive_id = @other AND b.epoch = @other_epoch AND b.genome_hash = a.genome_hash AND b.cell = a.cell
       WHERE a.archive_id = @archive AND a.epoch = @epoch)`;
}

const AGGREGATE = ["samples", "mean_s", "m2"];

const countUnlike = query("archive epoch other other_epoch")<{ differing: number }>(`
  SELECT ${unlikeSql("stats", [...AGGREGATE, "gold_sum", "capped_samples"])} + ${unlikeSql("audits", AGGREGATE)}
    AS differing`);
