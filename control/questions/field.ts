/** Whom a question's bots meet in a game of two sides: the epoch's opponents, or with `--field` the other elites of their skill. */
import { splitCell } from "../model/cell.ts";
import { seededRandom } from "../model/math/random.ts";
import { checkTwoSides, meetingOf, seatOf } from "../model/versus.ts";
import { listed } from "../model/wording.ts";
import { ApiError } from "../protocol/errors.ts";
import type { Meeting } from "../protocol/genome.ts";
import type { Spec } from "../protocol/spec.ts";
import type { Bot, Elites, Trial } from "./question.ts";

/** The same bots, set to play one another. */
export function asField(found: Elites): Elites {
  const { archive, spec, elites } = found;
  checkTwoSides(archive, spec);
  const alone = elites.filter((bot) => rivalsOf(elites, bot).length === 0).map(({ cell }) => cell);
  if (alone.length > 0)
    throw new ApiError(
      "invalid",
      `--field needs two elites at each skill, and there is nobody to play ${listed(alone)}. Evolve until another style has one, or leave out --field.`,
    );
  return { ...found, field: true };
}

/** The bots of a cell's skill, by name from the next cell round to that cell. So on one seed, no two elites meet the same rival. */
export function fieldAt(bots: Bot[], cell: string): Bot[] {
  const order = (bot: Bot): string => `${bot.cell > cell ? 0 : 1}${bot.cell}`;
  return bots
    .filter((bot) => splitCell(bot.cell).skill === splitCell(cell).skill)
    .sort((a, b) => (order(a) < order(b) ? -1 : 1));
}

export function rivalsOf(bots: Bot[], { cell }: Bot): Bot[] {
  return fieldAt(bots, cell).filter((bot) => bot.cell !== cell);
}

/**
 * Each rival in turn gets two seeds, which have the two seats. Every lap starts at a random rival, since a game may take its map
 * from a remainder of the seed.
 */
export function rivalOn(rivals: Bot[], seed: number): Bot | undefined {
  const pair = Math.floor(seed / 2);
  const start = seededRandom("field", Math.floor(pair / rivals.length)).below(rivals.length);
  return rivals[(start + pair) % rivals.length];
}

/** Without rivals, it is left to the seed which of the epoch's opponents the trial meets. */
export function against(rivals: Bot[] | undefined, trial: Trial): Trial {
  const rival = rivals && rivalOn(rivals, trial.seed);
  if (!rival) return trial;
  const opponent = { genome: rival.genome, ...splitCell(rival.cell) };
  return { ...trial, meeting: { opponent, seat: seatOf(trial.seed) } };
}

/** A report's word for whom its bots met. A game of one side has none. */
export type Met = "field" | "opponents" | "default";

export function metBy({ spec, field }: Elites): Met | undefined {
  return spec.versus && (field ? "field" : spec.versus.opponents ? "opponents" : "default");
}

/** All that it takes to play a run again. */
export type Example = Pick<Bot, "genome" | "cell"> &
  Pick<Trial, "knobs"> &
  Partial<Meeting> & { seed: number | string };

export function exampleOf(spec: Spec, { bot: { genome, cell }, seed, knobs, meeting }: Trial): Example {
  return { genome, cell, seed, ...(meeting ?? meetingOf(spec, cell, seed)), ...(knobs && { knobs }) };
}
