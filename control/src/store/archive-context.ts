/**
 * How a request takes one trip although it needs the spec first.
 *
 * An archive's context is what is needed to check a request and write its SQL. Each isolate caches it, and
 * the archive's `stamp` changes whenever the context does. A request plans its batch from the cached context.
 * Every write in the batch is guarded by IS_CURRENT, and the batch starts by reading the stamp. If that
 * differs, nothing was written: the context is loaded and the request is planned again. A refusal may be wrong too if the cached
 * context is stale, so the stamp is read before one is sent.
 */

import type { EpochTerms } from "../../model/admission.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import type { Cover } from "../../model/exclusion.ts";
import type { NamedLayout } from "../../model/genes/packing.ts";
import type { MetricNames } from "../../model/metrics.ts";
import { MAIN_ARCHIVE } from "../../protocol/archives.ts";
import { ApiError, orFailure, quote } from "../../protocol/errors.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { Rows } from "./database.ts";
import { inheritSeedGenomes } from "./inheritance.ts";
import type { Invocation } from "./invocation.ts";
import { adoptLayout, layoutFor } from "./layouts.ts";
import { unfinishedExclusionSql } from "./ledger.ts";
import { insertArchive } from "./new-archive.ts";
import { query, type Statement } from "./query.ts";

export interface ArchiveContext extends EpochTerms {
  archive: number;
  stamp: string;
  createdMs: number;
  /** When the epoch began. */
  startedMs: number;
  metricNames: MetricNames;
  /** The epoch's tick limit. It is 0 for none, and null until the first claim decides. */
  maxTicks: number | null;
  /** Whether it had learners before it agreed on that, as an epoch of an earlier release has. */
  wasUnderWay: boolean;
  /** Whether learners and questions are to restart the game for each run. */
  restart: boolean;
  /** By `pairKey`. It holds every open seed genome, and may still hold some that have ended. */
  seedGenomes: Set<string>;
  exclusions: Cover[];
  /** Whether a large exclusion is half applied. Each of its parts changes the stamp. */
  isRecounting: boolean;
  layout: NamedLayout;
}

/** What calibration changes. It does not change the stamp, so every batch reads it afresh. */
export interface Calibrated {
  cvPrior: number;
}

export interface Plan<Answer> {
  statements: Statement[];
  finish(rows: Rows, calibrated: Calibrated): Answer;
  /** One of the statements, if it selects `n1_cv_prior` from CURRENT_PRIOR. The batch then needs no separate check. */
  check?: Statement<PriorCheckRow>;
  /** False when running the batch twice would act twice. */
  repeatable?: boolean;
}

/** The parameters by which SQL names an archive's current epoch. */
export type Scope = Pick<ArchiveContext, "archive" | "epoch" | "stamp">;

export const IN_EPOCH = "archive_id = @archive AND epoch = @epoch";

export function scopeOf({ archive, epoch, stamp }: ArchiveContext): Scope {
  return { archive, epoch, stamp };
}

export function pairKey(genomeHash: string, cell: string): string {
  return `${genomeHash} ${cell}`;
}

/** How often a request is planned again before it gives up. */
export const MAX_ATTEMPTS = 40;
const MAX_CACHED = 500;
const contexts = new Map<string, ArchiveContext>();

export async function transact<Answer>(
  invocation: Invocation,
  name: string,
  planFor: (context: ArchiveContext) => Plan<Answer>,
): Promise<Answer> {
  let context = contexts.get(name) ?? (await loadContext(invocation, name));
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const plan = orFailure(() => planFor(context));
    const refused = plan instanceof ApiError;
    const { statements = [], check: own, repeatable } = refused ? {} : plan;
    const check = own ?? selectCurrentPrior(scopeOf(context));
    const rows = await invocation.db.batch(own ? statements : [check, ...statements], { repeatable });
    const [current] = rows(check);
    if (current) {
      if (refused) throw plan;
      const cvPrior = current.n1_cv_prior ?? context.spec.rules.n1_cv_prior;
      return plan.finish(rows, { cvPrior });
    }
    context = await loadContext(invocation, name);
  }
  throw keepsChanging(name);
}

