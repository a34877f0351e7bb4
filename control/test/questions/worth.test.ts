import { expect, test } from "vitest";
import { KINDS, POINTS } from "../../bench/questions/games.ts";
import { botWith, madeUpElites, playOut, simulateWorth, worthOf } from "../../bench/questions/simulation.ts";
import { genesOf } from "../../model/genes/gene-space.ts";
import { knobsOf } from "../../model/knobs.ts";
import { seededRandom } from "../../model/math/random.ts";
import { isChanged } from "../../questions/statistics/effect.ts";
import { geneTables } from "../../questions/worth/gene-table.ts";
import { worthSentences } from "../../questions/worth/sentences.ts";
import { worthSheet } from "../../questions/worth/sheet.ts";

const elites = madeUpElites(POINTS, 2, 2);
const SWITCH = { type: "bool", default: true };
const dash = knobsOf({ dash: SWITCH });
/** From 80 to 120, by the seed alone. */
const luck = (seed) => 80 + ((seed * 17) % 41);
const textOf = (report) => worthSentences(report).join("\n");

test("a switch, a choice and a short int are tried at every other value, and any other number at both ends", () => {
  const knobs = knobsOf({
    dash: SWITCH,
    level: { type: "choice", options: ["forest", "cave", "keep"], default: "cave" },
    cost: { type: "int", min: 1, max: 12, default: 5, scale: "log" },
    damage: { min: 0.25, max: 4, default: 1, scale: "log" },
  });
  const valuesWith = (mostRuns, knob) =>
    worthOf(elites, knobs, { mostRuns })
      .report([], true)
      .settings.flatMap(({ name, value }) => (name === knob ? value : []));
  expect(["dash", "level", "cost", "damage"].map((name) => valuesWith(1000, name))).toEqual([
    [false],
    ["forest", "keep"],
    [1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12],
    [0.25, 4],
  ]);
  expect(valuesWith(undefined, "damage")).toEqual([0.25, 0.5, 2, 4]);
});

test("a curve is flat for a style that the knob does not touch, though its values had different seeds", () => {
  const knobs = knobsOf({ cost: { type: "int", min: 1, max: 9, default: 5 } });
  const report = simulateWorth(
    elites,
    knobs,
    { mostRuns: 2000 },
    ({ seed, bot, knobs: { cost = 5 } = {} }) =>
      luck(seed) + (bot.cell[0] === "a" ? (cost - 5) * (seed % 5) : 0),
  );
  expect(new Set(report.settings.map(({ overall }) => overall.pairs)).size).toBeGreaterThan(1);
  const { points } = worthSheet(report, knobs).plots[0].plots[0].lines.find(({ name }) => name === "b");
  expect(new Set(points.map(({ y }) => y)).size).toBe(1);
});

test("the largest change comes first, with who suffers, and a choice gets a table and a number a curve", () => {
  const knobs = knobsOf({
    cost: { type: "int", min: 4, max: 6, default: 5 },
    level: { type: "choice", options: ["forest", "cave"], default: "forest" },
  });
  const report = simulateWorth(
    elites,
    knobs,
    { mostRuns: 3000 },
    ({ seed, bot, knobs: { cost = 5, level } = {} }) =>
      luck(seed) - 4 * (cost - 5) - (level && bot.cell[0] === "a" ? 40 : 0),
  );
  const [top] = report.settings;
  expect(top).toMatchObject({ name: "level", value: "cave", overall: { diff: -20, verdict: "worse" } });
  expect(top.by_style.map(({ role, diff, verdict }) => [role, diff, verdict])).toEqual([
    ["a", -40, "worse"],
    ["b", 0, "same"],
  ]);
  const { sentences, tables, plots } = worthSheet(report, knobs);
  expect(sentences[0]).toMatch(
    /^With level = cave, the bots' mean score falls by 20% .* −40% \(.*\) for a\b/,
  );
  expect(tables.at(-1).rows.map(([value]) => value)).toEqual(["forest (today)", "cave"]);
  expect(plots[0].plots[0].lines[0].points.map(({ y }) => Math.round(y))).toEqual([104, 100, 96]);
});

test("the unchanged runs are shared, and a knob that changes no run is named and soon left", () => {
  const question = worthOf(elites, knobsOf({ dash: SWITCH, typo: SWITCH }), { mostRuns: 4200 });
  const outcomes = playOut(question, ({ seed, knobs }) => luck(seed) + (knobs?.dash === false ? 0.1 : 0));
  const runsWith = (name) =>
    outcomes.filter(({ trial }) => Object.keys(trial.knobs ?? {})[0] === name).length;
  expect([undefined, "dash", "typo"].map(runsWith)).toEqual([2000, 2000, 200]);
  const report = question.report(outcomes, false);
  expect(report.ignored).toEqual(["typo"]);
  expect(textOf(report)).toMatch(
    /^None of the knobs is shown.*\nNo run changed with typo\..*\n.*about the same .* for dash/,
  );
});

test("few runs give no verdict, and never same", () => {
  const report = simulateWorth(elites, dash, { mostRuns: 200 }, ({ seed, knobs }) =>
    luck(seed + (knobs ? 1 : 0)),
  );
  expect(report.settings[0].overall.verdict).toBe("unsure");
  expect(textOf(report)).toContain("The runs give no verdict for dash.");
});

