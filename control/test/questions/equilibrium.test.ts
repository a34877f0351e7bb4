import { expect, test } from "vitest";
import { seededRandom } from "../../model/math/random.ts";
import { dot } from "../../model/math/vector.ts";
import { equilibriumOf, likelyShares } from "../../questions/statistics/equilibrium.ts";

test("no bot has a lead over the equilibrium of any table", () => {
  const random = seededRandom("tables");
  for (const count of [1, 2, 3, 8, 40]) {
    const halves = Array.from({ length: count }, () => Array.from({ length: count }, random.gaussian));
    const leads = halves.map((row, a) => row.map((lead, b) => lead - halves[b][a]));
    const mix = equilibriumOf(leads);
    expect(Math.max(...leads.map((row) => dot(row, mix)))).toBeCloseTo(0, 6);
    expect(mix.reduce((total, share) => total + share)).toBeCloseTo(1);
  }
});

test("two equal bots split a share, with or without noise", () => {
  // Rock, paper, scissors, and rock again.
  const leadOf = (a, b) => [0, 1, -1][(a - b) % 3];
  for (const error of [0, 0.02]) {
    const shares = likelyShares(4, (a, b) => ({ mean: leadOf(a, b), error }), seededRandom(error));
    expect(shares.map(({ share }) => share)).toEqual(
      [1 / 6, 1 / 3, 1 / 3, 1 / 6].map((share) => expect.closeTo(share, 1)),
    );
    expect(shares[0]).toMatchObject({ low: 0, high: expect.closeTo(1 / 3, 1) });
  }
});
