// How often `worth` is wrong, and what it finds. It prints the tables of docs/benchmarks.md, or those that are named.
import { knobsOf } from "../model/knobs.ts";
import { seededRandom } from "../model/math/random.ts";
import type { KnobSpecs } from "../protocol/knobs.ts";
import { isChanged } from "../questions/statistics/effect.ts";
import type { WorthReport } from "../questions/worth/report.ts";
import { KINDS, type Kind } from "./questions/games.ts";
import { madeUpElites, simulateWorth } from "./questions/simulation.ts";
import { printTable, shareOf } from "./shared/table.ts";

const TRIES = 200;
/** Each of these reports has an interval for every setting, so fewer will do. */
const GRADED_TRIES = 50;
const RUNS = 6000;
const NERF = 0.15;

/** A switch has one other value, and a number has two ends. Each acts in proportion to its value. */
const SHAPES = {
  switches: { type: "bool", default: false },
  numbers: { min: -1, max: 1, default: 0 },
} satisfies KnobSpecs;

const random = seededRandom("worth bench");

/** Ten knobs and twelve elites. `shiftOf` gives the true change, as a share of the mean. */
function reportsOn(
  kind: Kind,
  shape: KnobSpecs[string],
  shiftOf: (knob: number, value: number) => number,
  tries = TRIES,
): WorthReport[] {
  const knobs = knobsOf(Object.fromEntries(Array.from({ length: 10 }, (_, index) => [index, shape])));
  const elites = madeUpElites(kind.objective, 4, 3);
  return Array.from({ length: tries }, () =>
    simulateWorth(elites, knobs, { mostRuns: RUNS }, ({ knobs = {} }) => {
      const [name, value] = Object.entries(knobs)[0] ?? [];
      return kind.draw(random, name ? kind.mean * shiftOf(Number(name), Number(value)) : 0);
    }),
  );
}

function table(shape: KnobSpecs[string]): void {
  printTable(
    [
      "game",
      "anything called changed",
      "finds the 15%",
      "covers it",
      "covered: overall",
      "skills and styles",
    ],
    Object.entries<Kind>(KINDS).map(([name, kind]) => {
      // The hardest case: one value of one knob does anything. All the others show how often a verdict is false.
      const lone = reportsOn(kind, shape, (knob, value) => (knob === 0 && value > 0 ? -NERF : 0));
      const isReal = ({ name, value }: WorthReport["settings"][number]): boolean =>
        name === "0" && Number(value) > 0;
      const real = lone.flatMap(({ settings }) => settings.filter(isReal));
      // Effects of every size from none to 18%, so that some lie where the plan is most in doubt.
      const graded = (knob: number, value: number): number => -0.02 * knob * Math.abs(value);
      const all = reportsOn(kind, shape, graded, GRADED_TRIES).flatMap(({ settings }) => settings);
      const covers = (shift: number, { low, high }: WorthReport["settings"][number]["overall"]): boolean =>
        low !== null && high !== null && low <= shift * kind.mean && shift * kind.mean <= high;
      const truthOf = ({ name, value }: (typeof all)[number]): number => graded(Number(name), Number(value));
      return [
        name,
        shareOf(
          lone.map(({ settings }) =>
            settings.some(
              (each) => !isReal(each) && [each.overall, ...each.by_skill, ...each.by_style].some(isChanged),
            ),
          ),
        ),
        shareOf(real.map(({ overall }) => overall.verdict === "worse")),
        shareOf(real.map(({ overall }) => covers(-NERF, overall))),
        shareOf(all.map((each) => covers(truthOf(each), each.overall))),
        shareOf(
          all.flatMap((each) =>
            [...each.by_skill, ...each.by_style].map((effect) => covers(truthOf(each), effect)),
          ),
        ),
      ];
    }),
  );
}

const named = process.argv.slice(2);
for (const [name, shape] of Object.entries(SHAPES))
  if (named.length === 0 || named.includes(name)) table(shape);
