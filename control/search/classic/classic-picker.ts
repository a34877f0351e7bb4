import { cellsOf, nearestTo, splitCell } from "../../model/cell.ts";
import { defaultGenome, generationAfter, identify } from "../../model/genes/genome.ts";
import type { Random } from "../../model/math/random.ts";
import { clampTo } from "../../model/math/vector.ts";
import type { Pinned } from "../../protocol/personas.ts";
import type { JobKind } from "../../protocol/results.ts";
import type { Spec } from "../../protocol/spec.ts";
import { crossover, DEFAULT_STEPS, type MutationSteps, mutate } from "./mutation.ts";

/** A genome and the cell to play it at. */
type Entry = Pinned;

/** The part of `GET /personas` that the picker reads. */
interface PickerView {
  elites: (Entry & { samples: number })[];
  /** Best first. */
  candidates: Entry[];
  pinned: Entry | null;
}

export interface ClassicPick extends Entry {
  job: JobKind;
}

export interface PickerOptions extends MutationSteps {
  mutateShare: number;
  /** What this and `mutateShare` leave goes to elites. */
  candidateShare: number;
  crossoverChance: number;
  /** A pin is for a person to watch, so only devices set this. */
  pins: boolean;
}

const DEFAULTS: PickerOptions = {
  ...DEFAULT_STEPS,
  mutateShare: 0.6,
  candidateShare: 0.3,
  crossoverChance: 0.15,
  pins: false,
};

/** A headless learner plays each pick on this many seeds. */
export const SEEDS_PER_PICK = 5;

const REDRAWS = 8;

/** Chooses the next run for a device that picks its own. A share with nothing to play again mutates instead. */
export function classicPick(
  spec: Spec,
  view: PickerView,
  random: Random,
  tuning: Partial<PickerOptions> = {},
): ClassicPick {
  const options = { ...DEFAULTS, ...tuning };
  if (options.pins && view.pinned) return playAgain("pinned", view.pinned);

  const mutateShare = clampTo({ min: 0, max: 1 }, options.mutateShare);
  const candidateShare = clampTo({ min: 0, max: 1 - mutateShare }, options.candidateShare);
  const draw = random.uniform();
  if (draw >= mutateShare + candidateShare) {
    if (view.elites.length > 0) return playAgain("elite", random.pick(view.elites));
  } else if (draw >= mutateShare && view.candidates[0]) {
    return playAgain("candidate", view.candidates[0]);
  }
  return breed(spec, view, random, options);
}

function playAgain(job: JobKind, { cell, genome, genome_hash, parent_id, generation }: Entry): ClassicPick {
  return { job, cell, genome, genome_hash, parent_id, generation };
}

function breed(spec: Spec, { elites }: PickerView, random: Random, options: PickerOptions): ClassicPick {
  const cell = leastSampledCell(spec, elites, random);
  const parent = elites.length > 0 ? random.pick(nearestTo(cell, elites)) : undefined;
  const start = identify(parent?.genome ?? defaultGenome(spec));

  const mates = elites.filter((elite) => elite.cell !== parent?.cell);
  const crosses = mates.length > 0 && random.chance(options.crossoverChance);
  const base = crosses ? crossover(spec, start.genome, random.pick(mates).genome, random) : start.genome;

  let child = start;
  for (let draw = 0; draw <= REDRAWS && child.hash === start.hash; draw++) {
    child = identify(mutate(spec, base, splitCell(cell).role, random, options));
  }
  return {
    job: "mutate",
    cell,
    genome: child.genome,
    genome_hash: child.hash,
    parent_id: parent?.genome_hash ?? null,
    generation: generationAfter(parent),
  };
}

/** An empty cell counts as having no samples, so it comes first. */
function leastSampledCell(spec: Spec, elites: PickerView["elites"], random: Random): string {
  const samples = new Map(elites.map((elite) => [elite.cell, elite.samples]));
  const samplesIn = (cell: string): number => samples.get(cell) ?? 0;
  const cells = cellsOf(spec);
  const fewest = Math.min(...cells.map(samplesIn));
  return random.pick(cells.filter((cell) => samplesIn(cell) === fewest));
}
