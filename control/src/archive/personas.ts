import type { Personas, Promotion } from "../core/wire/personas.ts";
import { query } from "../db/query.ts";
import type { Act } from "../ledger/append.ts";
import { planCandidates } from "./candidates.ts";
import { planElites } from "./elites.ts";
import { parseGenome } from "./genome-sql.ts";
import { type Head, type Moment, type Scope, scopeOf, transact } from "./head.ts";
import { selectPin } from "./pin.ts";
import { parseSample, SAMPLE_COLUMNS, type SampleRow } from "./sample-sql.ts";

const RECENT = 50;
const HISTORY = 100;

/** Every act is an event, so the ledger's position names the archive's state. */
function versionOf({ stamp }: Head, { lastSeq }: Moment): string {
  return `${stamp}-${lastSeq}`;
}

export function readVersion(act: Act, archive: string): Promise<string> {
  return transact(act, archive, (head) => ({
    statements: [],
    finish: (_, moment) => versionOf(head, moment),
  }));
}

export function readPersonas(act: Act, archive: string): Promise<{ version: string; personas: Personas }> {
  return transact(act, archive, (head) => {
    const scope = scopeOf(head);
    const elites = planElites(head);
    const candidates = planCandidates(head);
    const pin = selectPin(scope);
    const recent = selectRecent(scope);
    const history = selectHistory(scope);
    return {
      statements: [...elites.statements, ...candidates.statements, pin, recent, history],
      finish: (rows, moment) => ({
        version: versionOf(head, moment),
        personas: {
          ok: true,
          epoch: head.epoch,
          min_samples: head.spec.rules.min_samples,
          candidate_max_samples: head.spec.rules.candidate_max_samples,
          elites: elites.finish(rows, moment),
          ...candidates.finish(rows, moment),
          pinned: rows(pin).map(parseGenome)[0] ?? null,
          recent: rows(recent).map(parseSample),
          history: rows(history).reverse(),
        },
      }),
    };
  });
}

const selectRecent = query<Scope, SampleRow>(`
  SELECT ${SAMPLE_COLUMNS} FROM samples
  WHERE archive_id = @archive AND epoch = @epoch ORDER BY seq DESC LIMIT ${RECENT}`);

const selectHistory = query<Scope, Promotion>(`
  SELECT ts, cell, name, genome_hash, mean_s, samples FROM promotions
  WHERE archive_id = @archive AND epoch = @epoch ORDER BY seq DESC LIMIT ${HISTORY}`);
