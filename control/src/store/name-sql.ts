/**
 * A bot is named for its cell and generation, as in `Tank-Strong #14`. If another bot has had that name in the epoch, it also gets
 * the start of its hash, as in `Tank-Strong-3fa9c2 #14`. So a bot that wins a cell back has the name that it had.
 */

import { IN_EPOCH } from "./archive-context.ts";
import { memberSql } from "./rules-sql.ts";

export function plainNameSql(cell: string, generation: string, title = memberSql("@titles", cell)): string {
  return `(${title} || ' #' || ${generation})`;
}

const markOf = (genomeHash: string): string => `'-' || substr(${genomeHash}, 1, 6) || ' #'`;

/** Whether `names` and `wanderers` cover all of the epoch. They came with the lists of metrics, which an earlier release's epoch lacks. */
export const IS_INDEXED = `(SELECT metric_names IS NOT NULL FROM epochs WHERE ${IN_EPOCH})`;

/** Where one statement may give a name twice, `unstored` is the genome that it gave this one to first. */
export function uniqueNameSql(plainName: string, genomeHash: string, unstored = "NULL"): string {
  const bearersIn = (table: string): string =>
    `(SELECT group_concat(DISTINCT bearer.genome_hash) FROM ${table} bearer WHERE ${IN_EPOCH} AND bearer.name = ${plainName})`;
  const bearers = `coalesce(iif(${IS_INDEXED}, ${bearersIn("names")}, ${bearersIn("promotions")}), ${unstored})`;
  return `replace(${plainName}, ' #', iif(@unique_names AND ${bearers} <> ${genomeHash}, ${markOf(genomeHash)}, ' #'))`;
}

export function isMarkedSql(name: string, genomeHash: string): string {
  return `instr(${name}, ${markOf(genomeHash)})`;
}
