import { sum } from "../../model/math/vector.ts";
import { printTable } from "../shared/table.ts";
import { curveOf, type Estimate, estimate, qualityAt, runsToReach } from "./curves.ts";
import type { TrialResult } from "./trial.ts";
import { EARLY_MARKS, REPORTED_MARKS } from "./trials.ts";
import { WORLDS } from "./worlds.ts";

export const METHODS = ["guided", "extract-me", "classic", "cma-es"];

export const PANELS: [name: string, tasks: string[]][] = [
  ["all worlds", Object.keys(WORLDS)],
  ...[...Object.keys(WORLDS), "lander", "arena"].map((task): [string, string[]] => [task, [task]]),
];

const isForPriors = (result: TrialResult): boolean => result.seed.includes("priors");

export function searchResults(results: TrialResult[]): TrialResult[] {
  return results.filter((result) => !isForPriors(result));
}

function shown({ mean, margin }: Estimate, digits = Math.abs(mean) + margin > 2 ? 0 : 2): string {
  return `${mean.toFixed(digits)} ± ${margin.toFixed(digits)}`;
}

const count = (value: number): string => Math.round(value).toLocaleString("en-US");

export function printReport(all: TrialResult[]): void {
  const results = searchResults(all);
  for (const section of [quality, control, claims, crowns]) section(results);
  priors(all.filter(isForPriors));
}

function quality(results: TrialResult[]): void {
  console.log("\nTrue quality, with 95% intervals over seeds\n");
  const rows = PANELS.flatMap(([name, tasks]) =>
    METHODS.flatMap((method) => {
      const points = curveOf(results, tasks, method).filter(({ runs }) => REPORTED_MARKS.includes(runs));
      return points.length > 0 ? [[name, method, ...points.map((point) => shown(point))]] : [];
    }),
  );
  printTable(["task", "method", ...REPORTED_MARKS.map(count)], rows);
}

function control(results: TrialResult[]): void {
  console.log("\nRuns that the lander needs for a mean reward\n");
  const curves = ["guided", "cma-es"].map((method) => curveOf(results, ["lander"], method));
  const rows = [0, 50, 100, 150, 200].map((reward) => [
    reward,
    ...curves
      .map((curve) => runsToReach(curve, reward))
      .map((runs) => (runs ? count(Math.round(runs / 100) * 100) : "not reached")),
  ]);
  printTable(["reward", "guided", "cma-es"], rows);
  console.log(
    `\nCMA-ES's best population and step: ${curves[1]?.map(({ runs, settings }) => `${settings} at ${runs}`).join("; ")}`,
  );
}

function claims(results: TrialResult[]): void {
  console.log("\nWhat the server reports of its elites, against the truth, over all worlds\n");
  const rows = REPORTED_MARKS.map((runs) => {
    const elites = results.flatMap((result) => result.claims?.[result.marks.indexOf(runs)] ?? []);
    const percent = (values: (number | null)[]): string =>
      `${shown(estimate(values.flatMap((value) => (value === null ? [] : 100 * value))), 1)}%`;
    const intervals = elites.filter((elite) => elite.covered !== null);
    return [
      count(runs),
      percent(elites.map((elite) => elite.meanError)),
      percent(elites.map((elite) => elite.verifiedError)),
      `${elites.filter((elite) => elite.verifiedError !== null).length} of ${elites.length}`,
      `${intervals.filter((elite) => elite.covered).length} of ${intervals.length}`,
    ];
  });
  printTable(
    ["runs", "error of `mean_s`", "error of `verified_s`", "elites verified", "`vs_default` covers"],
    rows,
  );
}

function crowns(results: TrialResult[]): void {
  const judges = results.flatMap(({ task, judges }) => (task === "flat" && judges ? judges : []));
  const [crowned, judged] = [sum(judges.map((j) => j.crowned)), sum(judges.map((j) => j.judged))];
  console.log(`\nWhere genes have no effect, ${crowned} of ${judged} challengers were crowned.`);
}

function priors(results: TrialResult[]): void {
  console.log("\nA new archive in the smooth world, with and without the priors of another\n");
  const rows = EARLY_MARKS.map((runs) => {
    const of = (method: string): number[] =>
      results.filter((result) => result.method === method).map((result) => qualityAt(result, runs));
    const [cold, warm] = [of("guided"), of("guided with priors")];
    const gains = warm.map((value, seed) => value - (cold[seed] ?? Number.NaN));
    return [count(runs), ...[cold, warm, gains].map((values) => shown(estimate(values), 3))];
  });
  printTable(["runs", "without", "with", "paired gain"], rows);
}
