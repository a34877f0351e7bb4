import { skillSql } from "../../model/cell.ts";
import { countsTowardSql } from "../../model/counting.ts";
import { IN_EPOCH } from "./archive-context.ts";
import { IS_INDEXED } from "./name-sql.ts";

/** The sum of `vote` over those of a genome's runs that are not stored yet. */
export type Unstored = (vote: (played: string, target: string) => string) => string;

/**
 * `strays` of model/promotion.ts, as 0 or 1. The hash and the cell must name their table. Each run votes for or against. The
 * genome's samples are read only if one may have missed its target, and most of them played other cells.
 */
export function genomeStraysSql(genomeHash: string, cell: string, unstored: Unstored = () => "0"): string {
  const elsewhere = (played: string): string =>
    `iif(${played} = ${cell}, -1, ${skillSql(played)} = ${skillSql(cell)})`;
  const offTarget = (played: string, target: string): string =>
    `iif(${cell} IN (${played}, ${target}), iif(${played} <> ${target}, 1, -1), 0)`;
  const own = `${IN_EPOCH} AND part.genome_hash = ${genomeHash}`;
  const mayHaveMissed = `@has_measures OR NOT ${IS_INDEXED} OR EXISTS (SELECT 1 FROM wanderers part WHERE ${own})
    OR ${unstored((played, target) => `(${played} <> ${target})`)}`;
  return `iif(${mayHaveMissed}, iif(
    (SELECT total(part.samples * ${elsewhere("part.cell")}) FROM stats part WHERE ${own}) + ${unstored(elsewhere)} > 0,
    (SELECT total(${offTarget("part.cell", "part.target_cell")}) FROM samples part INDEXED BY samples_by_run
     WHERE ${own} AND ${countsTowardSql("stats")}) + ${unstored(offTarget)} > 0, 0), 0)`;
}
