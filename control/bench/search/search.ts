import type { Random } from "../../model/math/random.ts";
import type { Holding, Task } from "./task.ts";

/** A search in progress. */
export interface Search {
  /** Plays at most `budget` runs, at least one, and says how many. */
  step(budget: number): number | Promise<number>;
  elites(): Holding[] | Promise<Holding[]>;
}

export type Method = (task: Task, random: Random) => Search;
