import { expect, test } from "vitest";
import { POINTS } from "../../bench/questions/games.ts";
import { madeUpElites, OCCASION, playOut } from "../../bench/questions/simulation.ts";
import { knobsOf } from "../../model/knobs.ts";
import { seededRandom } from "../../model/math/random.ts";
import { goalsOf } from "../../questions/tune/goals.ts";
import { CHECKED_SEEDS, leakedSeedsIn } from "../../questions/tune/leak-check.ts";
import { tune } from "../../questions/tune/tune.ts";

const KNOB = { min: 0.25, max: 4, default: 1, scale: "log" };
const DEFAULTS = { bow: 1, sword: 1, armour: 1 };

/** The knobs that a run has in effect, from those of all the runs of its process. */
const GAMES = {
  "is clean": (runs) => runs.at(-1),
  "keeps its knobs": (runs) => Object.assign({}, ...runs),
  "reads its knobs once": (runs) => runs[0],
  "adds up a knob": (runs) => ({
    ...runs.at(-1),
    armour: runs.reduce((sum, { armour = 1 }) => sum + armour - 1, 1),
  }),
};

function tuned(game, more) {
  const found = madeUpElites(POINTS, 2);
  const knobs = knobsOf({ bow: KNOB, sword: KNOB, armour: KNOB });
  const goals = goalsOf(found, { target: ["a=100", "b=100"] });
  const pose = () => tune({ ...found, occasion: OCCASION, knobs, goals, mostRuns: 2000, ...more });
  const processes = {};
  const outcomes = playOut(pose(), ({ bot, knobs, seed, shares_process, restart }) => {
    const lane = shares_process && Object.keys(knobs).length > 0 ? "shared" : JSON.stringify(knobs);
    processes[lane] ??= [];
    if (!restart) processes[lane].push(knobs);
    const { bow, sword, armour } = { ...DEFAULTS, ...GAMES[game](restart ? [knobs] : processes[lane]) };
    const luck = 1 + 0.1 * seededRandom(seed, bot.cell).gaussian();
    return luck * (bot.cell[0] === "a" ? 200 * bow : 100 * sword) + armour;
  });
  return { ...pose().report(outcomes, false), outcomes, pose };
}

test.for(Object.keys(GAMES))("the patch and the curves are right for a game that %s", (game) => {
  const { patch, ignored, goals, runs, leaked_seeds, outcomes } = tuned(game);
  expect([patch, ignored, leaked_seeds > 0]).toEqual([{ bow: 0.5 }, [], game !== "is clean"]);
  const { points } = goals[0].curves.find(({ name }) => name === "bow");
  expect(points.find(({ value }) => value === 1).means[0]).toBeCloseTo(200, -1.3);
  expect([runs, runs <= 2000]).toEqual([outcomes.length, true]);
  const restarts = outcomes.filter(({ trial }) => trial.restart).length;
  expect(restarts === 2 * CHECKED_SEEDS).toBe(game === "is clean");
});

test("it resumes after a leak was found, and a later pass restarts from its first run", () => {
  const { outcomes, pose, ...report } = tuned("keeps its knobs");
  for (let done = 0; done < outcomes.length; ) {
    const round = pose().ask(outcomes.slice(0, done));
    expect(round).toEqual(outcomes.slice(done, done + round.length).map(({ trial }) => trial));
    done += round.length;
  }
  const next = tuned("keeps its knobs", { earlier: { passes: 1, report, relearned: 0, bots: [] } });
  expect(next.outcomes.filter(({ trial }) => !trial.restart)).toEqual([]);
  expect(next.leaked_seeds).toBe(report.leaked_seeds);
});

test("no run goes to the check where restarting is already decided", () => {
  const { outcomes } = tuned("is clean", { skipsLeakCheck: true });
  expect(new Set(outcomes.map(({ trial }) => trial.arm))).toEqual(
    new Set(["probe", "centre", "search", "after", "before"]),
  );
});

test.for([0.01, 0.03, 0.05, 0.1, 0.2, 0.5])(
  "a game in which a share of %d of the runs end otherwise by chance is taken for a leaking one in under 2% of checks",
  (share) => {
    const random = seededRandom("unsteady", share);
    const check = () =>
      ["used", "fresh", "again"].flatMap((arm) =>
        Array.from({ length: CHECKED_SEEDS }, (_, seed) => ({
          trial: { arm, seed },
          result: { value: Number(random.chance(share)) },
        })),
      );
    expect(Array.from({ length: 3000 }, check).filter((runs) => leakedSeedsIn(runs)).length).toBeLessThan(60);
  },
);
