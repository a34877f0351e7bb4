/** The guided planner with its queue and its archive, all in memory, as a claim and a result drive them in the Worker. */

import { poolOf, splitCell } from "../../model/cell.ts";
import { identifiedDefault } from "../../model/genes/genome.ts";
import type { Random } from "../../model/math/random.ts";
import { measuresOf } from "../../model/measures.ts";
import { failsOften } from "../../model/promotion.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { Emitter } from "../../search/emitters/emitter.ts";
import { EMITTERS } from "../../search/emitters/index.ts";
import type { Child, Outcome, PlannedJob, PlannerView } from "../../search/jobs.ts";
import { plan } from "../../search/planner.ts";
import { newPlanner, type PlannerState, type StartingElite } from "../../search/state.ts";
import { MemoryArchive } from "../shared/memory-archive.ts";
import type { Played } from "./tasks/task.ts";

export type LeasedJob = Omit<PlannedJob, "child"> & Child & { failures: number };

/** As in the Worker, a job is retired at its third failure. */
const MAX_FAILURES = 3;

export class MemoryServer {
  readonly planner: PlannerState;
  readonly archive: MemoryArchive;
  readonly #spec: Spec;
  readonly #random: Random;
  readonly #emitters: Emitter[];
  readonly #starts: StartingElite[];
  readonly #genomes = new Map<string, Child>();
  readonly #audits = new Map<string, number>();
  readonly #failures = new Map<string, number>();
  readonly #open = new Set<LeasedJob>();
  readonly #queue: LeasedJob[] = [];
  readonly #ended: Outcome[] = [];

  constructor(spec: Spec, random: Random, emitters = EMITTERS, starts: StartingElite[] = []) {
    this.#starts = starts;
    this.#emitters = emitters;
    this.#spec = spec;
    this.#random = random;
    this.planner = newPlanner(spec, []);
    this.archive = new MemoryArchive(spec, ({ genome_hash, cell, samples }) => {
      const key = keyOf(genome_hash, cell);
      return failsOften({
        failed: this.#failures.get(key) ?? 0,
        played: samples + (this.#audits.get(key) ?? 0),
      });
    });
  }

  claim(count: number, isRace = false): LeasedJob[] {
    const [spec, emitters, outcomes] = [this.#spec, this.#emitters, this.#ended.splice(0)];
    const order = { spec, emitters, view: this.#view(), outcomes, count, isRace, starts: this.#starts };
    const { dependent, children } = plan(this.planner, order, this.#random);
    const lacking = Math.max(0, count - this.#queue.length - dependent.length);
    for (const { child: given, ...planned } of [
      ...dependent,
      ...children.slice(0, 2 * Math.ceil(lacking / 2)),
    ]) {
      const child = this.#genomes.get(planned.genome_hash) ?? given;
      if (!child) throw new Error(`genome ${planned.genome_hash} was never stored`);
      this.#genomes.set(child.hash, child);
      const job = { ...planned, ...child, failures: 0 };
      this.#queue.push(job);
      this.#open.add(job);
    }
    return this.#queue.splice(0, count);
  }

  finish(job: LeasedJob, { cell, survival_s, measures }: Played): void {
    const { genome, genome_hash, parent_id, generation } = job;
    if (job.job === "audit") countIn(this.#audits, genome_hash, cell);
    const member =
      job.job === "audit"
        ? undefined
        : this.archive.add(
            { genome, genome_hash, parent_id, generation, cell, target_cell: job.cell },
            survival_s,
            measures,
          );
    this.#end(job, {
      played: cell,
      survival_s,
      placed: poolOf(this.#spec, cell) === cell ? null : member?.cell,
      measures: measures && measuresOf(this.#spec).map(({ name }) => measures[name] ?? 0),
    });
  }

  fail(job: LeasedJob): void {
    if (job.failures === 0) countIn(this.#failures, job.genome_hash, job.cell);
    if (++job.failures < MAX_FAILURES) this.#queue.unshift(job);
    else this.#end(job, { played: null, survival_s: null });
  }

  #end(job: LeasedJob, result: Pick<Outcome, "played" | "survival_s" | "placed" | "measures">): void {
    this.#open.delete(job);
    this.#ended.push({ ...job, ...result });
  }

  #view(): PlannerView {
    const plain = identifiedDefault(this.#spec).hash;
    return {
      elites: this.archive.elites.map((elite) => ({
        ...elite,
        name: elite.cell,
        strays: this.archive.strays(elite),
        verified_samples: this.#audits.get(keyOf(elite.genome_hash, elite.cell)) ?? 0,
        failed_runs: this.#failures.get(keyOf(elite.genome_hash, elite.cell)) ?? 0,
      })),
      // Here every genome is the planner's own.
      candidates: [],
      seedGenomes: [],
      defaultAudits: this.#spec.skills.map((skill) => ({
        cell: `:${skill}`,
        samples: this.#audits.get(keyOf(plain, `:${skill}`)) ?? 0,
      })),
      running: [...this.#open].filter(({ job }) => job !== "mutate"),
    };
  }
}

function keyOf(genomeHash: string, cell: string): string {
  return genomeHash + splitCell(cell).skill;
}

function countIn(counts: Map<string, number>, genomeHash: string, cell: string): void {
  counts.set(keyOf(genomeHash, cell), (counts.get(keyOf(genomeHash, cell)) ?? 0) + 1);
}
