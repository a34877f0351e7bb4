import { byteLength } from "../../protocol/bytes.ts";
import { invalid, quote, tooLarge } from "../../protocol/errors.ts";
import type { Genome, PostedGenome } from "../../protocol/genome.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Spec } from "../../protocol/spec.ts";
import { findGene } from "./gene-space.ts";
import { canonicalGenome, type IdentifiedGenome, identify } from "./genome.ts";
import { whyNotNumber } from "./number-gene.ts";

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
  for (const [name, value] of Object.entries(posted.genes ?? {})) {
    const gene = findGene(spec, "genes", name);
    const expected = gene ? gene.whyRefused(value) : whyNotNumber(value, "number");
    if (expected)
      throw invalid(
        `${field}.genes.${name}`,
        `must be ${expected}${gene ? "" : ", or a gene of the spec"} (got ${quote(value)})`,
      );
  }
  const identified = identify(canonicalGenome(spec, posted));
  checkSize(identified.text, field, " with its defaults filled in");
  return { ...identified, warnings: [...strayFields(posted), ...departures(spec, identified.genome)] };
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

function departures(spec: Spec, genome: Genome): string[] {
  return (["genes", "weapon_pref"] as const).flatMap((group) =>
    Object.entries(genome[group]).flatMap(([name, value]) => {
      const gene = findGene(spec, group, name);
      const outside = gene?.whyOutside(value);
      if (gene && !outside) return [];
      const subject = `${group === "genes" ? "gene" : "weapon"} ${quote(name)}`;
      return gene ? `${subject} is ${quote(value)}, ${outside}` : `${subject} is not in the spec`;
    }),
  );
}
