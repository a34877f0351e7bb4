// What the driver relies on, for every question.
import { describe, expect, test } from "vitest";
import { POINTS } from "../../bench/questions/games.ts";
import {
  balanceOf,
  botWith,
  madeUpElites,
  OCCASION,
  playOut,
  worthOf,
} from "../../bench/questions/simulation.ts";
import { genesOf } from "../../model/genes/gene-space.ts";
import { knobsOf } from "../../model/knobs.ts";
import { SEED_RANGE } from "../../protocol/jobs.ts";
import { patchSheet } from "../../questions/balance/sheet.ts";
import { benchmark } from "../../questions/benchmark/benchmark.ts";
import { benchmarkSheet } from "../../questions/benchmark/sheet.ts";
import { matchups } from "../../questions/matchups/matchups.ts";
import { matchupsSheet } from "../../questions/matchups/sheet.ts";
import { goalsOf } from "../../questions/tune/goals.ts";
import { tuneSheet } from "../../questions/tune/sheet.ts";
import { tune } from "../../questions/tune/tune.ts";
import { worthSheet } from "../../questions/worth/sheet.ts";

const elites = madeUpElites(POINTS, 3, 2);
const mostRuns = 4000;
const relearning = { runs: 9, successors: [botWith("a:s", 1)], settled: true, crashes: [] };
const tuning = {
  knobs: knobsOf({ cost: { type: "int", min: 1, max: 9, default: 5 } }),
  goals: goalsOf(elites, { even: true, target: ["all=90"] }),
};
const knobs = knobsOf({
  cost: { min: 1, max: 9, default: 5 },
  level: { type: "choice", options: ["cave", "keep"], default: "cave" },
});
const genes = genesOf(elites.spec).slice(0, 1);
const settings = [
  { subject: knobs[0], value: 9, relearning: { ...relearning, successors: [botWith("b:s", 0)] } },
];
const QUESTIONS = [
  ["worth", () => worthOf(elites, knobs, { mostRuns: 1500 }), (report) => worthSheet(report, knobs)],
  ["worth of genes", () => worthOf(elites, genes, { mostRuns }), (report) => worthSheet(report, genes)],
  [
    "worth with relearning",
    () => worthOf(elites, knobs, { mostRuns, relearning, settings }),
    (report) => worthSheet(report, knobs),
  ],
  ["matchups", () => matchups({ ...elites, occasion: OCCASION, evaluator: null, mostRuns }), matchupsSheet],
  ["tune", () => tune({ ...elites, ...tuning, occasion: OCCASION, mostRuns }), tuneSheet],
  ["balance", () => balanceOf(elites, { mostRuns }), patchSheet],
  ["a gate", () => balanceOf(elites, { mostRuns, maxChange: 5 }), patchSheet],
  ["balance with relearning", () => balanceOf(elites, { mostRuns, relearning }), patchSheet],
  [
    "benchmark",
    () => benchmark({ ...elites, occasion: OCCASION, evaluator: null, seeds: 30, mostRuns }),
    benchmarkSheet,
  ],
];

const play = ({ seed, build, bot }) =>
  seed % 37 === 0 ? "crashed" : 100 + 40 * Math.sin(seed * build.length) + 20 * bot.genome.genes.g;

describe.for(QUESTIONS)("%s", ([, pose, sheetOf]) => {
  const outcomes = playOut(pose(), play);

  test("keeps to its cap, asks for no run twice, and uses no seed of learning", () => {
    const trials = outcomes.map(({ trial }) => trial);
    expect(trials.length).toBeGreaterThan(0);
    expect(trials.length).toBeLessThanOrEqual(pose().plannedRuns);
    expect(pose().plannedRuns).toBeLessThanOrEqual(mostRuns);
    expect(new Set(trials.map((trial) => JSON.stringify(trial))).size).toBe(trials.length);
    expect(trials.filter(({ seed }) => seed < SEED_RANGE || seed >= 2 ** 32)).toEqual([]);
  });

  test("goes on from stored outcomes as if it had never stopped", () => {
    const stored = JSON.parse(JSON.stringify(outcomes));
    for (let done = 0; done < stored.length; ) {
      const round = pose().ask(stored.slice(0, done));
      expect(round).toEqual(stored.slice(done, done + round.length).map(({ trial }) => trial));
      done += round.length;
    }
    expect(pose().report(stored, false)).toEqual(pose().report(outcomes, false));
  });

  test.for([0, 1, 5, 50, 500, Infinity])("can be read after %d runs, though some are missing", (count) => {
    const some = outcomes.slice(0, count).filter((_, index) => index % 11 !== 3);
    const sheet = sheetOf(JSON.parse(JSON.stringify(pose().report(some, true))));
    expect(JSON.stringify(sheet)).not.toMatch(/NaN|undefined|Infinity/);
    expect(sheet.sentences).not.toEqual([]);
  });
});
