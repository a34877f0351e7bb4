import { splitCell } from "../../model/cell.ts";
import { aggregateOf, standardDeviation } from "../../model/math/statistics.ts";
import { tally } from "../../model/math/vector.ts";
import type { Readings } from "../../model/measures.ts";
import { fitnessOf, goalOf } from "../../model/objective.ts";
import { holmAdjusted, type PairedTest, pairedTest } from "../statistics/paired-test.ts";
import { type Measurements, type Played, REPORT_FORMAT, type Runs } from "./measurements.ts";

export type CellReport = Report["cells"][number];
export type Report = ReturnType<typeof reportOf>;

export function reportOf(measurements: Measurements) {
  const { defaults, elites, ...conditions } = measurements;
  const compared = elites.map(({ cell, name, genome_hash, runs }) => ({
    cell,
    name,
    genome_hash,
    ...compare(
      conditions.objective,
      cell,
      runs,
      defaults.find(({ skill }) => skill === splitCell(cell).skill)?.runs ?? [],
    ),
  }));
  const tests = compared.flatMap(({ paired }) => paired ?? []);
  const adjusted = holmAdjusted(tests.map(({ p }) => p));
  const cells = compared.map(({ paired, ...cell }) => ({
    ...cell,
    paired: paired && { ...paired, p_holm: adjusted[tests.indexOf(paired)] ?? 1 },
  }));

  const fitness = ({ cell, mean }: { cell: string; mean: number }): number =>
    fitnessOf(goalOf(conditions.objective, cell), mean);
  const best = defaults.flatMap(({ skill }) =>
    cells
      .flatMap(({ cell, name, elite: { mean }, default: usual }) =>
        splitCell(cell).skill === skill && mean !== null
          ? { skill, cell, name, mean, default_mean: usual.mean }
          : [],
      )
      .sort((a, b) => fitness(b) - fitness(a))
      .slice(0, 1),
  );
  const runs = [...defaults, ...elites].flatMap((bot) => bot.runs).filter(Boolean).length;
  return {
    ...REPORT_FORMAT,
    ...conditions,
    /** How many finished. */
    runs,
    cells,
    best,
    defaults,
    elites,
  };
}

/** 1 if the elite is shown to beat the default genome, -1 if it is shown to lose, and else 0. */
export function clearLead({ paired, lead }: CellReport): number {
  return paired !== null && paired.p_holm < 0.05 ? lead : 0;
}

function testOf(
  { kind, min = -Infinity, max = Infinity }: Measurements["objective"],
  differences: number[],
): PairedTest | null {
  const plain = pairedTest(differences);
  // A few wins in a row have no spread, and are no certainty. So one more pair is imagined each way, as in Laplace's rule.
  const test = kind === "win" ? pairedTest([...differences, 1, -1]) : plain;
  if (!plain || !test) return null;
  const span = kind === "win" ? 1 : max - min;
  return { ...test, diff: plain.diff, low: Math.max(-span, test.low), high: Math.min(span, test.high) };
}

function compare(objective: Measurements["objective"], cell: string, elite: Runs, usual: Runs) {
  const goal = goalOf(objective, cell);
  const pairs = elite.flatMap((run, index) => {
    const other = usual[index];
    return run && other ? { run, other } : [];
  });
  const differences = pairs.map(({ run, other }) => run.survival_s - other.survival_s);
  const [own, usualSide] = [sideOf(pairs.map(({ run }) => run)), sideOf(pairs.map(({ other }) => other))];
  // With a target, a run is better if it lies on the side to which the default's mean should move.
  const better = goal.target === null ? goal.sign : Math.sign(goal.target - (usualSide.mean ?? 0)) || 1;
  const countWithSign = (sign: number): number =>
    differences.filter((each) => Math.sign(each) === better * sign).length;
  return {
    /** The seeds on which both have a run. Every figure is over these alone. */
    pairs: pairs.length,
    elite: own,
    default: usualSide,
    /** 1 if the elite's mean is the better one, -1 if the default's is, and 0 if neither. */
    lead: Math.sign(fitnessOf(goal, own.mean ?? 0) - fitnessOf(goal, usualSide.mean ?? 0)),
    paired: testOf(objective, differences),
    wins: countWithSign(1),
    losses: countWithSign(-1),
    ties: countWithSign(0),
  };
}

export type Side = ReturnType<typeof sideOf>;

function sideOf(runs: Played[]) {
  const aggregate = aggregateOf(runs.map((run) => run.survival_s));
  const roles = [...tally(runs.map(({ role }) => role))]
    .map(([role, runs]) => ({ role, runs }))
    .sort((a, b) => b.runs - a.runs);
  const capped = runs.filter((run) => run.capped).length;
  const [measures, metrics] = [
    meansOf(runs.map((run) => run.measures)),
    meansOf(runs.map((run) => run.metrics)),
  ];
  return {
    mean: runs.length > 0 ? aggregate.mean : null,
    sd: standardDeviation(aggregate),
    capped,
    /** How many runs played each role, the most played first. */
    roles,
    /** Their means, over the runs that reported each. */
    measures,
    metrics,
  };
}

function meansOf(reports: (Readings | undefined)[]): Readings {
  const values = new Map<string, number[]>();
  for (const [name, value] of reports.flatMap((report) => Object.entries(report ?? {})))
    values.set(name, [...(values.get(name) ?? []), value]);
  return Object.fromEntries([...values].map(([name, all]) => [name, aggregateOf(all).mean]));
}
