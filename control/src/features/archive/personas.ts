import type { Personas, Promotion } from "../../../protocol/personas.ts";
import {
  type Head,
  IN_EPOCH,
  type Plan,
  type Scope,
  scopeOf,
  transact,
} from "../../store/archive-context.ts";
import { only } from "../../store/database.ts";
import { GENOME_COLUMNS, type GenomeRow, parseGenome } from "../../store/genome-sql.ts";
import type { Act } from "../../store/invocation.ts";
import { LAST_SEQ } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { parseSample, SAMPLE_COLUMNS, type SampleRow } from "../../store/sample-sql.ts";
import { planCandidates } from "./candidates.ts";
import { planElites } from "./elites.ts";

const RECENT = 50;
/** An excluded worker that keeps posting must not make this read ever longer. */
const RECENT_AMONG = 1000;
const HISTORY = 100;

/** Every act is an event, so the ledger's position names the archive's state. */
function planVersion(head: Head): Plan<string> {
  const position = selectPosition(scopeOf(head));
  return { statements: [position], finish: (rows) => `${head.stamp}-${only(rows(position)).seq}` };
}

export function readVersion(act: Act, archive: string): Promise<string> {
  return transact(act, archive, planVersion);
}

export function planPersonas(head: Head): Plan<{ version: string; personas: Personas }> {
  const scope = scopeOf(head);
  const version = planVersion(head);
  const elites = planElites(head);
  const candidates = planCandidates(head);
  const pin = selectPin(scope);
  const recent = selectRecent(scope);
  const history = selectHistory(scope);
  return {
    statements: [...[version, elites, candidates].flatMap((plan) => plan.statements), pin, recent, history],
    finish: (rows, moment) => ({
      version: version.finish(rows, moment),
      personas: {
        ok: true,
        epoch: head.epoch,
        min_samples: head.spec.rules.min_samples,
        candidate_max_samples: head.spec.rules.candidate_max_samples,
        elites: elites.finish(rows, moment).elites,
        ...candidates.finish(rows, moment),
        pinned: rows(pin).map(parseGenome)[0] ?? null,
        recent: rows(recent).map(parseSample),
        history: rows(history).reverse(),
      },
    }),
  };
}

const selectPosition = query<Scope, { seq: number }>(`SELECT ${LAST_SEQ} AS seq`);

const selectRecent = query<Scope, SampleRow>(`
  SELECT * FROM (
    SELECT ${SAMPLE_COLUMNS} FROM samples
    WHERE ${IN_EPOCH} ORDER BY seq DESC LIMIT ${RECENT_AMONG})
  WHERE NOT excluded LIMIT ${RECENT}`);

const selectHistory = query<Scope, Promotion>(`
  SELECT ts, cell, name, genome_hash, mean_s, samples FROM promotions
  WHERE ${IN_EPOCH} ORDER BY seq DESC LIMIT ${HISTORY}`);

export const selectPin = query<Scope, GenomeRow & { cell: string }>(`
  SELECT cell, ${GENOME_COLUMNS}
  FROM pins CROSS JOIN genomes g USING (archive_id, genome_hash) WHERE pins.archive_id = @archive`);
