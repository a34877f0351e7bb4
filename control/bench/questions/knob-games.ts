/** Made-up games of four styles and eight knobs, whose truth is known. Some patch evens each of them. */
import { knobsOf } from "../../model/knobs.ts";
import { type Random, seededRandom } from "../../model/math/random.ts";
import { dot, sum } from "../../model/math/vector.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { goalsOf, type Wishes } from "../../questions/tune/goals.ts";
import type { TuneReport } from "../../questions/tune/report.ts";
import { tune } from "../../questions/tune/tune.ts";
import { KINDS, type Kind } from "./games.ts";
import { madeUpElites, OCCASION, playOut } from "./simulation.ts";

const STYLES = [..."abcd"];
const NAMES = Array.from({ length: 8 }, (_, n) => `k${n}`);
export const KNOB_SPECS = Object.fromEntries(
  NAMES.map((name) => [name, { min: 0.25, max: 4, default: 1, scale: "log" as const }]),
);
export const KNOBS = knobsOf(KNOB_SPECS);

/** Each style's mean, as a multiple of the usual. */
export type Truth = (knobs: Knobs) => number[];

/** `x` has each knob from −1 to 1, where 0 is its default. It gives the log of a style's strength. */
type Shape = (random: Random) => (x: number[]) => number;

const slopesOf = (random: Random, size: number): number[] =>
  NAMES.map(() => (random.chance(0.5) ? size * random.gaussian() : 0));

export const SHAPES = {
  smooth(random) {
    const slopes = slopesOf(random, 0.5);
    return (x) =>
      dot(
        slopes,
        x.map((at) => Math.tanh(1.2 * at)),
      );
  },
  // As when a card becomes affordable a turn sooner. Every knob acts in steps alone.
  thresholds(random) {
    const [slopes, phases] = [slopesOf(random, 0.5), NAMES.map(random.uniform)];
    return (x) =>
      dot(
        slopes,
        x.map((at, knob) => Math.floor(2.5 * at + (phases[knob] ?? 0)) / 2.5),
      );
  },
  interactions(random) {
    const slopes = slopesOf(random, 0.4);
    const pairs = [1, 2, 3].map(() => ({
      knobs: random.sample([...NAMES.keys()], 2),
      size: 0.6 * random.gaussian(),
    }));
    return (x) =>
      dot(slopes, x) + sum(pairs.map(({ knobs: [a = 0, b = 0], size }) => size * (x[a] ?? 0) * (x[b] ?? 0)));
  },
  "one knob"(random) {
    const slope = 0.6 * random.gaussian();
    return ([first = 0]) => slope * first;
  },
} satisfies Record<string, Shape>;

export function truthOf(shape: keyof typeof SHAPES, seed: number): Truth {
  const random = seededRandom("game", shape, seed);
  const styles = STYLES.map(() => SHAPES[shape](random));
  const even = NAMES.map(() => (random.chance(0.5) ? 1 : -1) * random.between(0.2, 0.5));
  return (knobs) => {
    const x = NAMES.map((name) => Math.log(Number(knobs[name] ?? 1)) / Math.log(4));
    return styles.map((strength) => Math.exp(strength(x) - strength(even)));
  };
}

/** Between the best and the worst style, as a share of their mean. */
export function gapOf(means: number[]): number {
  return (Math.max(...means) - Math.min(...means)) / (sum(means) / means.length);
}

/** The seed controls none of a run's luck. */
export function simulateTune(
  truth: Truth,
  wishes: Wishes,
  mostRuns: number,
  random: Random,
  kind: Kind = KINDS.normal,
): TuneReport {
  const found = madeUpElites(kind.objective, STYLES.length);
  const question = tune({
    ...found,
    occasion: OCCASION,
    knobs: KNOBS,
    goals: goalsOf(found, wishes),
    mostRuns,
  });
  const known = new Map<Knobs, number[]>();
  const outcomes = playOut(question, ({ bot, knobs = {} }) => {
    const means = known.get(knobs) ?? truth(knobs);
    known.set(knobs, means);
    return Math.max(0, kind.draw(random, kind.mean * ((means[STYLES.indexOf(bot.cell.charAt(0))] ?? 0) - 1)));
  });
  return question.report(outcomes, false);
}
