import { expect, test } from "vitest";
import { countsToward } from "../../model/counting.ts";
import { beats } from "../../model/promotion.ts";

test.for([
  ["mutate", false, ["stats", "calibration", "observation"]],
  ["mutate", true, ["stats"]],
  ["audit", false, ["audits", "observation"]],
  ["audit", true, []],
])(
  "a run of the job %s, with uploaded %s, counts toward %j unless it is excluded",
  ([job, uploaded, uses]) => {
    const usesOf = (excluded) =>
      ["stats", "audits", "calibration", "observation"].filter((use) =>
        countsToward(use, { job, uploaded, excluded }),
      );
    expect([usesOf(false), usesOf(true)]).toEqual([uses, []]);
  },
);

test("a higher score wins, gold breaks a tie, and the last bits of a score do not", () => {
  const elite = { mean_s: 110, score_s: 100, mean_gold: 5 };
  const rivals = [
    [100.001, 0],
    [100, 6],
    [100 + 1e-12, 5],
    [100 + 1e-12, 4],
    [99, 50],
  ];
  expect(rivals.map(([score_s, mean_gold]) => beats(1, { ...elite, score_s, mean_gold }, elite))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});
