import fc from "fast-check";
import { expect, test } from "vitest";
import { HONEST_FLEETS, SKEWED_FLEETS } from "../../bench/workers/fleets.ts";
import { simulateHonest, simulateSkewed } from "../../bench/workers/simulation.ts";
import { usualNoise } from "../../bench/workers/sources.ts";
import { DEFAULT_SPEC } from "../../model/default-spec.ts";
import { seededRandom } from "../../model/math/random.ts";
import { WAITING } from "../../model/workers/comparisons.ts";
import { reportWorkers } from "../../model/workers/report.ts";
import { addRun, emptyRoster } from "../../model/workers/roster.ts";
import { parseRoster, storeRoster } from "../../model/workers/stored-roster.ts";
import { leadOf } from "../../model/workers/tally.ts";
import { LIMITS } from "../../protocol/limits.ts";

/** Adds runs of 20 genomes by so many workers. `change(worker, random, n)` gives what differs from an honest run. */
function play(runs, workers, change = () => ({}), roster = emptyRoster()) {
  const random = seededRandom("skew", roster.comparisons.runs);
  for (let n = 0; n < runs; n++) {
    const worker = random.below(workers);
    const posted = {
      worker: `w${worker}`,
      genome_hash: `${random.below(20)}`,
      cell_index: 0,
      job: "mutate",
      ts: n,
      build: null,
      times: 1,
      ...change(worker, random, n),
    };
    addRun(roster, { survival_s: 100 * posted.times * usualNoise(random), ...posted });
  }
  return roster;
}

const firstTimes = (times) => (worker) => ({ times: worker === 0 ? times : 1 });
const flaggedIn = (roster) =>
  reportWorkers(DEFAULT_SPEC, roster).flatMap(({ worker, skew }) => (skew ? `${worker} ${skew}` : []));

test("a lead is finite, favours the better result, and changes only its sign when the two are swapped", () => {
  const result = fc.double({ min: -1e15, max: 1e15, noNaN: true });
  fc.assert(
    fc.property(result, result, (a, b) => {
      expect(Math.abs(leadOf(a, b))).toBeLessThan(3);
      expect(leadOf(a, b) + leadOf(b, a)).toBeCloseTo(0, 12);
      expect(leadOf(a, b) > 0).toBe(a > b);
    }),
    { seed: 1 },
  );
  expect(leadOf(160, 100)).toBeCloseTo(Math.log(1.6), 12);
});

test.for([
  "leased: 1.6× of 10",
  "leased: 1.6× and 1.6× of 10",
  "classic: 10× of 10",
  "1,000 genomes: 1.6× of 10",
])("within 3,000 runs the bad are flagged, and never anyone else: %s", (name) => {
  const fleet = SKEWED_FLEETS.find((each) => each.name === name);
  expect([...simulateSkewed(fleet, 3000, "test").keys()].sort()).toEqual([...fleet.factors.keys()]);
});

test("none of the benchmark's honest fleets is flagged at any calibration", () => {
  const flags = simulateHonest(HONEST_FLEETS, 2000, "test");
  expect(HONEST_FLEETS.filter((_, index) => flags[index].size > 0).map(({ name }) => name)).toEqual([]);
});

test("once the worst is dropped, a lesser skew shows and the honest stand at 1", () => {
  const roster = play(3000, 5, (worker) => ({ times: [10, 1.6][worker] ?? 1 }));
  expect(flaggedIn(roster).sort()).toEqual(["w0 high", "w1 high"]);
  for (const { worker, ratio } of reportWorkers(DEFAULT_SPEC, roster)) {
    const truth = { w1: 1.6 }[worker] ?? 1;
    if (worker !== "w0") expect(ratio.times / truth, worker).toBeCloseTo(1, 0.8);
  }
});

test("of two workers that disagree neither is flagged, until a third takes a side", () => {
  const roster = play(2000, 2, firstTimes(0.5));
  expect(flaggedIn(roster)).toEqual([]);
  expect(flaggedIn(play(600, 3, firstTimes(0.5), roster))).toEqual(["w0 low"]);
});

test("scouts are not flagged for the luck of the genomes that others replay", () => {
  const fleet = (job) => {
    const random = seededRandom("scouts");
    const roster = emptyRoster();
    const post = (worker, n, fields) => {
      const survival_s = 100 * usualNoise(random);
      addRun(roster, { worker, genome_hash: `${n}`, cell_index: 0, survival_s, build: null, ...fields });
      return survival_s;
    };
    for (let n = 0; n < 2000; n++) {
      if (post("scout", n, { job: "mutate" }) > 130)
        for (const worker of ["a", "b"]) post(worker, n, { job });
    }
    return flaggedIn(roster);
  };
  expect(fleet("candidate")).toEqual([]);
  expect(fleet("mutate")).toEqual(["scout high"]);
});

test("a late worker's children are not compared with those of long ago", () => {
  const shifts = (_, __, n) => {
    const shift = Math.floor(n / 100);
    return { worker: `w${shift}`, planned_seq: 1 + 501 * shift, times: 2 ** shift };
  };
  expect(play(600, 1, shifts).comparisons.records.size).toBe(0);
});

test("a steady difference below one percent is no skew, however little noise there is", () => {
  const exactly = (first) => play(3000, 5, (worker) => ({ survival_s: worker === 0 ? first : 100 }));
  expect([100.9, 103].map((first) => flaggedIn(exactly(first)))).toEqual([[], ["w0 high"]]);
});

test("in a large fleet, a wild worker's part in the others' totals does not grow", () => {
  const roster = play(20_000, 25, (worker) => ({ survival_s: worker === 0 ? 1000 : 100 }));
  expect(flaggedIn(roster)).toEqual(["w0 high"]);
  const honest = reportWorkers(DEFAULT_SPEC, roster).slice(1);
  expect(Math.min(...honest.map(({ ratio }) => ratio.times))).toBeGreaterThan(0.99);
});

test("a roster that is stored between any two runs ends as one that never was", () => {
  let [whole, stored] = [emptyRoster(), emptyRoster()];
  for (let chunk = 0; chunk < 8; chunk++) {
    play(333, 20, firstTimes(3), whole);
    stored = parseRoster(storeRoster(play(333, 20, firstTimes(3), stored)));
  }
  const figures = (roster) =>
    reportWorkers(DEFAULT_SPEC, roster).map(({ worker, skew, comparisons, ratio }) => [
      [worker, skew, comparisons],
      ratio.times.toFixed(4),
    ]);
  expect(flaggedIn(stored)).toEqual(["w0 high"]);
  expect(figures(stored)).toEqual(figures(whole));
});

test("at every limit, each of a roster's texts fits a row", () => {
  const longest = (n) => `${n}`.padEnd(LIMITS.labelLength, "\u0001");
  const widest = (worker, random, n) => ({
    worker: longest(worker),
    build: longest(n % 7),
    job: "candidate",
    cell_index: 255,
    ts: 2e12,
    survival_s: random.between(-1e15, 1e15),
  });
  const roster = play(12_000, LIMITS.workers, widest);
  const playedOnce = (...run) => ({ ...widest(...run), genome_hash: `${run[2]}`.padEnd(16, "f") });
  play(WAITING.inAll + 100, LIMITS.workers, playedOnce, roster);
  expect([roster.workers.size, roster.comparisons.waiting]).toEqual([LIMITS.workers, WAITING.inAll]);
  for (const text of Object.values(storeRoster(roster)))
    expect(Buffer.byteLength(text)).toBeLessThan(1_900_000);
});
