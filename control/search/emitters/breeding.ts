/** The judge's breeding: hill climbing on what the champion judge predicts, from a cell's elite. */

import { z } from "zod";
import { nearestTo } from "../../model/cell.ts";
import { toPoint } from "../../model/genes/gene-space.ts";
import { defaultGenome } from "../../model/genes/genome.ts";
import { effectOf } from "../../model/judge/judge.ts";
import type { Random } from "../../model/math/random.ts";
import { blend, clampUnit } from "../../model/math/vector.ts";
import { SEED_RANGE } from "../../protocol/jobs.ts";
import type { CellRequest, Emitter, Proposal, Trial } from "./emitter.ts";

const CLIMBING_STEPS = 150;
const CLIMBING_STEP = 0.15;
/** A gene to which the judge is all but indifferent stays where it is. */
const LEAST_GAIN = 0.002;

/** Wide steps teach the judge, but alone they never beat a genome that is good already. */
const NOISE = { wide: 0.14, narrow: 0.02, wideChance: 0.6 };

/** It keeps no state, since all that it learns is in the judge. */
export const breeding: Emitter<null> = {
  // With a target the judge predicts the result itself, of which more is not better.
  suits: ({ objective }) => objective.goal !== "target",
  isMain: false,
  children: { mutant: ", bred by the judge" },
  sources: { bred: { label: "ENTRY of the judge's choice", handicap: 0.4 } },
  schema: () => z.null(),
  start: () => null,
  ask(_state, request, seed, random) {
    const child = (own: number): Trial => {
      const noise = random.chance(NOISE.wideChance) ? NOISE.wide : NOISE.narrow;
      return { ...breed(request, noise, random), purpose: "mutant", seed: own };
    };
    const secondSeed = random.below(SEED_RANGE);
    return [child(seed), child(secondSeed)];
  },
  nominate: (_state, _source, request, random) => breed(request, NOISE.narrow, random),
};

/** Starts at the elite, half the time averaged with another, keeps the steps that the judge likes, and adds `noise` to every axis. */
function breed(
  { spec, cell, elite, candidate, elites, judge }: CellRequest,
  noise: number,
  random: Random,
): Proposal {
  const parent = elites.length > 0 ? random.pick(nearestTo(cell, elites)) : undefined;
  // In an empty cell, a genome that has played there is the best guide to playing there again.
  const start = (elite ?? candidate ?? parent)?.genome ?? defaultGenome(spec);
  const mate = elite && random.chance(0.5) ? random.pick(elites).genome : start;
  const point = blend(toPoint(spec, start), toPoint(spec, mate), 0.5);

  for (let step = 0; step < CLIMBING_STEPS; step++) {
    const axis = random.below(point.length);
    const from = point[axis] ?? 0;
    const to = clampUnit(from + (random.chance(0.5) ? CLIMBING_STEP : -CLIMBING_STEP));
    if (effectOf(judge, axis, to) > effectOf(judge, axis, from) + LEAST_GAIN) point[axis] = to;
  }
  return { point: point.map((value) => value + noise * random.gaussian()), parent };
}
