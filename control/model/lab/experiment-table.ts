import type { Expectation, Experiment, ExperimentResults } from "../../protocol/experiments.ts";
import { percentText, scoreText } from "../wording.ts";

type Verdict = ExperimentResults["verdicts"][number];

export const NOTHING_FED =
  "No run was fed in. An experiment uses the runs that were recorded between its snapshot and its definition, so let the bots learn for a while, or choose an earlier snapshot, and define it again.";

export const TESTS = { at_least: "at least", at_most: "at most", equals: "is" };

type Scaled = Pick<ExperimentResults, "objective">;

/** The metrics whose names end in `_s` are in the objective's unit. */
function isWinRate({ objective }: Scaled, metric: string): boolean {
  return objective?.kind === "win" && metric.endsWith("_s");
}

export function metricText(results: Scaled, metric: string, value: Verdict["actual"]): string {
  if (typeof value !== "number") return value ?? "none";
  if (isWinRate(results, metric)) return percentText(value);
  return Number.isInteger(value) ? value.toLocaleString("en") : scoreText({}, value);
}

/** `at least 50 and at most 60`. The bounds are not rounded. */
export function testsText(results: Scaled, expectation: Expectation): string {
  return (["equals", "at_least", "at_most"] as const)
    .flatMap((test) => {
      const bound = expectation[test];
      const isRate = isWinRate(results, expectation.metric);
      return bound === undefined
        ? []
        : `${TESTS[test]} ${isRate ? `${Number((100 * Number(bound)).toPrecision(12))}%` : bound}`;
    })
    .join(" and ");
}

/** `score_s of tank:weak at least 50`. */
export function expectationText(results: Scaled, expectation: Expectation): string {
  const { metric, cell } = expectation;
  return `${metric}${cell === undefined ? "" : ` of ${cell}`} ${testsText(results, expectation)}`;
}

const FIGURES = ["name", "genome_hash", "samples", "mean_s", "score_s"] as const;

/** Results as one table for a spreadsheet: a row for each cell, each metric and each expectation. */
export function experimentTable({
  cells,
  metrics,
  verdicts,
}: NonNullable<Experiment["results"]>): unknown[][] {
  const ofHolders = ["before", "after"].flatMap((side) => FIGURES.map((figure) => `${side}_${figure}`));
  const head = ["row", "subject", "value", "passed", ...ofHolders, "recorded_name", "recorded_genome_hash"];
  const rows = [
    ...cells.map(({ cell, before, after, recorded }) => [
      ...["cell", cell, null, null],
      ...[before, after].flatMap((holder) => FIGURES.map((figure) => holder?.[figure])),
      ...[recorded?.name, recorded?.genome_hash],
    ]),
    ...Object.entries(metrics).map((metric) => ["metric", ...metric]),
    ...verdicts.map((verdict) => [
      "expectation",
      expectationText({}, verdict),
      verdict.actual,
      verdict.passed,
    ]),
  ];
  return [head, ...rows.map((row) => head.map((_, column) => row[column] ?? null))];
}
