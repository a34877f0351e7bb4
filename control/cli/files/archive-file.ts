// The forms in which elites leave an archive. elites.ts is the way back in.

import type { ArchiveView } from "../../client/archive-view.ts";
import type { Bundle } from "../../client/bundle.ts";
import { csvText } from "../../client/csv.ts";
import { splitCell } from "../../model/cell.ts";
import { lookUp } from "../../model/genes/gene.ts";
import { genesOf } from "../../model/genes/gene-space.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { mixOf } from "../../model/versus.ts";
import type { GeneValue } from "../../protocol/genome.ts";
import type { Elite } from "../../protocol/personas.ts";

export function archiveFileOf(archive: string, { epoch, spec, restart, elites }: ArchiveView): object {
  return { format: "persona-control/archive", version: 1, archive, epoch, spec, restart, elites };
}

export function bundleOf({ epoch, spec, elites }: ArchiveView): Bundle {
  const bots = elites.map((elite) => ({
    name: elite.name,
    cell: elite.cell,
    genome: elite.genome,
    ...pick(elite, "genome_hash", "verified_s", "verified_low", "verified_high", "verified_samples"),
    ...pick(elite, "target_status", "capped_share"),
  }));
  return {
    format: "persona-control/bundle",
    version: 1,
    epoch,
    default_genome: defaultGenome(spec),
    bots,
    ...(spec.versus && { mix: mixOf(spec) }),
    spec,
  };
}

const pick = (elite: Elite, ...fields: (keyof Elite)[]): object =>
  Object.fromEntries(fields.map((field) => [field, elite[field]]));

/** A row for each elite, and a column for each gene, measure and metric. New columns go last, so that none moves. */
export function csvOf({ spec, elites }: ArchiveView, { bom }: { bom: boolean }): string {
  const readings = (["measures", "metrics"] as const).flatMap((group) =>
    [...new Set(elites.flatMap((elite) => Object.keys(elite[group])))]
      .sort()
      .map((name) => ({ group, name })),
  );
  const rows = elites.map((elite) => ({
    cell: elite.cell,
    ...splitCell(elite.cell),
    ...pick(elite, "name", "epoch", "genome_hash", "parent_id", "generation", "samples", "capped_samples"),
    ...pick(elite, "mean_s", "score_s", "mean_gold", "verified_s", "verified_se", "verified_samples"),
    ...pick(elite, "finder", "build"),
    vs_default: elite.vs_default?.diff,
    vs_default_low: elite.vs_default?.low,
    vs_default_high: elite.vs_default?.high,
    ...Object.fromEntries(
      genesOf(spec).map((gene) => [
        `${gene.group}.${gene.name}`,
        lookUp<GeneValue>(elite.genome, gene) ?? gene.default,
      ]),
    ),
    ...pick(elite, "verified_low", "verified_high", "fidelity", "failed_runs"),
    ...Object.fromEntries(
      readings.map(({ group, name }) => [
        `${group}.${name}`,
        Object.hasOwn(elite[group], name) ? elite[group][name] : null,
      ]),
    ),
    ...pick(elite, "target_status", "capped_share"),
  }));
  return csvText([Object.keys(rows[0] ?? {}), ...rows.map(Object.values)], { bom });
}
