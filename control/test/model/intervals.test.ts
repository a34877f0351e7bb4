import { expect, test } from "vitest";
import { coverage, SOURCES } from "../../bench/goals/coverage.ts";
import { mergeSkewed } from "../../model/math/intervals.ts";

test.for(Object.keys(SOURCES).flatMap((name) => [10, 20, 100].map((audits) => [name, audits])))(
  "for %s, the interval from %i audits covers the truth about 95 times in 100",
  ([name, audits]) => {
    const share = coverage(SOURCES[name], audits, 3000);
    // Ten draws often miss so long a tail altogether. docs/benchmarks.md gives the figure.
    expect(share).toBeGreaterThanOrEqual(name === "lognormal, σ = 1" && audits === 10 ? 0.9 : 0.92);
    expect(share).toBeLessThanOrEqual(0.98);
  },
);

test("merged audits have the third moment of them all", () => {
  const [a, b] = [
    [1, 2],
    [3, 10],
  ].map((values) => values.map((mean) => ({ samples: 1, mean, m2: 0, m3: 0 })).reduce(mergeSkewed));
  expect(mergeSkewed(a, b)).toEqual({ samples: 4, mean: 4, m2: 50, m3: expect.closeTo(180, 9) });
});
