/** Which emitter pays is a bandit problem. The fresh runs of each entrant say how good its source's genomes are. */

import type { Random } from "../model/math/random.ts";
import { newTrend } from "../model/math/trend.ts";
import { sum } from "../model/math/vector.ts";
import type { Spec } from "../protocol/spec.ts";
import { emitterOf, emittersFor, type NamedEmitter } from "./emitters/index.ts";
import { RECHECK, SOURCES, sourcesFor } from "./sources.ts";
import type { PlannerState } from "./state.ts";
import { TUNING } from "./tuning.ts";

/** How many runs a source's handicap is worth. */
const PRIOR_RUNS = 12;
const DRAWS = 16;

/** Thompson sampling: each source's chance is its chance of being the best. */
export function drawSource(spec: Spec, { sources, centreLead }: PlannerState, random: Random): string {
  const arms = sourcesFor(spec).map((source) => ({
    source,
    handicap: SOURCES[source]?.handicap ?? 0,
    ...(sources[source] ?? newTrend()),
  }));
  const runs = sum(arms.map(({ weight }) => weight));
  const deviation = Math.sqrt(sum(arms.map(({ weight, variance }) => weight * variance)) / (runs || 1)) || 1;
  const draws = arms.map(({ source, handicap, weight, mean }) => {
    const evidence = weight + PRIOR_RUNS;
    const expected = (weight * mean + PRIOR_RUNS * (centreLead.mean - handicap * deviation)) / evidence;
    return { source, value: expected + (deviation * random.gaussian()) / Math.sqrt(evidence) };
  });
  return draws.reduce((best, draw) => (draw.value > best.value ? draw : best)).source;
}

/**
 * Gives a function that draws the emitter of the next two children. Each emitter but the main one gets half the share
 * of draws that its sources win, so the main one keeps about half at least, and can always catch up. Re-checks pay where
 * children are lucky finds, so their wins are shared among those others.
 */
export function scheduleEmitters(spec: Spec, planner: PlannerState, random: Random): () => NamedEmitter {
  const winners = Array.from({ length: DRAWS }, () => drawSource(spec, planner, random));
  const main = emittersFor(spec).find(({ emitter }) => emitter.isMain);
  const others = emittersFor(spec).filter((named) => named !== main);
  const shares = new Map(
    others.map((named) => {
      const wins = sum(
        winners.map((source) =>
          source === RECHECK ? 1 / others.length : Number(emitterOf(source) === named),
        ),
      );
      return [named, Math.max(TUNING.leastEmitterShare, wins / DRAWS / 2)];
    }),
  );
  if (main) shares.set(main, 1 - sum([...shares.values()]));
  return () => random.weighted([...shares], ([, share]) => share)[0];
}
