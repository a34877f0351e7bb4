import { expect, test } from "vitest";
import { LeakWatch, remember } from "../../cli/evaluator/leaks.ts";
import { seededRandom } from "../../model/math/random.ts";

/** A night of one slot. `play` is told whether its process has played before. It gives the runs until a leak was found, and the extra ones. */
async function night(play, runs = 10_000) {
  let [extra, isSure] = [0, false];
  const [watch, past] = [
    new LeakWatch(
      () => {},
      async () => {
        isSure = true;
      },
    ),
    [],
  ];
  const replay = async (jobs, isFresh) => {
    extra += jobs.length;
    return { survival_s: play(!isFresh), role: "a" };
  };
  for (let seed = 0; seed < runs; seed++) {
    if (seed % 10 === 0) await watch.check(past, replay, true);
    if (watch.isLeaking) return { foundAt: seed, extra, isSure };
    remember(past, { job: { seed }, outcome: { survival_s: play(seed > 0), role: "a" } });
    watch.finished();
  }
  return { foundAt: Infinity, extra };
}

const nights = (play) =>
  Promise.all(Array.from({ length: 200 }, (_, n) => night(play(seededRandom("leaks", n)))));

test.for([0.5, 0.7, 0.8, 0.9, 0.97])(
  "a game that wins %d of the time whatever its seed is seldom taken for a leaking one, and the archive is not told",
  async (wins) => {
    const all = await nights((random) => () => Number(random.chance(wins)));
    expect(all.filter(({ foundAt }) => foundAt < Infinity).length).toBeLessThanOrEqual(all.length / 20);
    expect(all.filter(({ isSure }) => isSure)).toEqual([]);
  },
);

test("a clean game plays under 1% more, and a noisy one five runs more", async () => {
  expect((await night(() => 7)).extra).toBeLessThan(100);
  expect(await night(seededRandom("noise").uniform)).toEqual({ foundAt: Infinity, extra: 5 });
});

test("a leak into every run is found at the first check, and one into a third of them mostly within 1,000 runs", async () => {
  expect(await night((isUsed) => (isUsed ? 20 : 100))).toMatchObject({ foundAt: 10, isSure: true });
  const all = await nights((random) => (isUsed) => Number(isUsed && random.chance(1 / 3)));
  expect(all.filter(({ foundAt }) => foundAt <= 1000).length).toBeGreaterThan(0.7 * all.length);
});