/** Reads the context afresh. It creates `main` on first use, and finishes an epoch that lacks its seed genomes or its layout. */
export async function loadContext(invocation: Invocation, name: string): Promise<ArchiveContext> {
  contexts.delete(name);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const [row] = await invocation.db.all(selectContext({ name }));
    if (!row) {
      if (name !== MAIN_ARCHIVE) throw new ApiError("not_found", `There is no archive named ${quote(name)}.`);
      await insertArchive({ ...invocation, actor: "system" }, name, DEFAULT_SPEC);
      continue;
    }
    const { archive, stamp } = row;
    const terms = termsIn(row);
    const { epoch, spec } = terms;
    if (stamp === null) {
      await inheritSeedGenomes(invocation.db, { archive, epoch }, spec);
      continue;
    }
    const layout = layoutFor(spec);
    if (row.layout_id !== layout.id) {
      await invocation.db.batch(adoptLayout({ archive, stamp }, layout));
      continue;
    }
    const seeds: [genomeHash: string, cell: string][] = JSON.parse(row.seeds);
    const context: ArchiveContext = {
      ...terms,
      archive,
      stamp,
      createdMs: row.created_ms,
      restart: row.restart === 1,
      seedGenomes: new Set(seeds.map((seed) => pairKey(...seed))),
      exclusions: JSON.parse(row.exclusions),
      wasUnderWay: row.was_under_way === 1,
      isRecounting: row.is_recounting === 1,
      layout,
    };
    if (contexts.size >= MAX_CACHED) contexts.clear();
    contexts.set(name, context);
    return context;
  }
  throw keepsChanging(name);
}

/** From `epochs e`. */
export const TERMS = "e.epoch, e.spec, e.builds, e.patch_ids, e.metric_names, e.max_ticks, e.started_ms";

export type TermsRow = Record<"spec" | "builds" | "patch_ids", string> & {
  epoch: number;
  metric_names: string | null;
  max_ticks: number | null;
  started_ms: number;
};

export function termsIn(
  row: TermsRow,
): EpochTerms & Pick<ArchiveContext, "metricNames" | "maxTicks" | "startedMs"> {
  const spec: Spec = JSON.parse(row.spec);
  return {
    epoch: row.epoch,
    spec,
    builds: JSON.parse(row.builds),
    patchIds: JSON.parse(row.patch_ids),
    startedMs: row.started_ms,
    metricNames: JSON.parse(row.metric_names ?? "null"),
    maxTicks: spec.rules.max_ticks ?? row.max_ticks,
  };
}

export function keepsChanging(name: string): ApiError {
  return new ApiError("unavailable", `Archive ${name} kept changing during this request. Try again.`);
}

export interface PriorCheckRow {
  n1_cv_prior: number | null;
}

/** One row while the context is current, and none otherwise. */
export const CURRENT_PRIOR = `(
  SELECT n1_cv_prior FROM archives JOIN calibration ON archive_id = archives.id
  WHERE archives.id = @archive AND stamp = @stamp)`;

const selectCurrentPrior = query("archive stamp")<PriorCheckRow>(`SELECT n1_cv_prior FROM ${CURRENT_PRIOR}`);

interface ContextRow extends TermsRow {
  archive: number;
  stamp: string | null;
  created_ms: number;
  restart: number;
  seeds: string;
  exclusions: string;
  was_under_way: number;
  is_recounting: number;
  layout_id: string | null;
}

const selectContext = query("name")<ContextRow>(`
  SELECT a.id AS archive, ${TERMS}, a.stamp, a.created_ms, a.restart, a.layout_id,
    EXISTS (SELECT 1 FROM planners WHERE archive_id = a.id AND e.max_ticks IS NULL) AS was_under_way,
    EXISTS (${unfinishedExclusionSql("a.id", "a.epoch")}) AS is_recounting,
    (SELECT json_group_array(json_array(genome_hash, cell))
     FROM seeds WHERE seeds.archive_id = a.id AND seeds.epoch = a.epoch) AS seeds,
    (SELECT json_group_array(json_object('field', field, 'value', value))
     FROM exclusions x WHERE x.archive_id = a.id AND x.epoch = a.epoch AND undone_ms IS NULL) AS exclusions
  FROM archives a JOIN epochs e ON e.archive_id = a.id AND e.epoch = a.epoch
  WHERE a.name = @name AND a.state <> 'deleting'`);

/** The rows of one statement, in the archive's current epoch. */
export function readRows<Row>(
  invocation: Invocation,
  name: string,
  select: (scope: Scope) => Statement<Row>,
): Promise<Row[]> {
  return transact(invocation, name, (context) => {
    const statement = select(scopeOf(context));
    return { statements: [statement], finish: (rows) => rows(statement) };
  });
}
