/** Who beats whom? Every two bots of a skill meet, and the pairs that are still unclear get most of the later runs. */
import { sum } from "../../model/math/vector.ts";
import { counted } from "../../model/wording.ts";
import { type Elites, MOST_RUNS, type Question, type Trial } from "../question.ts";
import { LEAST_SAMPLES, shownSign } from "../statistics/estimate.ts";
import {
  fieldsOf,
  figureOf,
  keepsFailing,
  type Pairing,
  pairingsOf,
  RUNS_IN_A_TURN,
  trialsOf,
} from "./pairings.ts";
import { ALPHAS, type MatchupsReport, reportOf, type Setup } from "./report.ts";

export const MOST_STYLES = 64;
/** It measures a win rate to within about 5 points. */
export const USUAL_RUNS_FOR_EACH_PAIR = 400;
/** A short first round, which finds the pairs that keep crashing, and whether the two bots should share their seeds. */
const PILOT_TURNS = 3;
/** A clear pair goes on at a slower pace. To stop it would keep the luck that made it clear, and its interval would miss more often. */
const WEIGHT_OF_UNCLEAR = 5;

/** Why the question cannot be asked, if it cannot. */
export function refusalOf(found: Elites, mostRuns = MOST_RUNS): string | undefined {
  const fields = fieldsOf(found);
  const styles = Math.max(...fields.map((field) => field.length - 1));
  if (styles > MOST_STYLES)
    return `A skill has ${styles} elites, and at most ${MOST_STYLES} can meet. Remove some from an \`export\`, and give that as --archive-file.`;
  const pairs = pairingsOf(fields).length;
  const least = pairs * LEAST_SAMPLES * RUNS_IN_A_TURN;
  if (mostRuns >= least) return undefined;
  return `--runs ${mostRuns} is too few for ${counted(pairs, "pair")} of bots. That needs at least --runs ${least}, and ${pairs * USUAL_RUNS_FOR_EACH_PAIR} would measure a win rate to about 5 points.`;
}

export function matchups(setup: Setup): Question<MatchupsReport> {
  const fields = fieldsOf(setup);
  const count = pairingsOf(fields).length;
  const { mostRuns = Math.min(MOST_RUNS, count * USUAL_RUNS_FOR_EACH_PAIR) } = setup;
  const all = Math.floor(mostRuns / RUNS_IN_A_TURN);
  const even = Math.max(count * LEAST_SAMPLES, Math.floor(all / 4));
  // The turns that have been played when each round ends. The first two rounds are spread evenly.
  const ends = [
    count * PILOT_TURNS,
    ...[0, 1, 2, 3].map((step) => even + Math.floor(((all - even) * step) / 3)),
  ];
  return {
    mostRuns,
    plannedRuns: all * RUNS_IN_A_TURN,
    ask(outcomes) {
      const pairings = pairingsOf(fields, outcomes);
      const done = outcomes.length / RUNS_IN_A_TURN;
      const weights = pairings.map((pairing) => {
        if (pairing.turns.length === 0 && 2 * pairing.failed >= Math.max(1, pairing.outcomes.length))
          return 0;
        const isClear = shownSign(figureOf(setup, pairing, "lead"), ALPHAS.pairs / count / 10) !== 0;
        return done < even || isClear || keepsFailing(pairing) ? 1 : WEIGHT_OF_UNCLEAR;
      });
      const turns = (ends.find((end) => end > done) ?? done) - done;
      const sharesSeed = setup.spec.objective.kind !== "win" && (done === 0 || luckIsCommon(pairings));
      return roundOf(pairings, weights, turns, sharesSeed);
    },
    report: (outcomes, isInterrupted) => reportOf(setup, fields, outcomes, isInterrupted),
  };
}

/** Deals out `turns` by weight. They are played turn by turn, so that a round that is cut short has some of every pair. */
function roundOf(pairings: Pairing[], weights: number[], turns: number, sharesSeed: boolean): Trial[] {
  const total = sum(weights) || 1;
  let [weighed, dealt] = [0, 0];
  const places = pairings.flatMap((pairing, index) => {
    weighed += weights[index] ?? 0;
    const own = Math.floor((turns * weighed) / total) - dealt;
    dealt += own;
    const first = pairing.outcomes.length / RUNS_IN_A_TURN;
    return Array.from({ length: Math.min(own, pairing.mostTurns - first) }, (_, turn) =>
      trialsOf(pairing, first + turn, sharesSeed).map((trial, run) => ({
        trial,
        place: turn * RUNS_IN_A_TURN + run,
      })),
    ).flat();
  });
  return places.sort((x, y) => x.place - y.place).map(({ trial }) => trial);
}

/**
 * Whether a seed that is good for one bot is good for the other too, as a rich map is. Sharing it then cancels that luck. Where one's
 * gain is the other's loss, sharing would only play the same two games twice.
 */
function luckIsCommon(pairings: Pairing[]): boolean {
  const products = pairings.flatMap(({ turns }) => {
    const shared = turns
      .filter(({ sharesSeed }) => sharesSeed)
      .map(({ scores: [a0, a1, b0, b1] }) => ({ a: a0 + a1, b: b0 + b1 }));
    const meanOfA = sum(shared.map(({ a }) => a)) / shared.length;
    return shared.map(({ a, b }) => (a - meanOfA) * b);
  });
  return sum(products) > 0;
}
