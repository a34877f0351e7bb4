import { expect, test } from "vitest";
import { KINDS, POINTS } from "../../bench/questions/games.ts";
import { gapOf, simulateTune, truthOf } from "../../bench/questions/knob-games.ts";
import { madeUpElites, OCCASION, playOut } from "../../bench/questions/simulation.ts";
import { knobsOf } from "../../model/knobs.ts";
import { seededRandom } from "../../model/math/random.ts";
import { goalsOf, standingOf } from "../../questions/tune/goals.ts";
import { tuneSheet } from "../../questions/tune/sheet.ts";
import { tune } from "../../questions/tune/tune.ts";

const KNOBS = {
  power: { min: 0.25, max: 4, default: 1, scale: "log" },
  cost: { type: "int", min: 1, max: 20, default: 5 },
  dash: { type: "bool", default: true },
  level: { type: "choice", options: ["forest", "cave", "keep"], default: "forest" },
};
const DEFAULTS = { power: 1, cost: 5, dash: true, level: "forest" };

/** `meanOf` gives the mean of the style a or b, or a crash's message. The seed decides a run's luck, of a tenth of that. */
function tuned(wishes, meanOf, { objective = POINTS, mostRuns = 2000, cutAt = Infinity } = {}) {
  const found = madeUpElites(objective, 2);
  const goals = goalsOf(found, wishes);
  const question = tune({ ...found, occasion: OCCASION, knobs: knobsOf(KNOBS), goals, mostRuns });
  const outcomes = playOut(question, ({ bot, knobs, seed }) => {
    const [mean, random] = [
      meanOf({ ...DEFAULTS, ...knobs }, bot.cell[0] === "a", seed),
      seededRandom(seed, bot.cell),
    ];
    if (typeof mean === "string") return mean;
    return objective.kind === "win" ? Number(random.chance(mean)) : mean * (1 + 0.1 * random.gaussian());
  });
  const report = question.report(outcomes.slice(0, cutAt), cutAt < Infinity);
  return { ...report, outcomes, text: tuneSheet(report).sentences.join(" ") };
}

test("of eight knobs, the patch changes the one that matters, and evens the styles", () => {
  const truth = truthOf("one knob", 1);
  const { changed, patch } = simulateTune(truth, { even: true }, 4000, seededRandom(1));
  expect(changed).toEqual(["k0"]);
  expect(gapOf(truth(patch))).toBeLessThan(0.07);
});

test("it gives a round value, confirms it on fresh seeds, and names the knobs that change no run", () => {
  const report = tuned({ even: true }, ({ power }, isA) => (isA ? 200 * power : 100));
  expect(report).toMatchObject({
    knobs: { ...DEFAULTS, power: 0.5 },
    changed: ["power"],
    goals: [{ goal: "even:s", status: "met" }],
    ignored: ["cost", "dash", "level"],
  });
  expect(report.goals[0].before).toBeGreaterThan(90);
  const seedsOf = (...arms) =>
    report.outcomes.flatMap(({ trial }) => (arms.includes(trial.arm) ? trial.seed : []));
  const searched = new Set(seedsOf("probe", "centre", "search"));
  expect(seedsOf("after").filter((seed) => searched.has(seed))).toEqual([]);
  expect(report.text).toMatch(
    /^Set power = 0.5. This patch meets the goal.*No run changed with cost, dash and level/,
  );
});

test("a game that meets its goals is left alone", () => {
  const report = tuned({ even: true, target: ["all=102"] }, ({ power }, isA) => (isA ? 103 * power : 100));
  expect(report).toMatchObject({ changed: [], goals: [{ status: "met" }, { status: "met" }] });
});

test("it finds a threshold, an option, and a knob that acts only when another is changed", () => {
  expect(tuned({ target: ["all=60"] }, ({ cost }) => (cost >= 9 ? 60 : 100)).patch).toEqual({
    cost: expect.toBeOneOf([9, 10]),
  });
  expect(tuned({ target: ["all=60"] }, ({ level }) => (level === "keep" ? 60 : 100)).patch).toEqual({
    level: "keep",
  });
  const gated = tuned({ target: ["all=30"] }, ({ dash, power }) => (dash ? 100 : 60 * power));
  expect(gated).toMatchObject({ changed: ["power", "dash"], goals: [{ status: "met" }] });
});

