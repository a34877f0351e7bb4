/**
 * How a backup or a large snapshot copies an archive as of one moment, although no transaction may read all of it.
 *
 * Its rows are first copied page by page, while results go on arriving. Those results change only rows that their samples
 * name, so one last transaction can copy those again, with the few tables that change in other ways. The events that rewrite older
 * rows are rare, and the copy starts over after one.
 */

import type { TableName } from "../../../snapshot/tables.ts";
import { IN_EPOCH } from "../../store/archive-context.ts";
import { latestOfKinds } from "../../store/ledger.ts";

/** A copy that began before this seq is void. */
export const REWRITTEN_SEQ = latestOfKinds(["epoch", "prune", "exclusion", "repair"]);

const IS_NEW = "epoch = @epoch AND seq > @since AND seq <= @until";

/** The genomes that the samples from `@since` to `@until` played. */
export const PLAYED = `SELECT genome_hash FROM samples WHERE archive_id = @archive AND ${IS_NEW}`;

/** Those, and the genomes that may have been added with no sample. */
export const RECENT_GENOMES = `${PLAYED}
  UNION ${["jobs", "seeds", "pins"].map((table) => `SELECT genome_hash FROM ${table} WHERE archive_id = @archive`).join(" UNION ")}
  UNION SELECT genome_hash FROM failures WHERE ${IN_EPOCH}`;

/** Conditions on a table's rows. */
interface Copying {
  /** Those that are copied page by page, by a copy that began at `@since`. */
  paged?: string;
  /** Those that the samples up to `@until` have added or changed. */
  changed?: string;
  /** Those that may change with no sample, which only the last transaction can copy. It includes the `changed` ones. */
  last?: string;
}

const LOG = { paged: "+seq <= @since", changed: IS_NEW };
export const BY_GENOME = { paged: "true", changed: `epoch = @epoch AND genome_hash IN (${PLAYED})` };
const BY_EPOCH = { paged: "epoch < @epoch", last: "epoch = @epoch" };
const FIXED = { paged: "true" };
/** Reports are no part of what the lab works on, and would soon outweigh it. So backups hold them, and snapshots do not. */
export const REPORTS = { paged: "seq <= @since", changed: "seq > @since AND seq <= @until" };
const SMALL = { last: "true" };

export const COPYING: Record<TableName, Copying> = {
  epochs: BY_EPOCH,
  calibration: SMALL,
  exclusions: BY_EPOCH,
  judges: SMALL,
  judge_sums: SMALL,
  planners: SMALL,
  elites: BY_EPOCH,
  promotions: LOG,
  seeds: SMALL,
  pins: SMALL,
  jobs: SMALL,
  genomes: {
    paged: "true",
    changed: `genome_hash IN (${PLAYED})`,
    last: `genome_hash IN (${RECENT_GENOMES})`,
  },
  stats: BY_GENOME,
  audits: BY_GENOME,
  audit_details: BY_GENOME,
  bases: FIXED,
  failures: BY_EPOCH,
  crashes: SMALL,
  samples: LOG,
  inherited: FIXED,
  questions: REPORTS,
  question_texts: REPORTS,
};
