/** Gives cells to their best eligible genomes, for when elites have lost their standing other than by a result. */
import { cellTitle } from "../core/cell.ts";
import { SOAK_FINDER } from "../core/spec.ts";
import { query, type Statement } from "../db/query.ts";
import type { Scope } from "./head.ts";
import { type Offer, promote } from "./result-sql.ts";

export interface Heir {
  cell: string;
  genome_hash: string;
  finder: string | null;
  build: string | null;
}

/** The best eligible genome of each cell that has no elite. */
export const selectHeirs = query<Scope & { min_samples: number }, Heir>(`
  SELECT best.cell, best.genome_hash, latest.finder, latest.build
  FROM (
    SELECT cell, genome_hash, row_number() OVER (PARTITION BY cell ORDER BY round(score_s, 9) DESC, mean_gold DESC) AS place
    FROM stats WHERE archive_id = @archive AND epoch = @epoch AND samples >= @min_samples
      AND cell NOT IN (SELECT cell FROM elites WHERE archive_id = @archive AND epoch = @epoch)) AS best
  LEFT JOIN samples latest ON latest.archive_id = @archive AND latest.epoch = @epoch AND latest.seq = (
    SELECT max(seq) FROM samples INDEXED BY samples_by_run
    WHERE archive_id = @archive AND epoch = @epoch AND genome_hash = best.genome_hash AND cell = best.cell)
  WHERE place = 1`);

/** An event must follow these in their batch, or the next result would seem to have won the cells. */
export function crownHeirs(terms: Scope & { now: number; min_samples: number }, heirs: Heir[]): Statement[] {
  return heirs.flatMap(({ cell, genome_hash, finder, build }) => {
    const offer: Offer = {
      ...terms,
      cell,
      genome_hash,
      title: cellTitle(cell),
      finder: finder ?? SOAK_FINDER,
      build: build ?? undefined,
    };
    return [touchStats(offer), promote(offer)];
  });
}

/** The promotion rule runs only after a change to the genome's aggregate. */
const touchStats = query<Offer>(`
  UPDATE stats SET samples = samples
  WHERE archive_id = @archive AND epoch = @epoch AND genome_hash = @genome_hash AND cell = @cell`);
