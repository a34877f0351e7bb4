import * as z from "zod";
import { cellsOf, checkCell } from "../../../model/cell.ts";
import { cellMetrics, verdictOf } from "../../../model/lab/expectations.ts";
import {
  CellResult,
  type Definition,
  type ExperimentResults,
  Holder,
} from "../../../protocol/experiments.ts";
import { Scale } from "../../../protocol/spec.ts";
import { loadContext, transact } from "../../store/archive-context.ts";
import { only } from "../../store/database.ts";
import { eventsAfter } from "../../store/ledger.ts";
import { query } from "../../store/query.ts";
import { planElites } from "../archive/elites.ts";
import type { Sandbox } from "./sandbox.ts";

const Held = Holder.extend({ cell: z.string() });
type Held = z.infer<typeof Held>;

export interface Holders {
  before: Held[];
  recorded: Pick<Held, "cell" | "name" | "genome_hash">[];
}

export async function readHolders({ name, invocationAt }: Sandbox): Promise<Held[]> {
  const { elites } = await transact(invocationAt(0, "system"), name, planElites);
  return elites.map((elite) => Held.parse(elite));
}

/** It holds no times or ids, so two runs of one experiment can be compared whole. */
export async function reportOn(
  sandbox: Sandbox,
  { expectations, stimuli, overrides }: Definition,
  { before, recorded }: Holders,
): Promise<ExperimentResults> {
  const { epoch, spec } = await loadContext(sandbox.invocationAt(0, "system"), sandbox.name);
  for (const [index, { cell }] of expectations.entries()) {
    if (cell !== undefined) checkCell(spec, cell, `expectations.${index}.cell`);
  }
  const after = await readHolders(sandbox);
  const hasRecord = !stimuli?.results;
  const cells = cellsOf(spec).map((cell) => {
    const holderIn = (list: { cell: string }[]): object | null =>
      list.find((held) => held.cell === cell) ?? null;
    return CellResult.parse({
      cell,
      before: holderIn(before),
      after: holderIn(after),
      recorded: hasRecord ? holderIn(recorded) : null,
    });
  });
  const { n1_cv_prior, ...counts } = only(await sandbox.db.all(selectCounts(sandbox)));
  const metrics = {
    ...counts,
    ...cellMetrics(cells, { hasRecord }),
    n1_cv_prior: overrides?.rules?.n1_cv_prior ?? n1_cv_prior ?? spec.rules.n1_cv_prior,
  };
  const verdicts = expectations.map((expectation) => verdictOf(expectation, metrics, cells));
  return {
    passed: verdicts.every(({ passed }) => passed),
    verdicts,
    epoch,
    objective: Scale.parse(spec.objective),
    metrics,
    cells,
  };
}

interface Counts {
  runs: number;
  promotions: number;
  judges_crowned: number;
  n1_cv_prior: number | null;
}

const selectCounts = query("archive")<Counts>(`
  SELECT count(*) FILTER (WHERE kind = 'result') AS runs, count(*) FILTER (WHERE kind = 'promotion') AS promotions,
    count(*) FILTER (WHERE kind = 'judge_promotion') AS judges_crowned,
    (SELECT n1_cv_prior FROM calibration WHERE archive_id = @archive) AS n1_cv_prior
  FROM events WHERE ${eventsAfter("0")}`);
