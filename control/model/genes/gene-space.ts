import type { Genome } from "../../protocol/genome.ts";
import type { Spec } from "../../protocol/spec.ts";
import { canonicalGenome, roundGene } from "./genome.ts";

/** One dimension of the search: a gene or a weapon preference. */
export interface Axis {
  group: "genes" | "weapon_pref";
  name: string;
  min: number;
  max: number;
  default: number;
  role?: string;
}

export const WEAPON_RANGE = { min: -1, max: 1, default: 0 };

/** Genes, then weapons. Bounds move inward to a multiple of 0.001, so rounding never leaves a range. */
export function axesOf(spec: Spec): Axis[] {
  const axes = knownAxes.get(spec) ?? listAxes(spec);
  knownAxes.set(spec, axes);
  return axes;
}

/** A claim builds hundreds of genomes from one spec. */
const knownAxes = new WeakMap<Spec, Axis[]>();

function listAxes(spec: Spec): Axis[] {
  const genes = Object.entries(spec.genes).map(([name, gene]): Axis => {
    const [min, max] = [roundGene(gene.min), roundGene(gene.max)];
    return {
      ...gene,
      group: "genes",
      name,
      min: min < gene.min ? roundGene(min + 0.001) : min,
      max: max > gene.max ? roundGene(max - 0.001) : max,
    };
  });
  return [...genes, ...spec.weapons.map((name): Axis => ({ group: "weapon_pref", name, ...WEAPON_RANGE }))];
}

export function clampTo({ min, max }: { min: number; max: number }, value: number): number {
  return Math.min(max, Math.max(min, value));
}

/** The genome's value on an axis, inside its range. */
export function valueOn(axis: Axis, genome: Genome): number {
  const values = genome[axis.group];
  return clampTo(axis, (Object.hasOwn(values, axis.name) ? values[axis.name] : undefined) ?? axis.default);
}

/** The canonical genome with the value that `valueFor` gives on each axis, clamped to its range. */
export function buildGenome(spec: Spec, valueFor: (axis: Axis, index: number) => number): Genome {
  const values: Pick<Genome, Axis["group"]> = { genes: {}, weapon_pref: {} };
  for (const [index, axis] of axesOf(spec).entries()) {
    values[axis.group][axis.name] = clampTo(axis, valueFor(axis, index));
  }
  return canonicalGenome(spec, { v: spec.genome_version, ...values });
}

/** Carries a genome into a spec: new genes at their defaults, removed ones dropped, values clamped. */
export function convertGenome(spec: Spec, genome: Genome): Genome {
  return buildGenome(spec, (axis) => valueOn(axis, genome));
}

/** A genome as a point, with each axis scaled from 0 to 1. */
export function toPoint(axes: Axis[], genome: Genome): number[] {
  return axes.map((axis) => (valueOn(axis, genome) - axis.min) / (axis.max - axis.min));
}

export function fromPoint(spec: Spec, point: readonly number[]): Genome {
  return buildGenome(spec, ({ min, max }, index) => min + (point[index] ?? 0) * (max - min));
}

export function clampUnit(value: number): number {
  return Math.min(1, Math.max(0, value));
}

interface GeneChange {
  axis: Axis;
  from: number;
  to: number;
}

/** Where two genomes differ, the largest share of a range first. */
export function geneChanges(spec: Spec, from: Genome, to: Genome): GeneChange[] {
  const size = ({ axis, from, to }: GeneChange): number => Math.abs(to - from) / (axis.max - axis.min);
  return axesOf(spec)
    .map((axis) => ({ axis, from: valueOn(axis, from), to: valueOn(axis, to) }))
    .filter((change) => change.from !== change.to)
    .sort((a, b) => size(b) - size(a));
}
