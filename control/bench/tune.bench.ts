// How even `tune` leaves the styles, beside Optuna and pycma, and how often it is wrong. It prints the tables of docs/benchmarks.md, or those that are named.
import { type Random, seededRandom } from "../model/math/random.ts";
import { median, quantile, sum } from "../model/math/vector.ts";
import { goalsOf, standingOf, type Wishes } from "../questions/tune/goals.ts";
import { KINDS, type Kind } from "./questions/games.ts";
import { gapOf, KNOBS, SHAPES, simulateTune, type Truth, truthOf } from "./questions/knob-games.ts";
import { madeUpElites } from "./questions/simulation.ts";
import { python, stopPython } from "./search/python/python.ts";
import { printTable, shareOf } from "./shared/table.ts";

/** The method was chosen on other games than these. */
const GAMES = Array.from({ length: 30 }, (_, n) => 1000 + n);
const RUNS = 4000;
const shapes = Object.keys(SHAPES).filter((name): name is keyof typeof SHAPES => name in SHAPES);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const spread = (gaps: number[]): string => `${percent(median(gaps))}, ${percent(quantile(gaps, 0.9))}`;

function gaps(): void {
  const games = [
    ...shapes.map((shape) => [shape, "normal"] as const),
    ...(["log-normal", "win or lose"] as const).map((kind) => ["smooth", kind] as const),
  ];
  printTable(
    [
      "game",
      "runs are",
      "gap today",
      "after: median, 9 in 10",
      "knobs changed",
      "only the first knob, or none",
    ],
    games.map(([shape, kind]) => {
      const truths = GAMES.map((seed) => truthOf(shape, seed));
      const reports = truths.map((truth, n) =>
        simulateTune(truth, { even: true }, RUNS, seededRandom(n), KINDS[kind]),
      );
      return [
        ...[shape, kind, percent(median(truths.map((truth) => gapOf(truth({})))))],
        spread(truths.map((truth, n) => gapOf(truth(reports[n]?.patch ?? {})))),
        median(reports.map(({ changed }) => changed.length)),
        shape === "one knob"
          ? shareOf(reports.map(({ changed }) => changed.every((name) => name === "k0")))
          : "",
      ];
    }),
  );
}

/** A peer plays each setting for `each` runs of every style, and is told how far their means spread. It gives the true gap at each mark. */
async function peerGaps(
  truth: Truth,
  name: string,
  settings: number[],
  each: number,
  marks: number[],
  random: Random,
): Promise<number[]> {
  const meansAt = (point: number[]): number[] =>
    truth(Object.fromEntries(KNOBS.map((knob, axis) => [knob.name, knob.decode(point.slice(axis))])));
  await python("start peer", name, { start: KNOBS.map(() => 0.5), seed: random.below(1e6) }, settings);
  const found: number[] = [];
  let runs = 0;
  for (const mark of marks) {
    while (runs < mark) {
      const played = (await python<number[][]>("ask")).map((point) =>
        meansAt(point).map((mean) => mean * (1 + (0.5 * random.gaussian()) / Math.sqrt(each))),
      );
      await python(
        "tell",
        played.map((means) => -gapOf(means)),
        [],
      );
      runs += each * sum(played.map(({ length }) => length));
    }
    const [best = []] = await python<number[][]>("best");
    found.push(gapOf(meansAt(best)));
  }
  return found;
}

async function peers(): Promise<void> {
  const marks = [RUNS, 5 * RUNS];
  const entrants = {
    "cma-es": [5, 15, 50].flatMap((each) =>
      [
        [10, 0.1],
        [10, 0.2],
        [30, 0.15],
      ].map((settings) => ({ each, settings })),
    ),
    tpe: [30, 100].map((each) => ({ each, settings: [1] })),
  };
  const rows: string[][] = [];
  for (const shape of shapes.filter((name) => name !== "one knob")) {
    const row: string[] = [shape];
    for (const [name, ways] of Object.entries(entrants)) {
      const medians: number[][] = [];
      for (const { each, settings } of ways) {
        const found: number[][] = [];
        for (const seed of GAMES)
          found.push(await peerGaps(truthOf(shape, seed), name, settings, each, marks, seededRandom(seed)));
        medians.push(marks.map((_, mark) => median(found.map((gaps) => gaps[mark] ?? 0))));
      }
      row.push(...marks.map((_, mark) => percent(Math.min(...medians.map((own) => own[mark] ?? 0)))));
    }
    rows.push(row);
  }
  stopPython();
  printTable(
    ["game", ...Object.keys(entrants).flatMap((name) => marks.map((runs) => `${name} at ${runs}`))],
    rows,
  );
}

/** A status rests on fresh runs of one patch alone, so it is enough to play those. The truth lies just beyond the tolerance. */
function statuses(): void {
  const random = seededRandom("statuses");
  const wronglyMet = (kind: Kind, isEven: boolean, blocks: number): string => {
    const tolerance = 0.3 * kind.deviation;
    const shifts = isEven ? [-1.01, 0, 0, 0] : [-1.01, -1.01, -1.01, -1.01];
    const wishes: Wishes = { tolerance, ...(isEven ? { even: true } : { target: [`all=${kind.mean}`] }) };
    const found = madeUpElites(kind.objective, shifts.length);
    const runsOf = () =>
      new Map(
        found.elites.map(({ cell }, n) => [
          cell,
          { value: kind.draw(random, (shifts[n] ?? 0) * tolerance), role: "a", capped: false },
        ]),
      );
    return shareOf(
      Array.from({ length: 400 }).flatMap(() =>
        goalsOf(found, wishes).map(
          (goal) =>
            standingOf(
              goal,
              Array.from({ length: blocks }, () => ({ knobs: {}, runs: runsOf() })),
            ).status === "met",
        ),
      ),
    );
  };
  printTable(
    ["runs are", "a target, 200 runs", "a target, 3,200 runs", "even, 800 runs", "even, 3,200 runs"],
    Object.entries(KINDS).map(([name, kind]) => [
      name,
      ...[50, 800].map((blocks) => wronglyMet(kind, false, blocks)),
      ...[200, 800].map((blocks) => wronglyMet(kind, true, blocks)),
    ]),
  );
}

const named = process.argv.slice(2);
for (const [name, print] of Object.entries({ gaps, statuses, peers }))
  if (named.length === 0 || named.includes(name)) await print();
