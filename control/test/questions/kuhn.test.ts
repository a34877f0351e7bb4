import { expect, test } from "vitest";
import { exploitabilityOf, KUHN } from "../../bench/questions/kuhn.ts";
import { defaultGenome } from "../../model/genes/genome.ts";

test("the yardstick of the league gives 11/24 for random play, and 0 for Kuhn's equilibrium", () => {
  const chances = [0, 0, 0, 0, 1 / 3, 1, 1 / 3, 0, 1, 0, 1 / 3, 1];
  const genes = Object.fromEntries(Object.keys(KUHN.genes).map((name, at) => [name, chances[at]]));
  expect(exploitabilityOf([{ genome: defaultGenome(KUHN), share: 1 }])).toBeCloseTo(11 / 24, 9);
  expect(exploitabilityOf([{ genome: { genes }, share: 1 }])).toBeCloseTo(0, 9);
});
