import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { GeneValue, Genome } from "../../protocol/genome.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { Vector } from "../math/vector.ts";
import type { ByGroup, Gene } from "./gene.ts";
import { byName, findGene, genesOf, valueIn } from "./gene-space.ts";
import { roundGene } from "./number-gene.ts";
import { perSpec } from "./per-spec.ts";

/** A canonical genome with its text and hash. */
export interface IdentifiedGenome {
  genome: Genome;
  text: string;
  hash: string;
}

/** Fills missing genes with their defaults, rounds every value and drops weapon preferences of 0. Each value must be of its gene's type. */
export function canonicalGenome(spec: Spec, posted: { v: number } & Partial<ByGroup<GeneValue>>): Genome {
  const genome: Genome = { v: posted.v, genes: {}, weapon_pref: {} };
  for (const gene of genesOf(spec))
    if (gene.group === "genes") genome.genes[gene.name] = gene.round(gene.default);
  for (const [name, value] of Object.entries(posted.genes ?? {})) {
    genome.genes[name] = findGene(spec, "genes", name)?.round(value) ?? roundGene(Number(value));
  }
  for (const [id, value] of Object.entries(posted.weapon_pref ?? {})) {
    const preference = roundGene(Number(value));
    if (preference !== 0) genome.weapon_pref[id] = preference;
  }
  return genome;
}

/** The canonical genome that has the value of `valueFor` for each gene. */
export function buildGenome(spec: Spec, valueFor: (gene: Gene, index: number) => GeneValue): Genome {
  return canonicalGenome(spec, { v: spec.genome_version, ...byName(genesOf(spec), valueFor) });
}

/** Carries a genome into a spec: new genes at their defaults, removed ones dropped, values clamped. */
export function convertGenome(spec: Spec, genome: Genome): Genome {
  return buildGenome(spec, (gene) => valueIn(genome, gene));
}

/** The genome nearest to a point of the unit cube. */
export function fromPoint(spec: Spec, point: Vector): Genome {
  const left = [...point];
  return buildGenome(spec, (gene) => gene.decode(left.splice(0, gene.axes.length)));
}

export function defaultGenome(spec: Spec): Genome {
  return canonicalGenome(spec, { v: spec.genome_version });
}

/** Every claim asks for this several times. */
export const identifiedDefault = /* @__PURE__ */ perSpec((spec) => identify(defaultGenome(spec)));

/** A canonical genome as Godot 4.4 prints it: compact, keys sorted, and a decimal point in every whole number. */
export function canonicalText({ v, genes, weapon_pref }: { v: number } & ByGroup<GeneValue>): string {
  return `{"genes":${valuesText(genes)},"v":${v},"weapon_pref":${valuesText(weapon_pref)}}`;
}

/** `genome` must be canonical. */
export function identify(genome: Genome): IdentifiedGenome {
  const text = canonicalText(genome);
  return { genome, text, hash: bytesToHex(sha256(utf8ToBytes(text)).subarray(0, 8)) };
}

function valuesText(values: Record<string, GeneValue>): string {
  const members = Object.keys(values)
    .sort(byCodePoint)
    .map(
      (name) =>
        `${JSON.stringify(name)}:${JSON.stringify(values[name])}${Number.isInteger(values[name]) ? ".0" : ""}`,
    );
  return `{${members.join(",")}}`;
}

/** The order in which Godot and Python sort keys. JavaScript's own differs above U+FFFF. */
export function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** A worker may post any safe integer, and a child's must be one too, or it could be neither posted nor imported. */
export function generationAfter(parent?: { generation: number }): number {
  return Math.min((parent?.generation ?? 0) + 1, Number.MAX_SAFE_INTEGER);
}