test("a value that crashes is a finding with that value, and takes few runs", () => {
  const knobs = knobsOf({ cost: { type: "int", min: 4, max: 6, default: 5 } });
  const report = simulateWorth(elites, knobs, { mostRuns: 3000 }, ({ seed, knobs }) =>
    knobs?.cost === 6 ? "Error: too dear" : luck(seed) + (knobs ? 9 : 0),
  );
  expect(report.settings).toMatchObject([
    { value: 4, overall: { verdict: "better" }, failures: [] },
    { value: 6, overall: { low: null, verdict: "unsure" }, failures: [{ count: 24 }] },
  ]);
  expect(textOf(report)).toMatch(
    /24 runs failed with cost = 6, such as for a:s on seed \d+: Error: too dear/,
  );
});

test("a bot that fails in the unchanged game is left out, and no knob is blamed", () => {
  const report = simulateWorth(elites, dash, { mostRuns: 2000 }, ({ seed, bot, knobs }) =>
    bot.cell === "b:t" ? "Error: stuck" : luck(seed) - (knobs ? 9 : 0),
  );
  expect(report.settings).toMatchObject([{ overall: { diff: -9, verdict: "worse" }, failures: [] }]);
  expect(textOf(report)).toMatch(/failed with nothing changed.*\nThe figures leave out b:t/);
});

test("a gene is set against each bot's own value, and its report serves only those bots", () => {
  const mixed = { ...elites, elites: [botWith("a:s", 0), botWith("b:s", 0.5)] };
  const report = simulateWorth(
    mixed,
    genesOf(mixed.spec).slice(0, 1),
    { mostRuns: 900 },
    ({ seed, bot }) => luck(seed) + 20 * bot.genome.genes.g,
  );
  expect(report.settings.map(({ value, by_style }) => [value, ...by_style.map(({ diff }) => diff)])).toEqual([
    [1, 20, 10],
    [0, 0, -10],
  ]);
  expect(geneTables(report, mixed.spec, mixed.elites)[0].rows.map(([gene]) => gene)).toEqual([
    "g = 1",
    "g = 0",
  ]);
  expect(() => geneTables(report, mixed.spec, [botWith("a:s", 0), botWith("b:s", 1)])).toThrow(
    "elites in b:s",
  );
  expect(() => geneTables({ ...report, of: "knobs" }, mixed.spec, mixed.elites)).toThrow("worth --genes");
});

/** The bots end at g = 0.75 by mere learning, and at g = 1 without the dash. */
function relearned(score) {
  const endingAt = (g) => ({
    runs: 9,
    settled: true,
    crashes: [],
    successors: elites.elites.map(({ cell }) => botWith(cell, g)),
  });
  const settings = [{ subject: dash[0], value: false, relearning: endingAt(1) }];
  return simulateWorth(
    elites,
    dash,
    { mostRuns: 3000, settings, relearning: endingAt(0.75) },
    ({ seed, bot, knobs }) => luck(seed) + score(bot.genome.genes.g, !knobs),
  );
}

test("relearning tells a habit from a need, and mere extra learning wins nothing back", () => {
  const habit = relearned((g, dashes) => (dashes || g === 1 ? 0 : -30));
  expect(habit.settings).toMatchObject([{ loss: "habit", overall: { diff: 0 }, unadapted: { diff: -30 } }]);
  expect(textOf(habit)).toContain("only a habit");
  const need = relearned((g, dashes) => (g > 0.5 ? 30 : 0) - (dashes ? 0 : 30));
  expect(need.settings).toMatchObject([{ loss: "needed", overall: { diff: -30, verdict: "worse" } }]);
  expect(textOf(need)).toContain("They needed");
});

test.for([-40, 40])(
  "the luck of a search, %d a gene, is not put down to a knob that does nothing",
  (slope) => {
    expect(relearned((g) => slope * g)).toMatchObject({
      ignored: ["dash"],
      settings: [{ overall: { verdict: "unsure" } }],
    });
  },
);

test("with too few runs to spread evenly, a 15% change at one end of one of ten numbers is found, and little else", () => {
  const random = seededRandom("worth");
  const knobs = knobsOf(
    Object.fromEntries([..."abcdefghij"].map((name) => [name, { min: 0, max: 2, default: 1 }])),
  );
  const changed = Array.from({ length: 12 }, () =>
    simulateWorth(elites, knobs, { mostRuns: 6000 }, ({ knobs }) =>
      KINDS.normal.draw(random, knobs?.j === 2 ? -15 : 0),
    ),
  ).flatMap(({ settings }) => settings.filter(({ overall }) => isChanged(overall)));
  const found = changed.filter(({ name, value }) => name === "j" && value === 2).length;
  expect(found).toBeGreaterThanOrEqual(10);
  expect(changed.length - found).toBeLessThanOrEqual(1);
});

test("an interrupted report names the knobs that it had not tried yet", () => {
  const question = worthOf(elites, knobsOf({ dash: SWITCH, jump: SWITCH }), { mostRuns: 400 });
  const outcomes = [];
  for (let round = 0; round < 3; round++)
    outcomes.push(
      ...question
        .ask(outcomes)
        .map((trial) => ({ trial, result: { value: luck(trial.seed), role: "r", capped: false } })),
    );
  const cut = outcomes.filter(({ trial }) => trial.knobs?.jump === undefined);
  expect(textOf(question.report(cut, true))).toMatch(/no verdict for jump/);
});
