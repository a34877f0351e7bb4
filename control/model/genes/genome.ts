import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Genome, PostedGenome } from "../../protocol/genome.ts";
import type { Spec } from "../../protocol/spec.ts";

/** A canonical genome with its text and hash. */
export interface IdentifiedGenome {
  genome: Genome;
  text: string;
  hash: string;
}

/** To the nearest 0.001, halves upward, and never -0. */
export function roundGene(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}

/** Fills missing genes with their defaults, rounds every value and drops weapon preferences of 0. */
export function canonicalGenome(spec: Spec, posted: PostedGenome): Genome {
  const genome: Genome = { v: posted.v, genes: {}, weapon_pref: {} };
  for (const [name, gene] of Object.entries(spec.genes)) genome.genes[name] = roundGene(gene.default);
  for (const [name, value] of Object.entries(posted.genes ?? {})) genome.genes[name] = roundGene(value);
  for (const [id, value] of Object.entries(posted.weapon_pref ?? {}))
    if (roundGene(value) !== 0) genome.weapon_pref[id] = roundGene(value);
  return genome;
}

export function defaultGenome(spec: Spec): Genome {
  return canonicalGenome(spec, { v: spec.genome_version });
}

/** A canonical genome as Godot 4.4 prints it: compact, keys sorted, and a decimal point in every value. */
export function canonicalText({ v, genes, weapon_pref }: Genome): string {
  return `{"genes":${valuesText(genes)},"v":${v},"weapon_pref":${valuesText(weapon_pref)}}`;
}

/** `genome` must be canonical. */
export function identify(genome: Genome): IdentifiedGenome {
  const text = canonicalText(genome);
  return { genome, text, hash: bytesToHex(sha256(utf8ToBytes(text)).subarray(0, 8)) };
}

export function byteLength(text: string): number {
  return utf8ToBytes(text).length;
}

function valuesText(values: Record<string, number>): string {
  const members = Object.keys(values)
    .sort(byCodePoint)
    .map((name) => `${JSON.stringify(name)}:${values[name]}${Number.isInteger(values[name]) ? ".0" : ""}`);
  return `{${members.join(",")}}`;
}

/** The order in which Godot and Python sort keys. JavaScript's own differs above U+FFFF. */
function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
