import type { CellResult, Expectation, ExperimentResults } from "../../protocol/experiments.ts";
import { sum } from "../math/vector.ts";
import { TINY } from "../promotion.ts";

type Metrics = ExperimentResults["metrics"];

/** As many digits as a bot's name may have of its hash. */
export const SHORTEST_HASH = 6;

export function cellMetrics(
  cells: CellResult[],
  { hasRecord }: { hasRecord: boolean },
): Pick<Metrics, "filled_cells" | "changed_cells" | "cells_unlike_record" | "mean_score_s"> {
  const scores = cells.flatMap(({ after }) => after?.score_s ?? []);
  const unlike = (other: "before" | "recorded"): number =>
    cells.filter((cell) => cell.after?.genome_hash !== cell[other]?.genome_hash).length;
  return {
    filled_cells: scores.length,
    changed_cells: unlike("before"),
    cells_unlike_record: hasRecord ? unlike("recorded") : null,
    mean_score_s: scores.length > 0 ? sum(scores) / scores.length : null,
  };
}

/** An expectation of something that has no value, such as an empty cell's score, is not met. */
export function verdictOf(
  expectation: Expectation,
  metrics: Metrics,
  cells: CellResult[],
): ExperimentResults["verdicts"][number] {
  const { metric, cell, equals, at_least = -Infinity, at_most = Infinity } = expectation;
  const holder = cells.find((result) => result.cell === cell)?.after;
  if (metric === "holder") {
    const given = String(equals).trim();
    const isItsHash = given.length >= SHORTEST_HASH && !!holder?.genome_hash.startsWith(given.toLowerCase());
    const passed = isItsHash || holder?.name === given;
    return { ...expectation, actual: holder?.genome_hash ?? null, passed };
  }
  const isOfCell = metric === "score_s" || metric === "mean_s" || metric === "samples";
  const actual = isOfCell ? (holder?.[metric] ?? null) : metrics[metric];
  const isEqual = (value: number): boolean =>
    equals === undefined || Math.abs(value - Number(equals)) <= 1e-9 * Math.min(1, Math.abs(value) / TINY);
  return {
    ...expectation,
    actual,
    passed: actual !== null && isEqual(actual) && actual >= at_least && actual <= at_most,
  };
}
