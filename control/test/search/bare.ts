// An emitter by itself: no archive, no contests and no rounding to genomes.

import { numbered, specOf } from "../../bench/search/tasks/spec.ts";
import { seededRandom } from "../../model/math/random.ts";
import { clampUnit } from "../../model/math/vector.ts";
import { goalOf } from "../../model/objective.ts";

export const AXES = 8;
export const distance = (point, to) => Math.hypot(...point.map((value) => value - to)) / Math.sqrt(AXES);

export function bare(emitter, roles = ["bot"]) {
  const spec = specOf({ roles, genes: numbered(AXES, { min: 0, max: 1, default: 0.3 }) });
  const random = seededRandom("bare");
  const cells = roles.map((name, index) => ({
    role: index,
    index,
    goal: goalOf(spec.objective, `${name}:any`),
    noise: 1,
    steering: { margin: 0 },
  }));
  const search = { spec, cells, random, model: { measures: [] }, anyCell: () => random.pick(cells) };
  const state = emitter.start(spec, () => Array(AXES).fill(0.3));
  const ask = () => Array.from({ length: 16 }, () => emitter.ask(state, search)).flat();
  /** `resultOf` gives a child's result. */
  const tell = (trials, resultOf) =>
    emitter.tell(
      state,
      search,
      trials
        .map((trial) => ({ ...trial, point: trial.point.map(clampUnit), playedItsCell: true }))
        .map((child) => ({ ...child, value: resultOf(child, random) })),
    );
  /** Plays generations of 32 children, and gives each role's nominee. */
  const evolve = (generations, resultOf) => {
    for (let generation = 0; generation < generations; generation++) tell(ask(), resultOf);
    return cells.map((cell) => emitter.recommend(state, search, cell));
  };
  return { state, cells, ask, tell, evolve };
}
