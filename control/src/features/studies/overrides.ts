import { applySpecChanges } from "../../../model/spec.ts";
import type { SpecChanges } from "../../../protocol/spec.ts";
import { IN_EPOCH, loadHead, type Scope, scopeOf } from "../../store/archive-context.ts";
import { recordAct } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { renewStamp } from "../../store/stamp.ts";
import { crownHeirs } from "../recount/succession.ts";
import type { Sandbox } from "./sandbox.ts";

/**
 * Changes the rules of a sandbox in the middle of its epoch, which no live archive may. An elite that now has too
 * few samples loses its cell, and every empty cell goes to its best eligible genome. Doing it twice is harmless.
 */
export async function overrideRules(
  sandbox: Sandbox,
  now: number,
  rules: SpecChanges["rules"],
): Promise<void> {
  const { db, name, archive } = sandbox;
  const act = sandbox.actAt(now, "system");
  const head = await loadHead(act, name);
  const spec = applySpecChanges(head.spec, { rules });
  const params: Params = { ...scopeOf(head), ...spec.rules, spec: JSON.stringify(spec) };
  await db.batch([
    ...changes.map((change) => change(params)),
    recordAct(act, archive, "overrides", { rules }),
    crownEmptyCells({ ...head, spec }, now),
    renewStamp(params),
  ]);
}

interface Params extends Scope {
  spec: string;
  min_samples: number;
  candidate_max_samples: number;
}

const crownEmptyCells = crownHeirs(`cell NOT IN (SELECT cell FROM elites WHERE ${IN_EPOCH})`);

const changes = [
  `UPDATE epochs SET spec = @spec WHERE ${IN_EPOCH}`,
  `UPDATE stats SET ranked = NOT ranked WHERE ${IN_EPOCH} AND ranked <> (samples < @candidate_max_samples)`,
  `DELETE FROM elites WHERE ${IN_EPOCH} AND samples < @min_samples`,
].map((sql) => query<Params>(sql));
