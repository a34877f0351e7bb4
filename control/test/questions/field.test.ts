import { expect, test } from "vitest";
import { chanceOf, circleElites, circleGame } from "../../bench/questions/field-game.ts";
import {
  balanceOf,
  botWith,
  madeUpElites,
  OCCASION,
  playOut,
  simulateBalance,
  simulateWorth,
  worthOf,
} from "../../bench/questions/simulation.ts";
import { knobsOf } from "../../model/knobs.ts";
import { meetingOf } from "../../model/versus.ts";
import { heldRunsIn } from "../../questions/balance/reuse.ts";
import { patchSheet } from "../../questions/balance/sheet.ts";
import { asField } from "../../questions/field.ts";
import { goalsOf } from "../../questions/tune/goals.ts";
import { tune } from "../../questions/tune/tune.ts";
import { worthSheet } from "../../questions/worth/sheet.ts";

const plain = circleElites();
const field = asField(plain);
const EVEN = [0.7, 0.7, 0.7];
const gameOf = (circleOf) => circleGame(field, circleOf, () => "dice");
const patchedTo = (circle) => gameOf(({ build }) => (build === "after" ? circle : EVEN));
const textOf = (sheet) => [...sheet.sentences, ...sheet.facts].join("\n");
const adaptedTo = (g) => ({ runs: 9, settled: true, crashes: [], successors: [botWith("a:s", g)] });
const gOf = ({ genome }) => genome.genes.g;

