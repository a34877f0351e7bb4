import { expect, test } from "vitest";
import { cellsOf } from "../../model/cell.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { compareCells } from "../../model/lab/cell-comparison.ts";
import { seededRandom } from "../../model/math/random.ts";
import { aggregateOf } from "../../model/math/statistics.ts";
import { errorOf, goalOf } from "../../model/objective.ts";

const PAIRS = 400;
const GAMES = {
  even: { draw: (random) => 100 + 30 * random.gaussian() },
  skewed: { draw: (random) => 100 * Math.exp(0.7 * random.gaussian()) },
  wins: { kind: "win", draw: (random) => random.below(2) },
};

/** The share of pairs of archives in which some cell's gap exceeds the noise. `lead` is added to the second's first cell. */
function shareCalled({ kind, draw }, runs, lead = 0) {
  const random = seededRandom("compare");
  const spec = { ...DEFAULT_SPEC, objective: { ...DEFAULT_SPEC.objective, kind } };
  const side = (samples, first) => ({
    spec,
    elites: cellsOf(spec).map((cell, index) => {
      const own = aggregateOf(
        Array.from({ length: samples }, () => draw(random) + (index === 0 ? first : 0)),
      );
      const score_s = own.mean - errorOf(goalOf(spec.objective, cell), own);
      return { cell, genome: {}, samples, mean_s: own.mean, score_s };
    }),
  });
  const pairs = Array.from({ length: PAIRS }, () => compareCells(side(runs[0], 0), side(runs[1], lead)));
  return pairs.filter((cells) => cells.some(({ gap }) => gap.exceeds_noise)).length / PAIRS;
}

test.for(Object.keys(GAMES))(
  "of equal archives of twelve cells, at most 1 pair in 20 is told apart: %s",
  (name) => {
    for (const runs of [
      [4, 4],
      [30, 30],
      [6, 60],
    ])
      expect(shareCalled(GAMES[name], runs), `${runs} runs`).toBeLessThanOrEqual(0.05);
  },
);

test("a lead of one and a half standard deviations in one cell is found in 30 runs", () => {
  expect(shareCalled(GAMES.even, [30, 30], 45)).toBeGreaterThan(0.9);
});
