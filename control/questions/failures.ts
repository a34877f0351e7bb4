/** The runs of a question that failed, grouped by their cause. */
import { causeOf, headlineOf } from "../model/findings/crash-cause.ts";
import type { Example } from "./field.ts";

/** What every report says of one kind of failure. */
export interface Failure {
  count: number;
  message: string;
  example: Example;
}

/** Without a `count` it is one run. */
export type Failed = { error: string; example: Example; count?: number };

/** The most frequent comes first, and its first run is the example. `partOf` keeps apart runs of one cause. */
export function byCause<Run extends Failed>(failed: Run[], partOf = (_: Run) => "") {
  const groups = new Map<string, { cause: string; runs: [Run, ...Run[]]; failure: Failure }>();
  for (const run of failed) {
    const { error, example, count = 1 } = run;
    const cause = causeOf(error);
    const key = `${partOf(run)} ${cause}`;
    const group = groups.get(key);
    if (group) {
      group.runs.push(run);
      group.failure.count += count;
    } else groups.set(key, { cause, runs: [run], failure: { count, message: headlineOf(error), example } });
  }
  return [...groups.values()].sort((a, b) => b.failure.count - a.failure.count);
}
