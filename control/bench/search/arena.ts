import { flyArenaJob } from "../../cli/arena-learner.ts";
import { DEFAULT_SPEC } from "../../src/core/default-spec.ts";
import { aggregateOf } from "../../src/core/statistics.ts";
import { FRESH_SEEDS, type Task } from "./task.ts";

const JUDGING_RUNS = 40;

/** Its quality is plain seconds survived, since nobody knows the best possible. */
export const ARENA: Task = {
  spec: DEFAULT_SPEC,
  fly: (genome, cell, seed) => flyArenaJob({ genome, cell, seed }),
  truth: (genome, cell) =>
    aggregateOf(
      Array.from({ length: JUDGING_RUNS }, (_, n) => ARENA.fly(genome, cell, FRESH_SEEDS + n).survival_s),
    ).mean,
  worth: (mean) => mean ?? 0,
};