function tally(keys) {
  const counts = {};
  for (const key of keys) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

test("a field needs two sides, and two elites at each skill", () => {
  expect(() => asField(madeUpElites({ kind: "win" }, 3))).toThrow('Add "versus": {} to its spec');
  const elites = [...plain.elites, botWith("a:t", 0)];
  expect(() => asField({ ...plain, elites })).toThrow("nobody to play a:t");
});

test("an elite meets each other of its skill equally from both seats, and the default genome meets them all", () => {
  const { spec, ...two } = madeUpElites({ kind: "win" }, 3, 2);
  const trials = playOut(
    balanceOf(asField({ ...two, spec: { ...spec, versus: {} } }), { mostRuns: 16 * 24 }),
    () => 1,
  ).map(({ trial }) => trial);
  const metBy = (g) =>
    tally(
      trials
        .filter(({ bot, build }) => bot.cell === "a:t" && gOf(bot) === g && build === "after")
        .map(({ meeting: { opponent, seat } }) => `${opponent.role}:${opponent.skill} ${seat}`),
    );
  expect(metBy(0.5)).toEqual({ "b:t 0": 6, "b:t 1": 6, "c:t 0": 6, "c:t 1": 6 });
  const counts = Object.values(metBy(0));
  expect(counts).toHaveLength(6);
  expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(2);
});

test("consecutive seeds meet an epoch's opponents in their shares, so that two seeds share no luck of the draw", () => {
  for (const first of [0, 2 ** 31, 3.6e9]) {
    const met = tally(
      Array.from({ length: 600 }, (_, n) => meetingOf(plain.spec, "a:s", first + n).opponent.role),
    );
    for (const role of "abc") expect(Math.abs(met[role] - 200)).toBeLessThanOrEqual(6);
  }
});

test("balance leads with the styles, and names only the matchup that moved", () => {
  const report = simulateBalance(field, { mostRuns: 4000 }, patchedTo([0.9, 0.7, 0.7]));
  expect(report.matchups).toMatchObject([
    { a: "a:s", b: "b:s", verdict: "better", diff: expect.closeTo(0.2, 1), pairs: 500 },
    { a: "a:s", b: "c:s", verdict: "same", diff: 0 },
    { a: "b:s", b: "c:s", verdict: "same", diff: 0 },
  ]);
  const sheet = patchSheet(report);
  expect(sheet.sentences[0]).toContain("how the styles do against the field");
  expect(textOf(sheet).match(/\w:s against \w:s \w+/g)).toEqual(["a:s against b:s rises"]);
  expect(textOf(sheet)).toContain("Each played the field");
  expect(textOf(sheet)).not.toMatch(/harder|easier|all elites|dead|dominates/);
});

test("a patch that sharpens the whole circle moves matchups and no record, and one that lifts both sides is said to", () => {
  const first = (play) => patchSheet(simulateBalance(field, { mostRuns: 4000 }, play)).sentences[0];
  expect(first(patchedTo([0.9, 0.9, 0.9]))).toContain("though matchups moved");
  expect(first(({ build }) => (build === "after" ? 1 : 0.5))).toContain("The mean over all elites rises");
});

test("runs against other opponents are not reused", () => {
  const reportOf = (elites) =>
    simulateBalance(elites, { mostRuns: 80, builds: { before: "1", after: "2" } }, () => 1);
  const [first, ...rest] = plain.spec.versus.opponents;
  const others = {
    ...plain,
    spec: { ...plain.spec, versus: { opponents: [{ ...first, share: 2 }, ...rest] } },
  };
  expect(heldRunsIn(reportOf(field), "2", field, null).size).toBe(4);
  expect(() => heldRunsIn(reportOf(field), "2", plain, null)).toThrow("other opponents");
  expect(() => heldRunsIn(reportOf(plain), "2", field, null)).toThrow("other opponents");
  expect(() => heldRunsIn(reportOf(plain), "2", others, null)).toThrow("another spec");
});

test.for([field, plain])("a failure's example has the opponent, seat and knobs of its run (%#)", (elites) => {
  const play = ({ bot, seed, knobs, meeting = meetingOf(plain.spec, bot.cell, seed) }) =>
    knobs?.dash === false && meeting.opponent.role === "b" && meeting.seat === 1 ? "Boom" : 1;
  const example = {
    opponent: { genome: plain.elites[1].genome, role: "b" },
    seat: 1,
    knobs: { dash: false },
  };
  const dash = knobsOf({ dash: { type: "bool", default: true } });
  expect(simulateBalance(elites, { mostRuns: 200, knobs: { dash: false } }, play).failures).toMatchObject([
    { example },
  ]);
  expect(simulateWorth(elites, dash, { mostRuns: 200 }, play).settings[0].failures).toMatchObject([
    { example },
  ]);
});

test("in balance the adapted bots play one another, also one that kept its genome", () => {
  const play = ({ bot, meeting }) => Math.sign(gOf(bot) - gOf(meeting.opponent)) / 2 + 0.5;
  const { cells } = simulateBalance(field, { mostRuns: 11 * 24, relearning: adaptedTo(0.9) }, play);
  expect(cells.map(({ after, relearned }) => [after, relearned.after, relearned.kept])).toEqual([
    [0, 1, false],
    [0.5, 0, true],
    [1, 0.5, true],
  ]);
});

test("in worth each value's adapted bots are a field of their own", () => {
  const [level] = knobsOf({ level: { type: "int", min: 0, max: 2, default: 0 } });
  const settings = [1, 2].map((value) => ({
    subject: level,
    value,
    relearning: adaptedTo(value === 1 ? 0.9 : 0.25),
  }));
  const play = ({ bot, meeting }) => Math.sign(gOf(bot) - gOf(meeting.opponent)) / 2 + 0.5;
  const question = worthOf(field, [level], { mostRuns: 2000, settings, relearning: adaptedTo(0.1) });
  const report = question.report(playOut(question, play), false);
  const moves = (value) =>
    report.settings.find((each) => each.value === value).by_style.map(({ diff }) => diff);
  expect(moves(1)).toEqual([1, -0.5, -0.5].map((diff) => expect.closeTo(diff, 1)));
  expect(moves(2)).toEqual([0.5, -0.5, 0].map((diff) => expect.closeTo(diff, 1)));
});

test("worth ranks knobs by what they do to the styles", () => {
  const knobs = knobsOf({ small: { type: "bool", default: false }, large: { type: "bool", default: false } });
  const play = gameOf(({ knobs }) => [0.7, knobs?.large ? 0.2 : knobs?.small ? 0.5 : 0.7, 0.7]);
  const report = simulateWorth(field, knobs, {}, play);
  expect(report.settings.map(({ name }) => name)).toEqual(["large", "small"]);
  const { sentences, tables } = worthSheet(report, knobs);
  expect(sentences[0]).toMatch(
    /^With large = true, the win rate against the field changes by .* for [bc] and .* for [bc]\.$/,
  );
  expect(tables.map(({ title }) => title)).toEqual(["By style"]);
});

test("tune evens the records against the field, and refuses a target that no patch can move", () => {
  const knobs = knobsOf({ edge: { min: 0.5, max: 0.94, default: 0.94, step: 0.01 } });
  const question = tune({
    ...field,
    occasion: OCCASION,
    knobs,
    goals: goalsOf(field, { even: true }),
    mostRuns: 12_000,
  });
  const { patch, met } = question.report(
    playOut(
      question,
      gameOf(({ knobs }) => [knobs.edge ?? 0.94, 0.7, 0.7]),
    ),
    false,
  );
  expect(met).toBe("field");
  expect(Math.abs(chanceOf([patch.edge, 0.7, 0.7], "a", "b") - 0.7) / 2).toBeLessThan(0.05);
  expect(() => goalsOf(field, { target: ["all=60%"] })).toThrow("cannot move with --field");
});
