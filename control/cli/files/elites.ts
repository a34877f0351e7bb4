/** The bots that a question plays: those of the live archive, an export or a bundle. */
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { cellTitle, checkCell } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { findGene } from "../../model/genes/gene-space.ts";
import { admitGenome } from "../../model/genes/posted-genome.ts";
import { applySpecChanges, freshSpec } from "../../model/spec.ts";
import { invalid, quote } from "../../protocol/errors.ts";
import { Cell, optional } from "../../protocol/fields.ts";
import { PostedGenome } from "../../protocol/genome.ts";
import { type Spec, SpecChanges } from "../../protocol/spec.ts";
import { validate } from "../../protocol/validate.ts";
import type { Elites } from "../../questions/question.ts";
import { type GlobalFlags, placeOf } from "../terminal/command.ts";
import { badInput } from "../terminal/exit.ts";
import { readJsonFile } from "./json-file.ts";
import { readFilled } from "./live-elites.ts";
import { readSpecFile } from "./spec-file.ts";

export interface ElitesFlags extends GlobalFlags {
  archiveFile?: string;
  spec?: string;
  epoch?: number;
}

/** It refuses when there are none. */
export async function elitesFor(flags: ElitesFlags): Promise<Elites> {
  if (flags.archiveFile === undefined && flags.spec !== undefined)
    throw badInput("--spec goes with --archive-file. A live archive has its own.");
  if (flags.archiveFile === undefined) {
    const live = await readFilled(flags, flags.epoch);
    return { ...live, archive: placeOf(flags).archive, metrics: metricsOf(live.elites) };
  }
  const found = readArchiveFile(flags.archiveFile, flags.spec);
  if (found.elites.length === 0) throw badInput(`${flags.archiveFile} has no elites.`);
  return found;
}

const Figures = optional(z.record(z.string(), z.unknown()));
const Bots = z.array(
  z.object({
    cell: Cell,
    name: optional(z.string()),
    genome: PostedGenome,
    metrics: Figures,
    measures: Figures,
  }),
);

/** A bundle's bots have no figures. */
function metricsOf(bots: { metrics?: object; measures?: object }[]): string[] | undefined {
  if (bots.every(({ metrics }) => !metrics)) return undefined;
  return [
    ...new Set([
      "gold",
      ...bots.flatMap(({ metrics, measures }) => Object.keys({ ...metrics, ...measures })),
    ]),
  ];
}

const ArchiveFile = z.object({
  version: optional(z.literal(1, "must be 1; a later personactl wrote this file")),
  archive: optional(z.string()),
  epoch: optional(z.int()),
  spec: optional(SpecChanges),
  restart: optional(z.boolean()),
  elites: optional(Bots),
  bots: optional(Bots),
});

/** Reads an export or a bundle. A saved `GET /personas` has no spec, and nor has a bundle of the first release. */
export function readArchiveFile(path: string, specPath?: string): Elites {
  // A spec file does not say whether the bots' steps were counted from each gene's min, or from 0 as in older epochs.
  const given =
    specPath === undefined
      ? []
      : [freshSpec, applySpecChanges].map((specOf) => readSpecFile(specPath, DEFAULT_SPEC, specOf));
  return readJsonFile(path, (value) => {
    const file = validate(ArchiveFile, value, "the file");
    const list = file.bots ? "bots" : "elites";
    const bots = file[list];
    if (!bots) throw invalid("elites", "is required");
    const movesNoGene = (spec: Spec): boolean =>
      bots.every(({ genome }, index) =>
        isDeepStrictEqual(admitGenome(spec, genome, `${list}.${index}.genome`).genome.genes, genome.genes),
      );
    const spec = given.find(movesNoGene) ?? given[0] ?? applySpecChanges(DEFAULT_SPEC, file.spec);
    const isGuessed = given.length === 0 && !file.spec;
    const elites = bots.map(({ cell, name, genome: posted }, index) => {
      const field = `${list}.${index}`;
      const genes = Object.keys(posted.genes ?? {});
      const unknown = genes.filter((gene) => !findGene(spec, "genes", gene));
      if (!isGuessed && 2 * unknown.length > genes.length)
        throw invalid(
          field,
          `is another game's: the spec lacks ${unknown.length} of its ${genes.length} genes, such as ${quote(unknown[0])}`,
        );
      // The default genome would be the wrong game's.
      const [departure] =
        unknown.length > 0
          ? [`gene ${quote(unknown[0])} is not in the spec`]
          : admitGenome(spec, posted, `${field}.genome`).warnings;
      if (isGuessed && departure)
        throw invalid(field, `is not the arena's (${departure}), and the file has no spec. Give --spec.`);
      const { genome, hash } = admitGenome(spec, posted, `${field}.genome`);
      checkCell(spec, cell, `${field}.cell`);
      if (bots.findIndex((other) => other.cell === cell) < index)
        throw invalid(`${field}.cell`, "has an elite already, earlier in the file");
      return { cell, name: name ?? cellTitle(cell), genome, genome_hash: hash };
    });
    return {
      archive: file.archive ?? basename(path),
      epoch: file.epoch ?? null,
      spec,
      restart: file.restart,
      elites,
      metrics: metricsOf(bots),
    };
  });
}
