/** Where a simulated fleet's runs come from. */
import { cellsOf } from "../../model/cell.ts";
import { axesOf } from "../../model/genes/gene-space.ts";
import { defaultGenome, identify } from "../../model/genes/genome.ts";
import type { Random } from "../../model/math/random.ts";
import { zeros } from "../../model/math/vector.ts";
import type { ComparedRun } from "../../model/workers/comparisons.ts";
import { SEEDS_PER_PICK } from "../../search/classic/classic-picker.ts";
import type { Child, Outcome, PlannerView } from "../../search/jobs.ts";
import { plan } from "../../search/planner.ts";
import { newPlanner } from "../../search/state.ts";
import { type Member, MemoryArchive } from "../search/memory-archive.ts";
import { FRESH_SEEDS, type Task } from "../search/task.ts";

export interface Run extends Omit<ComparedRun, "worker"> {
  seed: number;
  /** The runs of one turn go to one worker: a claim, a pick or a single post. */
  turn: number;
}

/** `factorAt` gives what the worker that has a turn multiplies its results by. The search learns from those. */
export type Source = (task: Task, runs: number, factorAt: (turn: number) => number, random: Random) => Run[];

const JOBS_IN_FLIGHT = 32;
const JOBS_IN_CLAIM = 8;

/** The guided planner, without a judge. */
export const leased: Source = (task, count, factorAt, random) => {
  const { spec } = task;
  const [planner, archive, cells] = [newPlanner(spec, []), new MemoryArchive(spec), cellsOf(spec)];
  const genomes = new Map<string, Child>();
  const audits = new Map<string, number>();
  const runs: Run[] = [];
  let outcomes: Outcome[] = [];
  while (runs.length < count) {
    const view = viewOf(task, archive, audits);
    const { dependent, children } = plan(spec, planner, view, outcomes, JOBS_IN_FLIGHT, random);
    const jobs = [...dependent, ...children.slice(0, 2 * Math.ceil((JOBS_IN_FLIGHT - dependent.length) / 2))];
    const planned_seq = runs.length + 1;
    for (const { child } of jobs) if (child) genomes.set(child.hash, child);
    outcomes = jobs.map(({ job, purpose, cell: target, seed, genome_hash, label }) => {
      const child = genomes.get(genome_hash);
      if (!child) throw new Error(`genome ${genome_hash} was never planned`);
      const turn = Math.floor(runs.length / JOBS_IN_CLAIM);
      const { cell, survival_s: truth } = task.play(child.genome, target, seed);
      const survival_s = truth * factorAt(turn);
      if (job === "audit") audits.set(genome_hash + cell, (audits.get(genome_hash + cell) ?? 0) + 1);
      else archive.add({ ...child, genome_hash, cell }, survival_s);
      runs.push({ genome_hash, cell_index: cells.indexOf(cell), job, survival_s, planned_seq, seed, turn });
      return { job, purpose, cell: target, played: cell, seed, genome_hash, label, survival_s };
    });
  }
  return runs.slice(0, count);
};

function viewOf({ spec }: Task, archive: MemoryArchive, audits: Map<string, number>): PlannerView {
  const figures = (member: Member) => ({ ...member, mean_s: member.mean, score_s: member.score });
  const best = new Map<string, Member>();
  for (const member of archive.candidates) {
    if (member.bound > (best.get(member.cell)?.bound ?? -Infinity)) best.set(member.cell, member);
  }
  const plain = identify(defaultGenome(spec)).hash;
  return {
    elites: archive.elites.map((elite) => ({
      ...figures(elite),
      name: elite.cell,
      measures: {},
      verified_samples: audits.get(elite.genome_hash + elite.cell) ?? 0,
    })),
    candidates: [...best.values()].map((member) => ({
      ...figures(member),
      score_s: member.samples > 1 ? member.score : null,
      ucb_s: member.bound,
      mean_gold: 0,
    })),
    seedGenomes: [],
    defaultAudits: cellsOf(spec).map((cell) => ({ cell, samples: audits.get(plain + cell) ?? 0 })),
    running: [],
    judge: zeros(2 * axesOf(spec).length),
  };
}

/** Devices that pick for themselves, and play each pick on five seeds. */
export const classic: Source = (task, count, factorAt, random) => {
  const [archive, cells] = [new MemoryArchive(task.spec), cellsOf(task.spec)];
  const runs: Run[] = [];
  for (let turn = 0; runs.length < count; turn++) {
    const pick = archive.pick(random);
    const { genome, genome_hash, job } = pick;
    for (let played = 0; played < SEEDS_PER_PICK; played++) {
      const seed = random.below(FRESH_SEEDS);
      const { cell, survival_s: truth } = task.play(genome, pick.cell, seed);
      const survival_s = truth * factorAt(turn);
      archive.add({ ...pick, cell }, survival_s);
      runs.push({ genome_hash, cell_index: cells.indexOf(cell), job, survival_s, seed, turn });
    }
  }
  return runs.slice(0, count);
};

/** Lognormal with a mean of 1 and a CV of 0.6. */
export function usualNoise(random: Random): number {
  const variance = Math.log(1 + 0.6 ** 2);
  return Math.exp(Math.sqrt(variance) * random.gaussian() - variance / 2);
}

/** So many genomes, each with a cell and a true mean of its own, posted one run at a time. */
export function fixedSet(size: number, noise = usualNoise): Source {
  return ({ spec }, count, factorAt, random) => {
    const cells = cellsOf(spec).length;
    const genomes = Array.from({ length: size }, (_, n) => ({ n, mean: random.between(20, 200) }));
    return Array.from({ length: count }, (_, turn) => {
      const { n, mean } = random.pick(genomes);
      const survival_s = mean * noise(random) * factorAt(turn);
      return { genome_hash: `${n}`, cell_index: n % cells, job: "mutate", survival_s, seed: turn, turn };
    });
  };
}