test("it tunes a win rate, given in percent", () => {
  const rateOf = ({ cost }) => 1 / (1 + Math.exp((cost - 9) / 3));
  const report = tuned({ target: ["s=42%"] }, rateOf, {
    objective: KINDS["win or lose"].objective,
    mostRuns: 6000,
  });
  expect(report).toMatchObject({ patch: { cost: 10 }, goals: [{ status: "met" }] });
});

test("styles are not evened by making them all score nothing", () => {
  const report = tuned({ even: true, tolerance: 30 }, ({ power }, isA) => power * (isA ? 200 : 100));
  expect(report).toMatchObject({ changed: [], goals: [{ status: "missed" }] });
});

test("a goal that is out of reach gets the nearest, and does not cost another its own", () => {
  const report = tuned({ target: ["a=2000", "b=50"] }, ({ power, cost }, isA) =>
    isA ? 100 * power : 5 * cost,
  );
  expect(report).toMatchObject({
    patch: { power: 4, cost: 10 },
    goals: [{ status: "missed", cause: { is_out_of_reach: true } }, { status: "met" }],
  });
  expect(report.text).toContain("out of reach");
});

test("it says which goals conflict", () => {
  const report = tuned({ target: ["a=50", "b=200"] }, ({ power }) => 100 * power);
  const [missed, other] = report.goals.toSorted((a, b) => b.status.length - a.status.length);
  expect(missed).toMatchObject({
    status: "missed",
    cause: { is_out_of_reach: false, conflicts: [other.goal] },
  });
});

test.for([
  ["a value in the middle", ({ cost }) => cost === 10, 10],
  ["every value from some size", ({ cost }) => cost >= 10, 20],
])("%s that crashes one bot is a finding, and stays out of the patch", ([, crashes, value]) => {
  const report = tuned({ target: ["all=50"] }, (knobs, isA) =>
    isA && crashes(knobs) ? "boom" : 5 * knobs.cost,
  );
  expect(report.crashes).toContainEqual({
    name: "cost",
    value,
    message: "boom",
    example: expect.objectContaining({ cell: "a:s" }),
  });
  expect(report.crashes.filter(({ name }) => name !== "cost")).toEqual([]);
  expect(crashes(report.knobs)).toBe(false);
  expect(report.changed).toEqual(["cost"]);
});

test("the value next to one that crashes can be the patch", () => {
  const costOf = (last) =>
    tuned({ target: [`all=${10 * last}`], tolerance: 4 }, ({ cost }) => (cost > last ? "boom" : 10 * cost))
      .patch.cost;
  expect([17, 18, 19].map(costOf)).toEqual([17, 18, 19]);
});

test("a knob is not called ignored before every bot has played it", () => {
  const found = madeUpElites(POINTS, 6);
  const goals = goalsOf(found, { even: true });
  const question = tune({
    ...found,
    occasion: OCCASION,
    knobs: knobsOf({ dash: KNOBS.dash }),
    goals,
    mostRuns: 600,
  });
  const outcomes = playOut(question, ({ bot, knobs }) => (bot.cell === "f:s" && "dash" in knobs ? 50 : 100));
  expect(question.report(outcomes.slice(0, 8), true).ignored).toEqual([]);
});

test("a metric that varies by itself hides no ignored knob, and a knob that moves only a goal's metric is not ignored", () => {
  const found = madeUpElites(POINTS, 2);
  const goals = goalsOf(found, { target: ["metric.kills=20"] });
  const question = tune({ ...found, occasion: OCCASION, knobs: knobsOf(KNOBS), goals, mostRuns: 2000 });
  const outcomes = [];
  for (let round = question.ask(outcomes); round.length > 0; round = question.ask(outcomes))
    for (const trial of round) {
      const metrics = { kills: 10 * (trial.knobs.power ?? 1), ms: outcomes.length };
      outcomes.push({ trial, result: { value: 100, role: "a", capped: false, metrics } });
    }
  expect(question.report(outcomes, false)).toMatchObject({
    ignored: ["cost", "dash", "level"],
    patch: { power: 2 },
  });
});

