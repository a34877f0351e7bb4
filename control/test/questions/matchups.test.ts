import { expect, test } from "vitest";
import { CIRCLE, DUELS, duellists, leadsOf, playOf, simulateMatchups } from "../../bench/questions/duels.ts";
import { botWith } from "../../bench/questions/simulation.ts";
import { markdownOf } from "../../cli/files/markdown.ts";
import { checkVersus } from "../../model/versus.ts";
import { refusalOf } from "../../questions/matchups/matchups.ts";
import { matchupsSheet } from "../../questions/matchups/sheet.ts";

const bots = duellists(DUELS.wins.objective);
const circle = () => playOf(DUELS.wins, CIRCLE, 0.1, 1);
const said = (report) => matchupsSheet(report).sentences.join("\n");
const pairOf = ({ pairs }, a, b) => pairs.find((pair) => pair.a === `${a}:s` && pair.b === `${b}:s`);

test("a circle, a dominated style and the first seat are each said, with their sizes", () => {
  const report = simulateMatchups(bots, circle());
  expect(matchupsSheet(report).sentences).toEqual([
    expect.stringMatching(
      /^a, b and c counter one another in a circle: a wins \d+% .* The ratings hide this/,
    ),
    expect.stringMatching(/^d has no reason to be played: it wins 3\d% /),
    expect.stringMatching(/^The first seat is worth (9|10)(\.\d)? points/),
  ]);
  expect(report.runs).toBe(6000);
  expect(report.first_seat.mean).toBeCloseTo(0.6, 1);
  expect(report.bots.map(({ cell, share }) => [cell, Math.round(3 * share)])).toEqual([
    ["a:s", 1],
    ["b:s", 1],
    ["c:s", 1],
    ["d:s", 0],
    ["default:s", 0],
  ]);
  expect(markdownOf(matchupsSheet(report))).toMatch(/\| a +\|.*▲ 6\d% \(\d+ to \d+\)/);
});

test("an even pair gets more runs than a clear one, and ratings are on Elo's scale", () => {
  const leads = (own, other) => 0.25 * (Number(own === "a") - Number(other === "a"));
  const report = simulateMatchups(bots, playOf(DUELS.wins, leads, 0, 1));
  expect(pairOf(report, "b", "c").games).toBeGreaterThan(2 * pairOf(report, "a", "b").games);
  // Odds of three to one are 191 points, and the five ratings average 0.
  expect(Math.abs(report.bots[0].rating - 0.8 * 191)).toBeLessThan(20);
  expect(said(report)).toMatch(/^a beats every other style/);
});

test("bots meet within their skill, and a clean record has a finite rating", () => {
  const play = ({ bot, meeting }) => (bot.genome.genes.g > meeting.opponent.genome.genes.g ? 1 : 0);
  const report = simulateMatchups(duellists(DUELS.wins.objective, 1, 2), play, 96);
  expect(report.pairs).toMatchObject(
    ["s", "t"].map((skill) => ({ a: `a:${skill}`, b: `default:${skill}`, mean: 1, high: 1, games: 48 })),
  );
  expect(report.bots.map(({ rating, share }) => [Math.round(rating), share])).toEqual([
    [396, 1],
    [-396, 0],
    [396, 1],
    [-396, 0],
  ]);
});

test("where less is better the circle turns the other way, and a mean stays the bot's own score", () => {
  const duel = DUELS["scores by the map"];
  const report = simulateMatchups(
    duellists({ ...duel.objective, goal: "min" }),
    playOf(duel, CIRCLE, 0.1, 1),
  );
  expect(report.circles).toEqual([["a:s", "c:s", "b:s"]]);
  const { low, high, lead } = pairOf(report, "a", "b");
  expect([low < 115, high > 115, lead.low < -15, lead.high > -15]).toEqual([true, true, true, true]);
  // The luck of the map cancels only if the two bots share their seeds.
  expect(lead.high - lead.low).toBeLessThan(10);
  expect(said(report)).toMatch(/^d beats every other style.*The first seat costs/s);
});

test("a circle of four is found where no three make one", () => {
  const leads = leadsOf({ "a b": 0.2, "b c": 0.2, "c d": 0.2, "d a": 0.2 });
  expect(simulateMatchups(bots, playOf(DUELS.wins, leads, 0, 1)).circles).toEqual([
    ["a:s", "b:s", "c:s", "d:s"],
  ]);
});

test("a game that ignores the opponent is named, and so are wins that do not add up", () => {
  const alone = playOf(DUELS.wins, (own) => ({ a: 0.3, b: 0.2, d: -0.1 })[own] ?? 0, 0, 1);
  expect(said(simulateMatchups(bots, alone))).toMatch(/^The game seems to ignore the opponent/);
  const drawn = playOf(DUELS["wins and draws"], CIRCLE, 0, 1);
  const report = simulateMatchups(bots, (trial) => Math.floor(drawn(trial)));
  expect(said(report)).toMatch(/^Two bots' win rates against each other add up to (6[89]|7[012])%/);
  expect(pairOf(report, "a", "b").mean).toBeCloseTo(0.5, 1);
});

test("a pair that crashes is a finding with both genomes, and costs few runs", () => {
  const play = circle();
  const report = simulateMatchups(bots, (trial) =>
    trial.bot.cell === "b:s" && trial.meeting.opponent.role === "d" ? "no such card" : play(trial),
  );
  const { genome } = botWith("b:s", 0.5);
  const example = {
    genome,
    cell: "b:s",
    seed: expect.any(Number),
    opponent: { genome, role: "d", skill: "s" },
    seat: 0,
  };
  expect(report.failures).toEqual([{ count: 6, message: "no such card", pairs: [["b:s", "d:s"]], example }]);
  expect(pairOf(report, "b", "d")).toMatchObject({ mean: null, games: 0 });
  expect(report.circles).toHaveLength(1);
});

test("what cannot be asked is refused, with what to change", () => {
  const withSpec = (changes) => () => checkVersus("main", { ...bots.spec, ...changes });
  expect(withSpec({ versus: undefined })).toThrow('Add "versus": {}');
  expect(withSpec({ objective: { goal: "target" } })).toThrow("aim for a target");
  expect(refusalOf(bots, 479)).toContain("at least --runs 480");
  expect(refusalOf(bots, 480)).toBeUndefined();
  const elites = Array.from({ length: 65 }, (_, n) => botWith(`r${n}:s`, 1));
  expect(refusalOf({ ...bots, elites })).toContain("at most 64");
});
