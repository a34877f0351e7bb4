/**
 * Which numbers should change? Every block plays knobs of its own, drawn around the best patch so far, so each run tells something of
 * every knob. A model of those runs gives the next patch, and the draws narrow from round to round. Fresh runs then judge the last.
 */

import type { Knob } from "../../model/knobs.ts";
import { seededRandom } from "../../model/math/random.ts";
import { sum } from "../../model/math/vector.ts";
import { checkKnown } from "../../model/nearest-name.ts";
import { orFailure } from "../../protocol/errors.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { against, rivalsOf } from "../field.ts";
import {
  type Bot,
  FIRST_SEED,
  type Outcome,
  type Posed,
  type Question,
  readingsIn,
  successorIn,
  type Trial,
} from "../question.ts";
import { LEAST_SAMPLES } from "../statistics/estimate.ts";
import { blocksOf } from "./blocks.ts";
import { dialOf, knobsAt, notchNear, settingOf } from "./dials.ts";
import type { Goal } from "./goals.ts";
import { checkedForLeaks } from "./leak-check.ts";
import { bestPatch, modelOf } from "./patch.ts";
import { type TuneReport, tuneReportOf } from "./report.ts";
import { DEPTH, extremesOf, screen } from "./screening.ts";

export interface Setup extends Posed {
  knobs: Knob[];
  goals: Goal[];
  mostRuns: number;
  /** Set for a pass that only proposes a patch for the bots to adapt to. */
  isDraft?: boolean;
  /** Set where it is already decided whether to restart the game for each run. */
  skipsLeakCheck?: boolean;
  earlier?: Earlier;
}

/** What earlier passes left: how many they were, the last one's report, and the bots that adapted to its patch. */
export type Earlier = { passes: number; report?: TuneReport; relearned: number; bots: Bot[] };

export const TUNE_LIMITS = { knobs: 40, searchBlocks: 10_000 };
/** A knob may act on one matchup alone, which is only a part of a bot's record against the field. */
export const USUAL_RUNS_FOR_EACH_BOT = { plain: 2000, field: 4000 };

/** Each arm of each pass has a million seeds. */
const ARMS = ["probe", "search", "after"];
/** The leak check has the probes' seeds from here on. */
const FIRST_CHECK_TURN = 500_000;
/** Shares of the runs: the most for probes, and those that measure the game with the patch and without it. */
const SHARE = { probes: 0.25, after: 0.2, before: 0.04 };
const ROUNDS = 6;
/**
 * From the first round to the last: how many knobs a block moves off the centre, how far as a share of their ranges, how far from the
 * centre a block counts half, and the cost of moving the centre.
 */
const SCHEDULE = { moved: [8, 3], width: [0.3, 0.12], reach: [1, 0.4], caution: [0.5, 30] } as const;

function scheduled(name: keyof typeof SCHEDULE, round: number): number {
  const [first, last] = SCHEDULE[name];
  return first * (last / first) ** Math.min(1, round / (ROUNDS - 1));
}

/** Only the bots that a goal is about are played. */
export function botsFor(goals: Goal[], bots: Bot[]): Bot[] {
  return bots.filter(({ cell }) =>
    goals.some(({ figures }) => figures.some(({ cells }) => cells.includes(cell))),
  );
}

/** With fewer, it could not probe every knob, or give an interval. */
export function leastRuns({ knobs, goals, elites }: Pick<Setup, "knobs" | "goals" | "elites">): number {
  const probes = DEPTH.first * (1 + sum(knobs.map((knob) => extremesOf(dialOf(knob)).length)));
  return Math.ceil(
    Math.max(probes / SHARE.probes, ((LEAST_SAMPLES + 1) * botsFor(goals, elites).length) / SHARE.after),
  );
}

const metricsIn = (goals: Goal[]): string[] => goals.flatMap(({ figures }) => figures[0]?.metric ?? []);

/** Where nothing says beforehand which metrics the game reports, the first runs do. */
function checkMetrics({ goals }: Setup, outcomes: readonly Outcome[]): void {
  const wanted = metricsIn(goals);
  if (wanted.length === 0) return;
  const seen = new Set(
    outcomes.flatMap(({ result }) => ("value" in result ? Object.keys(readingsIn(result)) : [])),
  );
  for (const metric of wanted) checkKnown("metric", metric, [...seen]);
}

export function tune(setup: Setup): Question<TuneReport> {
  const { dials, prober, question } = searchOf(setup);
  if (setup.skipsLeakCheck) return question;
  return checkedForLeaks({
    dials,
    metrics: prober.metrics,
    mostRuns: setup.mostRuns,
    leakedSeeds: setup.earlier?.report?.leaked_seeds,
    trialsOf: (turn, knobs) => prober.trialsOf(FIRST_CHECK_TURN + turn, knobs),
    without: (spent) => searchOf(setup, spent).question,
  });
}