test("the advice on a goal that is not met is advice that can help", () => {
  expect(tuned({ even: true }, (_, isA) => (isA ? 200 : 100)).text).toMatch(/misses the goal.*out of reach/);
  expect(tuned({ target: ["all=50"] }, ({ cost }) => 5 * cost, { mostRuns: 600 }).text).toContain(
    "takes 200 confirming runs",
  );
  const failing = tuned({ target: ["all=100"] }, (_, isA, seed) => (isA && seed % 2 ? "boom" : 100));
  expect(failing.text).toMatch(/is wanted\. (No run changed|\d+ runs failed).*too many for a verdict/);
});

test("a wanted win rate ends at 100%", () => {
  const { text } = tuned({ target: ["all=99%"] }, () => 0.5, { objective: KINDS["win or lose"].objective });
  expect(text).toContain("94% to 100% is wanted");
});

test("a pass that is interrupted before its first run keeps what the one before it found", () => {
  const report = tuned({ target: ["all=50"] }, ({ cost }) => (cost === 20 ? "boom" : 5 * cost));
  const found = madeUpElites(POINTS, 2);
  const setup = {
    ...found,
    occasion: OCCASION,
    knobs: knobsOf(KNOBS),
    goals: goalsOf(found, { target: ["all=50"] }),
  };
  const { patch, ignored, crashes } = report;
  const earlier = { passes: 1, report, relearned: 3, bots: found.elites };
  expect(tune({ ...setup, mostRuns: 900, earlier }).report([], true)).toMatchObject({
    patch,
    ignored,
    crashes,
  });
});

test("crashes that come with the seed blame no knob", () => {
  const report = tuned({ target: ["all=50"] }, ({ cost }, _, seed) => (seed % 7 === 0 ? "boom" : 5 * cost));
  expect(report).toMatchObject({ crashes: [], patch: { cost: 10 } });
});

test("after an interruption no goal is met, though most of its confirming runs were played", () => {
  const report = tuned({ target: ["all=50"] }, ({ cost }) => 5 * cost, { cutAt: 1980 });
  expect(report).toMatchObject({ patch: { cost: 10 }, goals: [{ status: "unsure" }] });
});

test("a gap lies within its interval, though some of one style's runs failed", () => {
  const found = madeUpElites(POINTS, 2);
  const blocks = Array.from({ length: 100 }, (_, seed) => ({
    runs: new Map(
      found.elites.slice(0, seed < 90 ? 2 : 1).map(({ cell }, n) => [cell, { value: seed + n * (seed % 3) }]),
    ),
  }));
  const { level, low, high } = standingOf(goalsOf(found, { even: true })[0], blocks);
  expect([low < level, level, level < high]).toEqual([true, expect.closeTo(1), true]);
});

test("a report with no confirming runs does not ask for a gap of at most 0", () => {
  const report = tuned({ even: true }, () => 100, { cutAt: 8 });
  expect(tuneSheet(report).tables[0].rows[0][1]).toBe("no gap");
});

test("a gap that lies just beyond its tolerance is called met at most 1 time in 20", () => {
  const [random, found] = [seededRandom("met"), madeUpElites(POINTS, 2)];
  const [goal] = goalsOf(found, { even: true, tolerance: 40 });
  const block = () => ({
    runs: new Map(
      [0, 40.4].map((shift, n) => [found.elites[n].cell, { value: KINDS["log-normal"].draw(random, shift) }]),
    ),
  });
  const statuses = Array.from(
    { length: 200 },
    () => standingOf(goal, Array.from({ length: 200 }, block)).status,
  );
  expect(statuses.filter((status) => status === "met").length).toBeLessThanOrEqual(10);
});

test.for([
  [{}, "Say what the patch is for"],
  [{ target: ["alls=3"] }, 'nearest name is "all"'],
  [{ target: ["metric.turn=3"] }, 'nearest name is "turns"'],
  [{ target: ["all=fast"] }, "must be WHAT=VALUE"],
  [{ target: ["all="] }, "must be WHAT=VALUE"],
  [{ target: ["all=5..3"] }, "must be WHAT=VALUE"],
  [{ target: ["all=-1"] }, "must be a score from 0"],
  [{ target: ["all=50%"] }, "must be a score from 0"],
  [{ target: ["metric.turns=0"] }, "how near is near enough"],
  [{ target: ["a=1", "a=2"] }, "twice"],
])("%j is refused: %s", ([wishes, message]) => {
  expect(() => goalsOf({ ...madeUpElites(POINTS, 2), metrics: ["turns"] }, wishes)).toThrow(message);
});
