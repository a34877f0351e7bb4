/** Fleet priors: for each set of gene names, which genes tend to carry signal. They name no archive. */
import { type Axis, axesOf } from "../../model/genes/gene-space.ts";
import type { Vector } from "../../model/math/vector.ts";
import type { Prior } from "../../protocol/calibration.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { Database } from "./database.ts";
import { query } from "./query.ts";

type GeneName = [group: Axis["group"], name: string];

/** The spec's genes in an order that does not depend on how it lists them. */
function sortedGenes(spec: Spec): { name: GeneName; index: number }[] {
  return axesOf(spec)
    .map(({ group, name }, index) => ({ name: [group, name] satisfies GeneName, index }))
    .sort((a, b) => (a.name.join() < b.name.join() ? -1 : 1));
}

function keyOf(spec: Spec): string {
  return JSON.stringify(sortedGenes(spec).map(({ name }) => name));
}

export async function readPriors(db: Database): Promise<Prior[]> {
  return (await db.all(selectPriors({}))).map(toPrior);
}

export async function readPrior(db: Database, spec: Spec): Promise<Prior | undefined> {
  return (await db.all(selectPrior({ genes: keyOf(spec) }))).map(toPrior)[0];
}

/** What so many outcomes showed of a spec's genes, as `fleet_priors` holds it. */
export function priorRow(spec: Spec, signals: Vector, samples: number): PriorRow {
  return {
    samples,
    genes: keyOf(spec),
    signals: JSON.stringify(sortedGenes(spec).map(({ index }) => signals[index])),
  };
}

export interface PriorRow {
  genes: string;
  samples: number;
  signals: string;
}

function toPrior(row: PriorRow): Prior {
  const genes: GeneName[] = JSON.parse(row.genes);
  const signals: number[] = JSON.parse(row.signals);
  const prior: Prior = { samples: row.samples, signal: { genes: {}, weapon_pref: {} } };
  for (const [index, [group, name]] of genes.entries())
    prior.signal[group][name] = Number(signals[index]?.toFixed(3));
  return prior;
}

const selectPriors = query()<PriorRow>(
  "SELECT genes, samples, signals FROM fleet_priors ORDER BY samples DESC",
);

const selectPrior = query("genes")<PriorRow>(
  "SELECT genes, samples, signals FROM fleet_priors WHERE genes = @genes",
);
