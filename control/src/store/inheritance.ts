/**
 * An epoch starts in two steps. The first moves the epoch on and clears the stamp, which freezes the old
 * elites. This is the second: it converts them to the new spec, which needs a hash that SQL cannot compute,
 * and sets the stamp. Loading the context runs it, so nothing enters the epoch before its seed genomes, and a Worker
 * that dies between the steps loses nothing.
 */
import { hasCell } from "../../model/cell.ts";
import { convertGenome, identify } from "../../model/genes/genome.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { Database } from "./database.ts";
import { storeGenomeSql } from "./genome-sql.ts";
import { genomeOf, layoutFor, storedGenome, storeLayout } from "./layouts.ts";
import { query } from "./query.ts";
import { NEW_STAMP } from "./stamp.ts";

interface Opening {
  archive: number;
  epoch: number;
}

export async function inheritSeedGenomes(db: Database, opening: Opening, spec: Spec): Promise<void> {
  const inserts = (await readInheritance(db, opening, spec)).flatMap((inherited) => {
    const row = { ...inherited, ...opening };
    return [storeGenome(row), insertSeedGenome(row)];
  });
  await db.batch([
    storeLayout(layoutFor(spec)),
    ...inserts,
    deleteEarlierSeedGenomes(opening),
    finishOpening(opening),
  ]);
}

/** The seed genomes that earlier epochs leave to this one. Once it has opened, only the elites among them are found. */
export async function readInheritance(
  db: Database,
  opening: Opening,
  spec: Spec,
): Promise<(Inherited & { genome_hash: string })[]> {
  return (await db.all(selectInherited(opening)))
    .filter((inherited) => hasCell(spec, inherited.cell))
    .map((inherited) => {
      const converted = identify(convertGenome(spec, genomeOf(inherited.genome)));
      return { ...inherited, genome: storedGenome(layoutFor(spec), converted), genome_hash: converted.hash };
    });
}

interface Inherited {
  cell: string;
  genome: string;
  parent_id: string | null;
  generation: number | null;
  mean_s: number | null;
  designed: number;
}

/** A table of each cell's latest elite among those that meet `condition`. SQLite gives the row that has the max(). */
export function latestElitesSql(condition: string): string {
  return `(SELECT *, max(epoch) FROM elites WHERE archive_id = @archive AND ${condition} GROUP BY cell)`;
}

/** Each cell's latest elite, and the designers' seed genomes that were never played. */
const selectInherited = query("archive epoch")<Inherited>(`
  SELECT e.cell, g.genome, e.parent_id, e.generation, e.mean_s, 0 AS designed
  FROM ${latestElitesSql("epoch < @epoch")} e
  JOIN genomes g USING (archive_id, genome_hash)
  UNION ALL
  SELECT s.cell, g.genome, g.parent_id, g.generation, s.mean_s, 1
  FROM seeds s JOIN genomes g USING (archive_id, genome_hash)
  WHERE s.archive_id = @archive AND s.epoch < @epoch AND s.designed`);

const OPENING = "id = @archive AND epoch = @epoch AND stamp IS NULL AND state <> 'deleting'";
const IS_OPENING = `EXISTS (SELECT 1 FROM archives WHERE ${OPENING})`;

const storeGenome = query("archive epoch genome_hash genome parent_id generation")(
  storeGenomeSql(IS_OPENING),
);

const insertSeedGenome = query("archive epoch cell genome_hash mean_s designed")(`
  INSERT INTO seeds (archive_id, epoch, cell, genome_hash, mean_s, designed)
  SELECT @archive, @epoch, @cell, @genome_hash, @mean_s, @designed WHERE ${IS_OPENING}
  ON CONFLICT DO NOTHING`);

const deleteEarlierSeedGenomes = query("archive epoch")(`
  DELETE FROM seeds WHERE archive_id = @archive AND epoch < @epoch AND ${IS_OPENING}`);

const finishOpening = query("archive epoch")(`UPDATE archives SET stamp = ${NEW_STAMP} WHERE ${OPENING}`);
