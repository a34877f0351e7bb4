import { cellOf, isPlacedByGenome, poolOf, splitCell, subjectKey } from "../../model/cell.ts";
import type { Random } from "../../model/math/random.ts";
import { type Aggregate, merge, NO_SAMPLES } from "../../model/math/statistics.ts";
import { type Readings, roleAt } from "../../model/measures.ts";
import { errorOf, fitnessOf, goalOf, hopefulScore, signOf } from "../../model/objective.ts";
import { beats, type Landing, strays } from "../../model/promotion.ts";
import type { Pinned } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { classicPick } from "../../search/classic/classic-picker.ts";

export interface Member extends Pinned, Aggregate {
  mean_s: number;
  score_s: number;
  ucb_s: number;
  mean_gold: number;
  measures: Readings;
}

/**
 * The server's ranking without a server, so that a try takes seconds. A test holds it to the Worker's. It places a genome by
 * its runs or by its mean measures, and not by the role that it plays most.
 */
export class MemoryArchive {
  readonly #spec: Spec;
  readonly #members = new Map<string, Member>();
  readonly #eligible = new Set<Member>();
  readonly #elites = new Map<string, Member>();
  readonly #landings = new Map<string, Landing[]>();
  readonly #fails: (member: Member) => boolean;

  /** `fails` says whether a genome fails often. */
  constructor(spec: Spec, fails: (member: Member) => boolean = () => false) {
    this.#fails = fails;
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
    const best = candidates.length > 0 ? [this.#bestOf(candidates, "ucb_s")] : [];
    return classicPick(this.#spec, { elites, candidates: best, pinned: null }, random);
  }

  add({ target_cell, ...entry }: Pinned & Landing, value: number, measures: Readings = {}): Member {
    const spec = this.#spec;
    const landings = this.#landings.get(subjectKey(entry)) ?? [];
    landings.push({ cell: entry.cell, target_cell });
    if (!isPlacedByGenome(spec)) this.#landings.set(subjectKey(entry), landings);
    const key = `${entry.genome_hash} ${poolOf(spec, entry.cell)}`;
    const member = this.#members.get(key) ?? { ...entry, ...NO_SAMPLES, ...UNSCORED, measures: {} };
    this.#members.set(key, member);
    Object.assign(member, merge(member, { samples: 1, mean: value, m2: 0 }));
    for (const [name, reading] of Object.entries(measures)) {
      const mean = member.measures[name] ?? 0;
      member.measures[name] = mean + (reading - mean) / member.samples;
    }

    const goal = goalOf(spec.objective, entry.cell);
    const se = errorOf(goal, member);
    member.mean_s = member.mean;
    member.score_s = goal.sign * (fitnessOf(goal, member.mean) - (se ?? 0));
    member.ucb_s = hopefulScore(goal, { mean_s: member.mean, se }, spec.rules.n1_cv_prior) ?? 0;
    if (member.samples >= spec.rules.min_samples) this.#eligible.add(member);
    if (spec.measures && isPlacedByGenome(spec))
      this.#move(member, cellOf(roleAt(spec, member.measures), splitCell(entry.cell).skill));

    const elite = this.#elites.get(member.cell);
    if (this.#eligible.has(member) && (!elite || this.#beats(member, elite)))
      this.#elites.set(member.cell, member);
    return member;
  }

  strays(member: Member): boolean {
    return strays(member.cell, this.#landings.get(subjectKey(member)) ?? []);
  }

  #beats(a: Member, b: Member): boolean {
    if (this.#fails(a) !== this.#fails(b)) return this.#fails(b);
    return this.strays(a) === this.strays(b) ? beats(signOf(this.#spec.objective), a, b) : this.strays(b);
  }

  /** An elite that moves out leaves its cell to the best genome there. */
  #move(member: Member, cell: string): void {
    const left = member.cell;
    member.cell = cell;
    if (left === cell || this.#elites.get(left) !== member) return;
    const rivals = [...this.#eligible].filter((rival) => rival.cell === left);
    if (rivals.length > 0) this.#elites.set(left, this.#bestOf(rivals, "score_s"));
    else this.#elites.delete(left);
  }

  #bestOf(members: Member[], figure: "ucb_s" | "score_s"): Member {
    const sign = signOf(this.#spec.objective);
    return members.reduce((a, b) => (sign * b[figure] > sign * a[figure] ? b : a));
  }
}

const UNSCORED = { mean_s: 0, score_s: 0, ucb_s: 0, mean_gold: 0 };
