/**
 * Who meets whom, and what their runs have shown. A pair plays in turns of four runs: each bot is the job's own genome from both
 * seats of one seed. An answer gives only the job's own score, so both must have that part.
 */

import { cellOf, splitCell } from "../../model/cell.ts";
import { sum } from "../../model/math/vector.ts";
import { signOf } from "../../model/objective.ts";
import { failsOften } from "../../model/promotion.ts";
import { seatOf } from "../../model/versus.ts";
import {
  type Bot,
  bothSeats,
  defaultBots,
  type Elites,
  FIRST_SEED,
  type Outcome,
  type Trial,
} from "../question.ts";
import { leadIn } from "../statistics/equilibrium.ts";
import { type Estimate, estimateOf, LEAST_SAMPLES } from "../statistics/estimate.ts";

const SEEDS = 200_000_000;
export const RUNS_IN_A_TURN = 4;

export interface Player {
  /** What the report calls it. The default genome plays in the first role's cell, but is listed apart from that elite. */
  cell: string;
  skill: string;
  isStyle: boolean;
  bot: Bot;
}

/** The scores of `a` from seats 0 and 1, and then those of `b`. */
type Turn = [a0: number, a1: number, b0: number, b1: number];

export interface Pairing {
  a: Player;
  b: Player;
  /** Each pair has seeds of its own, two for each turn, so that its luck is unrelated to the others'. */
  firstSeed: number;
  mostTurns: number;
  outcomes: Outcome[];
  /** Those whose four runs all finished. */
  turns: { scores: Turn; sharesSeed: boolean }[];
  failed: number;
}

/** The bots of each skill that has an elite. */
export function fieldsOf(found: Elites): Player[][] {
  const defaultRole = found.spec.roles.includes("default") ? "(default)" : "default";
  return defaultBots(found).map((usual) => {
    const { skill } = splitCell(usual.cell);
    return [
      ...found.elites
        .filter(({ cell }) => splitCell(cell).skill === skill)
        .map((bot) => ({ cell: bot.cell, skill, isStyle: true, bot })),
      { cell: cellOf(defaultRole, skill), skill, isStyle: false, bot: usual },
    ];
  });
}

export function pairingsOf(fields: Player[][], outcomes: readonly Outcome[] = []): Pairing[] {
  // Neighbours come first. If one bot that always crashes had all the first runs, the driver would take the game for broken.
  const pairs = fields.flatMap((field) =>
    field.flatMap((_, gap) =>
      field.flatMap((a, at) => field.slice(at + gap + 1, at + gap + 2).map((b) => ({ a, b }))),
    ),
  );
  const mostTurns = Math.floor(SEEDS / 2 / pairs.length);
  const byPair = pairs.map((): Outcome[] => []);
  for (const outcome of outcomes)
    byPair[Math.floor((outcome.trial.seed - FIRST_SEED.matchups) / 2 / mostTurns)]?.push(outcome);
  return pairs.map((pair, index) => {
    const own = byPair[index] ?? [];
    const failed = own.filter(({ result }) => "error" in result).length;
    return {
      ...pair,
      firstSeed: FIRST_SEED.matchups + 2 * mostTurns * index,
      mostTurns,
      outcomes: own,
      turns: turnsIn(own),
      failed,
    };
  });
}

function turnsIn(outcomes: Outcome[]): Pairing["turns"] {
  const turns = new Map<number, { scores: Turn; seeds: Set<number> }>();
  for (const { trial, result } of outcomes) {
    const key = Math.floor(trial.seed / 2);
    const turn = turns.get(key) ?? { scores: [NaN, NaN, NaN, NaN], seeds: new Set() };
    if ("value" in result)
      turn.scores[(trial.arm === "a" ? 0 : 2) + (trial.meeting?.seat ?? 0)] = result.value;
    turn.seeds.add(trial.seed);
    turns.set(key, turn);
  }
  return [...turns.values()]
    .filter(({ scores }) => !scores.includes(NaN))
    .map(({ scores, seeds }) => ({ scores, sharesSeed: seeds.size === 1 }));
}

export function trialsOf({ a, b, firstSeed }: Pairing, turn: number, sharesSeed: boolean): Trial[] {
  const even = firstSeed + 2 * turn;
  // Neither bot always gets the even seed, from which a game may take its map.
  const [ofA, ofB] = [even + seatOf(even), even + 1 - seatOf(even)];
  return [...bothSeats("a", a.bot, b.bot, ofA), ...bothSeats("b", b.bot, a.bot, sharesSeed ? ofA : ofB)];
}

/** Where runs often fail, those that finish are no fair sample. */
export function keepsFailing({ failed, outcomes }: Pairing): boolean {
  return failsOften({ failed, played: outcomes.length - failed });
}

export function isMeasured(pairing: Pairing): boolean {
  return pairing.turns.length >= LEAST_SAMPLES && !keepsFailing(pairing);
}

/** The figures of a turn. A lead is half the difference of two scores, which in a game of margins is the margin. */
const FIGURES = {
  lead: leadIn,
  seatLead: ([a0, a1, b0, b1], sign) => (sign * (a0 - a1 + b0 - b1)) / 4,
  a: ([a0, a1]) => (a0 + a1) / 2,
  b: ([, , b0, b1]) => (b0 + b1) / 2,
  firstSeat: ([a0, , b0]) => (a0 + b0) / 2,
  /** By how much the two bots' scores together exceed 1. */
  excess: (scores) => sum(scores) / 2 - 1,
} satisfies Record<string, (scores: Turn, sign: number) => number>;

export type Figure = keyof typeof FIGURES;

/** A lead above 0 is good, whichever way the objective points. */
export function figureOf(
  { spec: { objective } }: Pick<Elites, "spec">,
  { turns }: Pairing,
  figure: Figure,
): Estimate {
  const values = turns.map(({ scores }) => FIGURES[figure](scores, signOf(objective)));
  // A bot that has won every game so far may still lose some.
  return estimateOf(values, objective.kind === "win" ? 0.5 : 0);
}
