import { expect, test } from "vitest";
import { cellsOf } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { seededRandom } from "../../model/math/random.ts";
import { aggregateOf } from "../../model/math/statistics.ts";
import { pointAt } from "../../model/progress/curve.ts";
import { settlingOf } from "../../model/progress/plateau.ts";
import { extendTrail, newTrail } from "../../model/progress/trail.ts";
import { describeTrend } from "../../model/progress/wording.ts";
import { applySpecChanges } from "../../model/spec.ts";

const specOf = (objective) =>
  applySpecChanges(DEFAULT_SPEC, {
    roles: ["a", "b", "c", "d", "e", "f"],
    skills: ["s"],
    genes: { g: { min: 0, max: 1, default: 0 } },
    objective: { label: "score", unit: "", ...objective },
  });
const SCORES = specOf({ min: 0, max: 1e6 });
const CELLS = cellsOf(SCORES);

/** A mark whose elites have had these audits, cell by cell, which it adds to `audits`. */
function markOf(audits, runs, valuesByCell) {
  const holders = valuesByCell.map((values, cell) => {
    if (!values) return null;
    audits.set(`${runs} ${cell}`, [{ ...aggregateOf(values), m3: 0, cell: CELLS[cell] }]);
    return `${runs} ${cell}`;
  });
  return { runs, searched: runs, ts: 0, holders };
}

const exponential = (mean, random) => -mean * Math.log(1 - random.uniform());
const win = (rate, random) => Number(random.chance(rate));

test.for([
  ["skewed scores", SCORES, exponential, (mean) => mean],
  ["wins", specOf({ kind: "win" }), win, (rate) => rate],
  [
    "a target",
    specOf({ kind: "win", goal: "target", targets: { s: 0.5 } }),
    win,
    (rate) => Math.abs(rate - 0.5),
  ],
])(
  "with %s and some cells unaudited, the interval covers the truth 93 times in 100",
  ([, spec, play, worth]) => {
    const random = seededRandom("curve");
    const covered = Array.from({ length: 1000 }, () => {
      const truths = CELLS.map(() => random.between(0.2, 0.8));
      const audits = new Map();
      const values = truths.map((truth) =>
        Array.from({ length: random.below(8) }, () => play(truth, random)),
      );
      const { low, high } = pointAt({ spec, audits, cvPrior: 0.5 }, markOf(audits, 100, values));
      const truth = aggregateOf(truths.map(worth)).mean;
      return low === null ? [] : Number(low <= truth && truth <= high);
    }).flat();
    expect(covered.length).toBeGreaterThan(990);
    expect(aggregateOf(covered).mean).toBeGreaterThan(0.93);
  },
);

test("a trail keeps fewer than 50 marks, however long the epoch", () => {
  const trail = newTrail(1);
  for (let doubling = 5; doubling < 32; doubling++) {
    for (const quarter of [4, 5, 6, 7]) {
      trail.now.runs = (quarter / 4) * 2 ** doubling;
      extendTrail(trail, [{ ts: 0, isAudit: false }]);
    }
  }
  expect(trail.marks.length).toBeLessThan(50);
  expect([trail.marks[0].runs, trail.marks.at(-1).runs]).toEqual([32, 1.75 * 2 ** 31]);
});

/** `stages` are the audits of every cell's elite at the start, halfway and now. */
function plateauOf(stages, { spec = SCORES, runs = 4000 } = {}) {
  const evidence = { spec, audits: new Map(), cvPrior: 0.5 };
  const [first, halfway, now] = [32, runs / 2, runs].map((at, stage) =>
    markOf(
      evidence.audits,
      at,
      CELLS.map((_, cell) => (typeof stages[stage] === "function" ? stages[stage](cell) : stages[stage])),
    ),
  );
  const points = [first, halfway, now].map((mark) => pointAt(evidence, mark));
  return settlingOf(evidence, { marks: [first, halfway], now }, points);
}

const exactly = (score) => [score, score];
const noisy = (score, audits) => Array.from({ length: audits }, (_, n) => score + (n % 2 ? 10 : -10));

test.for([
  ["a solved game", true, [exactly(10), exactly(99.9), exactly(100)]],
  ["a flat game", true, [exactly(10), exactly(10), exactly(10)]],
  ["a flat game that has had few runs", false, [exactly(10), exactly(10), exactly(10)], { runs: 800 }],
  ["a game that still gains", false, [exactly(10), exactly(90), exactly(100)]],
  ["a small gain on a large score", false, [exactly(1000), exactly(1001), exactly(1002)]],
  [
    "a cost that began with a huge penalty",
    false,
    [exactly(1e6), exactly(20), exactly(10)],
    { spec: specOf({ min: 0, max: 1e6, goal: "min" }) },
  ],
  ["a grid that is still filling", false, [exactly(10), (cell) => cell > 0 && exactly(10), exactly(10)]],
  ["a flat noisy game with many audits", true, [noisy(50, 2), noisy(50, 50), noisy(50, 50)]],
  ["a flat noisy game with few audits", false, [noisy(50, 2), noisy(50, 4), noisy(50, 4)]],
  [
    "a noisy game with a small gain that audits show",
    false,
    [noisy(50, 2), noisy(50, 2000), noisy(51, 2000)],
  ],
  ["new elites with no audits", false, [[], [], []]],
])("%s has a plateau: %s", ([, expected, stages, options]) => {
  expect(plateauOf(stages, options).plateau).toBe(expected);
});

test("a cell that still gains has not settled, even within a plateau", () => {
  const last = (cell) => (cell === 0 ? exactly(102) : exactly(100));
  expect(plateauOf([exactly(10), exactly(100), last])).toEqual({ plateau: true, settled: CELLS.slice(1) });
});

test("whether the search has levelled off is said without a negative", () => {
  const said = [true, false].map((plateau) => describeTrend({}, { plateau, points: [] }));
  expect(said).toEqual([
    "The search has levelled off: its second half gained next to nothing.",
    "The bots may still be improving, so more runs may pay.",
  ]);
});
