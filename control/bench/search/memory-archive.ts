import type { Random } from "../../model/math/random.ts";
import { type Aggregate, merge, NO_SAMPLES, standardError } from "../../model/math/statistics.ts";
import { goalOf, hopefulScore } from "../../model/objective.ts";
import type { Pinned } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { classicPick } from "../../search/classic/classic-picker.ts";

export interface Member extends Pinned, Aggregate {
  score: number;
  bound: number;
}

/** The server's ranking without a server, so that baselines run quickly. A test holds it to the Worker's. */
export class MemoryArchive {
  readonly #spec: Spec;
  readonly #members = new Map<string, Member>();
  readonly #elites = new Map<string, Member>();

  constructor(spec: Spec) {
    this.#spec = spec;
  }

  get elites(): Member[] {
    return [...this.#elites.values()];
  }

  get candidates(): Member[] {
    return [...this.#members.values()].filter(
      (member) =>
        member.samples < this.#spec.rules.candidate_max_samples && this.#elites.get(member.cell) !== member,
    );
  }

  pick(random: Random): ReturnType<typeof classicPick> {
    const { elites, candidates } = this;
    const best = candidates.length > 0 ? [candidates.reduce((a, b) => (b.bound > a.bound ? b : a))] : [];
    return classicPick(this.#spec, { elites, candidates: best, pinned: null }, random);
  }

  add(entry: Pinned, value: number): Member {
    const key = `${entry.genome_hash} ${entry.cell}`;
    const member = this.#members.get(key) ?? { ...entry, ...NO_SAMPLES, score: 0, bound: 0 };
    this.#members.set(key, member);
    Object.assign(member, merge(member, { samples: 1, mean: value, m2: 0 }));
    const se = standardError(member);
    member.score = member.mean - (se ?? Infinity);
    member.bound =
      hopefulScore(
        goalOf(this.#spec.objective, entry.cell),
        { mean_s: member.mean, se: se },
        this.#spec.rules.n1_cv_prior,
      ) ?? 0;
    const toBeat = this.#elites.get(entry.cell)?.score ?? -Infinity;
    if (member.samples >= this.#spec.rules.min_samples && member.score > toBeat)
      this.#elites.set(entry.cell, member);
    return member;
  }
}
