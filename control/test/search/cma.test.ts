import { expect, test } from "vitest";
import { seededRandom } from "../../model/math/random.ts";
import { cma } from "../../search/emitters/cma.ts";
import { AXES, bare, distance } from "./bare.ts";

test("after a restart, it learns nothing from the children of the search before", () => {
  const { state, ask, tell } = bare(cma);
  const late = ask().slice(0, 4);
  while (state.restarts === 0) tell(ask(), () => 0);
  tell(late, () => 1);
  expect(state.ended).toEqual([]);
  tell(ask().slice(0, 4), () => 1);
  expect(state.ended).toHaveLength(4);
});

test("the luck of a generation's seed does not blind its surrogate", () => {
  const [plain, lucky] = [0, 1000].map((luck) => {
    const { state, evolve } = bare(cma);
    const [top] = evolve(
      6,
      ({ point, seed }) => luck * seededRandom(seed).gaussian() - distance(point, 0.6) ** 2,
    );
    return { trust: state.surrogate.trust, miss: distance(top, 0.6) };
  });
  expect(lucky.trust).toBeGreaterThan(0.8);
  expect(lucky.miss).toBeCloseTo(plain.miss, 3);
});

test("without noise, it reaches a best that lies in a corner, though some genes matter ten times less", () => {
  const { cells, evolve } = bare(cma);
  cells[0].noise = 0;
  const [top] = evolve(20, ({ point }) =>
    point.reduce((total, at, axis) => total + at * 10 ** (axis / 7), 0),
  );
  expect(distance(top, 1)).toBeLessThan(0.1);
});

test.each([
  { where: "among its own children", at: 0.35, restarts: 0 },
  { where: "there, from a device", at: 0.35, source: "found", restarts: 1 },
  { where: "far from them", at: 1, restarts: 1 },
])("a leader that leaps ahead $where restarts it $restarts times", ({ at, source, restarts }) => {
  const { state, cells, evolve } = bare(cma);
  for (const value of [0, 0, 100]) {
    cells[0].leader = { samples: 5, value, source, point: Array(AXES).fill(at) };
    evolve(1, ({ point }) => -distance(point, 0.3));
  }
  expect(state.restarts).toBe(restarts);
});

test("a device's find restarts it, though no leader before had been played again", () => {
  const { state, cells, evolve } = bare(cma);
  cells[0].leader = { samples: 40, value: 100, source: "found", point: Array(AXES).fill(0.9) };
  evolve(1, ({ point }) => -distance(point, 0.3));
  expect(state).toMatchObject({ restarts: 1, settled: cells[0].leader.point });
});