/** The runs that are `spent` elsewhere come out of the search, and leave as many for confirming. */
function searchOf(setup: Setup, spent = 0) {
  const { goals, mostRuns, isDraft, earlier } = setup;
  const dials = setup.knobs.map(dialOf);
  const today = botsFor(goals, setup.elites);
  const adapted = setup.elites.map((bot) => successorIn(earlier?.bots, bot));
  const bots = botsFor(goals, adapted);
  const rivals = new Map(
    (setup.field ? [setup.elites, adapted] : []).map((field) => [
      field,
      new Map(field.map((bot) => [bot, rivalsOf(field, bot)])),
    ]),
  );
  const blockOf = (arm: string, turn: number, knobs: Knobs, players = bots): Trial[] => {
    const seed =
      FIRST_SEED.tune +
      1e6 * (ARMS.length * (earlier?.passes ?? 0) + ARMS.indexOf(arm === "before" ? "after" : arm)) +
      turn;
    const field = rivals.get(arm === "before" ? setup.elites : adapted);
    const run = { arm, build: "evaluator", knobs, seed, shares_process: arm === "probe" || arm === "search" };
    return players.map((bot) => against(field?.get(bot), { ...run, bot }));
  };
  const prober = {
    spec: setup.spec,
    cells: bots.map(({ cell }) => cell),
    metrics: metricsIn(goals),
    trialsOf: (turn: number, knobs: Knobs) =>
      blockOf("probe", turn, knobs, bots.slice(turn % bots.length).slice(0, 1)),
  };
  const kept = isDraft ? 0 : (SHARE.after + SHARE.before) * mostRuns;

  /** The first block of each round plays the centre itself, which is how the outcomes tell where the search stands. */
  const progressOf = (outcomes: readonly Outcome[]) => {
    const searched = outcomes.filter(({ trial }) => trial.arm === "search" || trial.arm === "centre");
    const centres = blocksOf(searched, "centre");
    const blocks = [...centres, ...blocksOf(searched, "search")];
    const screening = screen(
      dials,
      prober,
      outcomes.filter(({ trial }) => trial.arm !== "after" && trial.arm !== "before"),
    );
    const round = centres.length;
    const solve = () => {
      const centre = settingOf(dials, centres.at(-1)?.knobs ?? earlier?.report?.patch ?? {});
      const model = modelOf(dials, goals, blocks, centre, scheduled("reach", round));
      const patch =
        round === 0
          ? centre
          : bestPatch(model, screening.usable, scheduled("caution", round), seededRandom("patch", round));
      return { model, patch };
    };
    return { round, blocks, screening, solve, probes: outcomes.length - searched.length };
  };

  const question: Question<TuneReport> = {
    mostRuns,
    plannedRuns: mostRuns,
    earlierRuns: earlier?.report?.runs,
    ask(outcomes) {
      if (outcomes.some(({ trial }) => trial.arm === "after")) return [];
      const { round, blocks, screening, solve, probes } = progressOf(outcomes);
      const left = mostRuns - spent - outcomes.length;
      const probing = screening.wanted.slice(
        0,
        Math.max(0, Math.min(left - kept, SHARE.probes * mostRuns - probes)),
      );
      if (probing.length > 0) return probing;
      if (round === 0 && orFailure(() => checkMetrics(setup, outcomes))) return [];

      const room = Math.min((left - kept) / bots.length, TUNE_LIMITS.searchBlocks - blocks.length);
      const canSearch =
        round < ROUNDS && room >= 1 && screening.playable.some((notches) => notches.length > 1);
      if (!canSearch && isDraft) return [];
      const { model, patch } = solve();
      const knobs = knobsAt(dials, patch);
      if (!canSearch) {
        const isPatched = Object.keys(knobs).length > 0 || earlier !== undefined;
        const count = Math.floor(left / bots.length);
        const before = isPatched ? Math.round((count * SHARE.before) / (SHARE.after + SHARE.before)) : 0;
        return Array.from({ length: count - before }, (_, turn) => [
          ...blockOf("after", turn, knobs),
          ...(turn < before ? blockOf("before", turn, {}, today) : []),
        ]).flat();
      }

      const random = seededRandom("draws", earlier?.passes ?? 0, round);
      const share =
        scheduled("moved", round) / screening.playable.filter((notches) => notches.length > 1).length;
      const drawn = Array.from({ length: Math.max(1, Math.floor(room / (ROUNDS - round))) }, (_, turn) => {
        const setting = dials.map((dial, at) => {
          // A dial that has shown nothing yet is still tried far and wide.
          const width = scheduled("width", model.known.includes(at) ? round : 0);
          const notch = patch[at] ?? dial.usual;
          return turn > 0 && random.chance(share)
            ? notchNear(dial, screening.playable[at] ?? [], notch, width, random)
            : notch;
        });
        return blockOf("search", blocks.length + turn, knobsAt(dials, setting)).map((trial) =>
          turn > 0 ? trial : { ...trial, arm: "centre" },
        );
      });
      return drawn.flat();
    },
    report(outcomes, isInterrupted) {
      if (!isInterrupted) checkMetrics(setup, outcomes);
      const { screening, solve } = progressOf(outcomes);
      return tuneReportOf(setup, { ...solve(), screening, outcomes, isInterrupted });
    },
  };
  return { dials, prober, question };
}
