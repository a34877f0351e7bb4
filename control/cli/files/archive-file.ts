// The forms in which elites leave an archive, and the way back in.

import { basename } from "node:path";
import { z } from "zod";
import type { ArchiveView } from "../../client/archive-view.ts";
import type { Bundle } from "../../client/bundle.ts";
import { csvText } from "../../client/csv.ts";
import { cellTitle, checkCell, splitCell } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { lookUp } from "../../model/genes/gene.ts";
import { genesOf } from "../../model/genes/gene-space.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { admitGenome } from "../../model/genes/posted-genome.ts";
import { applySpecChanges } from "../../model/spec.ts";
import { invalid } from "../../protocol/errors.ts";
import { Cell, optional } from "../../protocol/fields.ts";
import { type GeneValue, PostedGenome } from "../../protocol/genome.ts";
import type { Elite } from "../../protocol/personas.ts";
import { type Spec, SpecChanges } from "../../protocol/spec.ts";
import { validate } from "../../protocol/validate.ts";
import { readJsonFile } from "./json-file.ts";
import { readSpecFile } from "./spec-file.ts";

export function archiveFileOf(archive: string, { epoch, spec, elites }: ArchiveView): object {
  return { format: "persona-control/archive", version: 1, archive, epoch, spec, elites };
}

export function bundleOf({ epoch, spec, elites }: ArchiveView): Bundle {
  const bots = elites.map(
    ({ name, cell, genome, genome_hash, verified_s, verified_low, verified_high, verified_samples }) => ({
      name,
      cell,
      genome,
      genome_hash,
      verified_s,
      verified_low,
      verified_high,
      verified_samples,
    }),
  );
  return { format: "persona-control/bundle", version: 1, epoch, default_genome: defaultGenome(spec), bots };
}

const CSV_FIELDS = [
  "name",
  "epoch",
  "genome_hash",
  "parent_id",
  "generation",
  "samples",
  "capped_samples",
  "mean_s",
  "score_s",
  "mean_gold",
  "verified_s",
  "verified_se",
  "verified_samples",
  "finder",
  "build",
] as const;

/** These follow the genes, so that no earlier column moves. */
const LATER_CSV_FIELDS = ["verified_low", "verified_high", "fidelity", "failed_runs"] as const;

/** A row for each elite, and a column for each gene, measure and metric. */
export function csvOf({ spec, elites }: ArchiveView, { bom }: { bom: boolean }): string {
  const genes = genesOf(spec);
  const readings = (["measures", "metrics"] as const).flatMap((group) =>
    [...new Set(elites.flatMap((elite) => Object.keys(elite[group])))]
      .sort()
      .map((name) => ({ group, name })),
  );
  const head = [
    "cell",
    "role",
    "skill",
    ...CSV_FIELDS,
    "vs_default",
    "vs_default_low",
    "vs_default_high",
    ...genes.map(({ group, name }) => `${group}.${name}`),
    ...LATER_CSV_FIELDS,
    ...readings.map(({ group, name }) => `${group}.${name}`),
  ];
  const rows = elites.map((elite) => [
    elite.cell,
    ...Object.values(splitCell(elite.cell)),
    ...CSV_FIELDS.map((field) => elite[field]),
    elite.vs_default?.diff,
    elite.vs_default?.low,
    elite.vs_default?.high,
    ...genes.map((gene) => lookUp<GeneValue>(elite.genome, gene) ?? gene.default),
    ...LATER_CSV_FIELDS.map((field) => elite[field]),
    ...readings.map(({ group, name }) => (Object.hasOwn(elite[group], name) ? elite[group][name] : null)),
  ]);
  return csvText([head, ...rows], { bom });
}

export interface Elites {
  archive: string;
  epoch: number | null;
  spec: Spec;
  elites: Pick<Elite, "cell" | "name" | "genome" | "genome_hash">[];
}

const ArchiveFile = z.object({
  version: optional(z.literal(1, "must be 1; a later personactl wrote this file")),
  archive: optional(z.string()),
  epoch: optional(z.int()),
  spec: optional(SpecChanges),
  elites: z.array(z.object({ cell: Cell, name: optional(z.string()), genome: PostedGenome })),
});

/** Reads what `export` wrote, or a saved `GET /personas`, which has no spec. */
export function readArchiveFile(path: string, specPath?: string): Elites {
  const given = specPath === undefined ? undefined : readSpecFile(specPath, DEFAULT_SPEC);
  return readJsonFile(path, (value) => {
    const file = validate(ArchiveFile, value, "the file");
    const spec = given ?? applySpecChanges(DEFAULT_SPEC, file.spec);
    const isGuessed = !given && !file.spec;
    const elites = file.elites.map(({ cell, name, genome: posted }, index) => {
      const field = `elites.${index}`;
      const { genome, hash, warnings } = admitGenome(spec, posted, `${field}.genome`);
      // The default genome would be the wrong game's.
      if (isGuessed && warnings.length > 0) {
        throw invalid(field, `is not the arena's (${warnings[0]}), and the file has no spec. Give --spec.`);
      }
      checkCell(spec, cell, `${field}.cell`);
      if (file.elites.findIndex((other) => other.cell === cell) < index) {
        throw invalid(`${field}.cell`, "has an elite already, earlier in the file");
      }
      return { cell, name: name ?? cellTitle(cell), genome, genome_hash: hash };
    });
    return { archive: file.archive ?? basename(path), epoch: file.epoch ?? null, spec, elites };
  });
}
