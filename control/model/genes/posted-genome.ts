import { invalid, quote, tooLarge } from "../../protocol/errors.ts";
import type { Genome, PostedGenome } from "../../protocol/genome.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Spec } from "../../protocol/spec.ts";
import { WEAPON_RANGE } from "./gene-space.ts";
import { byteLength, canonicalGenome, type IdentifiedGenome, identify, roundGene } from "./genome.ts";

export interface AdmittedGenome extends IdentifiedGenome {
  warnings: string[];
}

/** Checks a caller's genome. What the spec lacks is kept, with a warning: games change before specs do. */
export function admitGenome(spec: Spec, posted: PostedGenome, field = "genome"): AdmittedGenome {
  if (posted.v !== spec.genome_version) {
    throw invalid(
      `${field}.v`,
      `must be ${spec.genome_version}, the spec's genome_version (got ${posted.v})`,
    );
  }
  checkSize(JSON.stringify(posted), field, "");
  const identified = identify(canonicalGenome(spec, posted));
  checkSize(identified.text, field, " with its defaults filled in");
  return { ...identified, warnings: [...strayFields(posted), ...departures(spec, identified.genome)] };
}

/** The `warnings` field of an answer, which is left out when there are none. */
export function warningsField(warnings: string[]): { warnings?: string[] } {
  return warnings.length > 0 ? { warnings } : {};
}

function checkSize(text: string, field: string, form: string): void {
  // No character takes more than three bytes, so most genomes need no counting.
  if (3 * text.length <= LIMITS.genomeBytes) return;
  const bytes = byteLength(text);
  if (bytes > LIMITS.genomeBytes) {
    throw tooLarge(field, `must be at most ${LIMITS.genomeBytes} bytes${form} (got ${bytes})`);
  }
}

/** Genes in the wrong place would make a whole fleet count as the default genome. */
function strayFields({ v, genes, weapon_pref, ...others }: PostedGenome): string[] {
  const [stray] = Object.keys(others);
  return genes === undefined && stray !== undefined
    ? [`the genome has no "genes", and its ${quote(stray)} is ignored`]
    : [];
}

function departures(spec: Spec, { genes, weapon_pref }: Genome): string[] {
  return [
    ...Object.entries(genes).flatMap(([name, value]) =>
      departure("gene", name, value, Object.hasOwn(spec.genes, name) ? spec.genes[name] : undefined),
    ),
    ...Object.entries(weapon_pref).flatMap(([id, value]) =>
      departure("weapon", id, value, spec.weapons.includes(id) ? WEAPON_RANGE : undefined),
    ),
  ];
}

function departure(
  kind: string,
  name: string,
  value: number,
  range?: { min: number; max: number },
): string[] {
  if (!range) return [`${kind} ${quote(name)} is not in the spec`];
  if (value >= roundGene(range.min) && value <= roundGene(range.max)) return [];
  return [`${kind} ${quote(name)} is ${value}, outside its range of ${range.min} to ${range.max}`];
}
