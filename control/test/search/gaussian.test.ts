// The evolution strategy by itself: no archive, no contests and no rounding to genomes.

import { expect, test } from "vitest";
import { seededRandom } from "../../model/math/random.ts";
import { gaussian } from "../../search/emitters/gaussian.ts";

const AXES = 8;
const genes = Object.fromEntries(
  Array.from({ length: AXES }, (_, axis) => [`g${axis}`, { min: 0, max: 1, default: 0.3 }]),
);
const spec = { genes, weapons: [] };
const start = (roles = 1) =>
  gaussian.start({ ...spec, roles: Array(roles).fill("role") }, () => Array(AXES).fill(0.3));
const distance = (point, to) => Math.hypot(...point.map((value) => value - to)) / Math.sqrt(AXES);
const settled = (state, role = 0) => gaussian.nominate(state, "settled", { role }).point;

/** Plays generations of 16 pairs. `value` gives a child's result. */
function evolve(state, generations, value, { roles = 1, centreLead } = {}) {
  const random = seededRandom("gaussian");
  for (let generation = 0; generation < generations; generation++) {
    const results = Array.from({ length: 16 }, (_, pair) => pair % roles).flatMap((role) =>
      gaussian.ask(state, { spec, role }, random.below(2 ** 31), random).map((trial) => ({
        ...trial,
        role,
        advantage: value(trial, role, random),
        playedItsCell: true,
        roleWeight: 0,
      })),
    );
    gaussian.tell(state, { spec, results, centreLead });
  }
  return state;
}

test("it climbs a hill whose noise is half its whole slope", () => {
  const state = evolve(
    start(),
    100,
    ({ point }, _role, random) => -distance(point, 0.7) + 0.2 * random.gaussian(),
  );
  expect(distance(settled(state), 0.7)).toBeLessThan(0.12);
});

test("luck that twins share does not move it", () => {
  const state = evolve(start(), 20, ({ seed }) => seededRandom(seed).gaussian());
  expect(distance(settled(state), 0.3)).toBeCloseTo(0, 12);
});

test("only the order of results matters, so no scale or outlier does", () => {
  const plain = ({ point }) => -distance(point, 0.7);
  expect(evolve(start(), 10, (trial) => Math.exp(200 * plain(trial)))).toEqual(evolve(start(), 10, plain));
});

test("each role finds its own optimum", () => {
  const state = evolve(start(2), 100, ({ point }, role) => -distance(point, [0.2, 0.4][role]), { roles: 2 });
  expect(distance(settled(state, 0), 0.2)).toBeLessThan(0.05);
  expect(distance(settled(state, 1), 0.4)).toBeLessThan(0.05);
});

test("it narrows while children fall far short of its centre, and widens while they do not", () => {
  const [narrow, first, wide] = [3, undefined, 0].map(
    (centreLead) => evolve(start(), 5, () => 0, { centreLead }).strategy.width,
  );
  expect(narrow).toBeLessThan(first / 2);
  expect(wide).toBeGreaterThan(first);
});

test("twins that finish in different claims are paired, and a child with no twin is never learned from", () => {
  const state = start();
  const child = (purpose, seed) => ({
    purpose,
    seed,
    role: 0,
    advantage: seed,
    playedItsCell: true,
    roleWeight: 0,
  });
  gaussian.tell(state, { spec, results: [child("minus", 1), child("plus", 2)] });
  gaussian.tell(state, { spec, results: [child("plus", 1)] });
  expect([state.pairs.map(({ seed }) => seed), state.singles.map(({ seed }) => seed)]).toEqual([[1], [2]]);
});
