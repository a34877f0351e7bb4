/** A spec's genes, and the unit cube that their axes span. */

import type { GeneValue, Genome } from "../../protocol/genome.ts";
import type { GeneSpec, Spec } from "../../protocol/spec.ts";
import { addScaled } from "../math/vector.ts";
import { boolGene } from "./bool-gene.ts";
import { choiceGene } from "./choice-gene.ts";
import { type ByGroup, type Gene, type GeneBehaviour, type GeneKind, lookUp } from "./gene.ts";
import { numberGene } from "./number-gene.ts";
import { perSpec } from "./per-spec.ts";

const KINDS: Record<string, GeneKind> = {
  number: numberGene,
  int: numberGene,
  bool: boolGene,
  choice: choiceGene,
};

const WEAPON_PREFERENCE = { min: -1, max: 1, default: 0 };

/** One coordinate of the unit cube. */
export interface Axis extends Pick<Gene, "group" | "name" | "role"> {
  gene: Gene;
}

/** A claim builds hundreds of genomes from one spec. */
const spaceOf = /* @__PURE__ */ perSpec(newSpace);

export function behaviourOf(given: GeneSpec, name: string): GeneBehaviour {
  // A client may meet a type that only a later Worker knows.
  return (KINDS[given.type ?? "number"] ?? numberGene)(given, name);
}

function newSpace(spec: Spec): { genes: Gene[]; axes: Axis[]; byName: ByGroup<Gene> } {
  const geneOf = (group: Gene["group"], name: string, given: GeneSpec): Gene => ({
    ...behaviourOf(given, name),
    group,
    name,
    role: given.role,
  });
  const genes = [
    ...Object.entries(spec.genes).map(([name, given]) => geneOf("genes", name, given)),
    ...spec.weapons.map((name) => geneOf("weapon_pref", name, WEAPON_PREFERENCE)),
  ];
  const axes = genes.flatMap((gene) =>
    gene.axes.map((name) => ({ group: gene.group, name, role: gene.role, gene })),
  );
  return { genes, axes, byName: byName(genes, (gene) => gene) };
}

/** The genes in the spec's order, and then the weapon preferences. */
export function genesOf(spec: Spec): Gene[] {
  return spaceOf(spec).genes;
}

export function axesOf(spec: Spec): Axis[] {
  return spaceOf(spec).axes;
}

export function findGene(spec: Spec, group: Gene["group"], name: string): Gene | undefined {
  return lookUp(spaceOf(spec).byName, { group, name });
}

/** A value for each of some genes or axes, laid out as in a genome. */
export function byName<Item extends Pick<Gene, "group" | "name">, Value>(
  items: Item[],
  valueFor: (item: Item, index: number) => Value,
): ByGroup<Value> {
  const values: ByGroup<Value> = { genes: {}, weapon_pref: {} };
  for (const [index, item] of items.entries()) values[item.group][item.name] = valueFor(item, index);
  return values;
}

/** The genome's value of a gene, within its range. */
export function valueIn(genome: Genome, gene: Gene): GeneValue {
  return gene.clamp(lookUp<GeneValue>(genome, gene) ?? gene.default);
}

export function toPoint(spec: Spec, genome: Genome): number[] {
  const point: number[] = [];
  for (const gene of genesOf(spec)) point.push(...gene.encode(valueIn(genome, gene)));
  return point;
}

export function defaultPoint(spec: Spec): number[] {
  return genesOf(spec).flatMap((gene) => gene.encode(gene.round(gene.default)));
}

interface GeneChange {
  gene: Gene;
  from: GeneValue;
  to: GeneValue;
}

/** Where two genomes differ, the largest share of a range first. */
export function geneChanges(spec: Spec, from: Genome, to: Genome): GeneChange[] {
  const size = ({ gene, from, to }: GeneChange): number =>
    Math.max(...addScaled(gene.encode(to), gene.encode(from), -1).map(Math.abs));
  return genesOf(spec)
    .map((gene) => ({ gene, from: valueIn(from, gene), to: valueIn(to, gene) }))
    .filter((change) => change.from !== change.to)
    .sort((a, b) => size(b) - size(a));
}

/** The stretch of another spec's axis that this one covers, or nothing if that one has no such values. */
export function spanIn(other: Spec, { gene }: Axis): [from: number, to: number] | undefined {
  const theirs = findGene(other, gene.group, gene.name);
  if (theirs?.kind !== gene.kind) return undefined;
  // An option's axis, and a switch's, means the same in any spec that has it.
  if (typeof gene.default !== "number") return [0, 1];
  const [low, high] = [gene.decode([0]), gene.decode([1])];
  if (theirs.whyOutside(low) || theirs.whyOutside(high)) return undefined;
  // The axis may reach beyond its lowest and highest values.
  const [ownLow = 0, ownHigh = 1, theirLow = 0, theirHigh = 1] = [gene, theirs].flatMap(({ encode }) =>
    [low, high].flatMap(encode),
  );
  const stretch = (theirHigh - theirLow) / (ownHigh - ownLow);
  return [theirLow - stretch * ownLow, theirLow + stretch * (1 - ownLow)];
}

/** For each axis, how far a search must at least step to change its gene now and then. */
export function leastSteps(spec: Spec): number[] {
  return axesOf(spec).map(({ gene }) => gene.leastStep);
}
