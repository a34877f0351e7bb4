import { invalid } from "../../protocol/errors.ts";
import type { GeneValue } from "../../protocol/genome.ts";
import type { GeneSpec } from "../../protocol/spec.ts";
import type { Random } from "../math/random.ts";
import type { Vector } from "../math/vector.ts";

/**
 * All that the rest of the code knows of a gene. The search and the judge see only its axes: coordinates that run from
 * 0 to 1, whatever the gene's type and range. A new kind of gene implements this, and takes a line in gene-space.ts.
 */
export interface GeneBehaviour {
  /** Two genes of one kind map values to their axes in the same way, but for their ranges. */
  kind: string;
  default: GeneValue;
  /** The names of its axes. */
  axes: string[];
  /** All its values, if they have no order. */
  options?: GeneValue[];
  /** No value of it prints longer. */
  longest: GeneValue;
  /** Throws if it cannot work as the spec gives it. `field` names it in the spec. */
  check(field: string): void;
  /** How far a search must at least step on its axes for its value to change now and then. It is 0 for a smooth gene. */
  leastStep: number;
  /** Completes "It must be …" for a value that is not of its type. */
  whyRefused(value: GeneValue): string | undefined;
  /** A value of its type as a canonical genome holds it. */
  round(value: GeneValue): GeneValue;
  /** The nearest value in its range, or its default for one of another type. */
  clamp(value: GeneValue): GeneValue;
  /** Completes "The gene is 3, …" for a value that is not in its range. */
  whyOutside(value: GeneValue): string | undefined;
  encode(value: GeneValue): number[];
  /** The value at these coordinates, which may lie beyond 0 and 1. */
  decode(coordinates: Vector): GeneValue;
  /** The value after a step of `share` of its range, as the classic picker takes it. */
  shift(value: GeneValue, share: number, random: Random): GeneValue;
  print(value: GeneValue): string;
}

export type GeneKind = (spec: GeneSpec, name: string) => GeneBehaviour;

/** Refuses the fields of a gene's spec that its kind has no use for. */
export function refuseFields(spec: GeneSpec, unused: (keyof GeneSpec)[], field: string): void {
  const stray = unused.find((name) => spec[name] !== undefined);
  if (stray) throw invalid(`${field}.${stray}`, `does not go with the type ${spec.type ?? "number"}`);
}

/** One of a spec's genes, or its preference for one weapon. */
export interface Gene extends GeneBehaviour {
  /** The part of a genome that holds it. */
  group: "genes" | "weapon_pref";
  name: string;
  /** The role that more of it makes a bot play. */
  role?: string;
}

export type ByGroup<Value> = Record<Gene["group"], Record<string, Value>>;

/** Names come from users, so `constructor` must not find what every object inherits. */
export function lookUp<Value>(
  values: ByGroup<Value>,
  { group, name }: Pick<Gene, "group" | "name">,
): Value | undefined {
  return Object.hasOwn(values[group], name) ? values[group][name] : undefined;
}
