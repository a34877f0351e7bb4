/**
 * The types that a game sees. Its genes are numbers unless it says otherwise, as in
 * `createClient<{ lookahead: number; opening: "rush" | "eco" }>(…)`.
 */
import type * as evaluator from "../protocol/evaluator.ts";
import type * as genome from "../protocol/genome.ts";
import type * as knobs from "../protocol/knobs.ts";
import type * as personas from "../protocol/personas.ts";
import type * as spec from "../protocol/spec.ts";
import type * as view from "./archive-view.ts";
import type * as bundle from "./bundle.ts";
import type * as client from "./client.ts";
import type * as run from "./run.ts";

export type Numbers = Record<string, number>;

type NumberGene = Record<"min" | "max" | "default", number>;

/** `T`, with these genes in every genome that it holds or gives. */
type With<T, Genes> = T extends (...args: infer Args) => infer Result
  ? (...args: Args) => With<Result, Genes>
  : T extends Promise<infer Value>
    ? Promise<With<Value, Genes>>
    : T extends genome.Genome
      ? Omit<T, "genes"> & { genes: Genes }
      : T extends spec.GeneSpec
        ? Genes extends Numbers
          ? Omit<T, keyof NumberGene> & NumberGene
          : T
        : T extends object
          ? { [Key in keyof T]: With<T[Key], Genes> }
          : T;

export type Genome<Genes = Numbers> = With<genome.Genome, Genes>;
/** A job holds only the knobs that differ from their default, so read them as `{ ...defaults, ...order.knobs }`. */
export type Order<Genes = Numbers, Knobs = knobs.Knobs> = With<Omit<evaluator.Order, "knobs">, Genes> & {
  knobs?: Partial<Knobs>;
};
export type Elite<Genes = Numbers> = With<personas.Elite, Genes>;
export type Candidate<Genes = Numbers> = With<personas.Candidate, Genes>;
export type Spec<Genes = Numbers> = With<spec.Spec, Genes>;
export type ArchiveView<Genes = Numbers> = With<view.ArchiveView, Genes>;
export type Bundle<Genes = Numbers> = With<bundle.Bundle, Genes>;
export type Run<Genes = Numbers> = With<run.Run, Genes>;
export type PersonaClient<Genes = Numbers> = With<client.PersonaClient, Genes>;

/** `finish` also takes one that has `value` in place of `survival_s`. */
export type RunOutcome = evaluator.RunOutcome & { survival_s: number };

/** Which genes a spec has is known only at run time, so the game's word is taken for it. */
export function withGenes<Genes>(untyped: client.PersonaClient): PersonaClient<Genes> {
  return untyped as unknown as PersonaClient<Genes>;
}
