/** The JSON of `matchups`. */

import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { clampTo } from "../../model/math/vector.ts";
import { signOf } from "../../model/objective.ts";
import type { Spec } from "../../protocol/spec.ts";
import { byCause } from "../failures.ts";
import { exampleOf } from "../field.ts";
import { headOf, type Outcome, type Posed } from "../question.ts";
import { within } from "../statistics/effect.ts";
import { average, type Estimate, intervalOf, shownSign } from "../statistics/estimate.ts";
import { ALPHA } from "../statistics/looks.ts";
import {
  type Figure,
  figureOf,
  isMeasured,
  type Pairing,
  type Player,
  pairingsOf,
  RUNS_IN_A_TURN,
} from "./pairings.ts";
import { beatsAll, circleIn, ignoresOpponent, reversed, standingsOf, type Table } from "./standings.ts";

export interface Setup extends Posed {
  evaluator: string | null;
}

/** The chance of a false sentence, by kind. What they leave of 5% is for the looks between rounds, and for `ignoresOpponent`. */
export const ALPHAS = { pairs: 0.025, needless: 0.01, seat: 0.008, excess: 0.002 };

/** A mean and its 95% interval. What the runs cannot give is null. */
export type Ranged = Record<"mean" | "low" | "high", number | null>;

export interface PairReport extends Ranged {
  a: string;
  b: string;
  games: number;
  /** Of `a`: half the difference of the two bots' means, and above 0 where `a` does better. */
  lead: Ranged;
  /** The cell that is shown to beat the other. */
  winner: string | null;
}

const UNKNOWN = { mean: null, low: null, high: null };

export type MatchupsReport = ReturnType<typeof reportOf>;

export function reportOf(
  setup: Setup,
  fields: Player[][],
  outcomes: readonly Outcome[],
  interrupted: boolean,
) {
  const { objective } = setup.spec;
  const isWin = objective.kind === "win";
  const pairings = pairingsOf(fields, outcomes);
  const measured = pairings.filter(isMeasured);
  const overall = (figure: Figure, some = measured): Estimate =>
    average(some.map((pairing) => figureOf(setup, pairing, figure)));
  const excess = (isWin ? [measured, ...measured.map((pairing) => [pairing])] : [])
    .map((some) => overall("excess", some))
    .find((estimate, at) => shownSign(estimate, ALPHAS.excess / 2 / (at === 0 ? 1 : measured.length)));

  const leads = isWin ? { min: -0.5, max: 0.5 } : undefined;
  // Where one bot's win is the other's loss, the runs of both tell of each.
  const scoreAndLead = (score: Figure, lead: Figure, some: Pairing[]): Ranged & { lead: Ranged } => {
    const ahead = overall(lead, some);
    const toward = signOf(objective) > 0 ? ahead : reversed(ahead);
    const own = isWin && !excess ? { ...toward, mean: 0.5 + toward.mean } : overall(score, some);
    return { ...rangeOf(own, objective), lead: rangeOf(ahead, leads) };
  };

  const tables = fields.map((field): Table => new Map(field.map((player) => [player, []])));
  const sidesOf = new Map(tables.flatMap((table) => [...table]));
  const pairs = pairings.map((pairing): PairReport => {
    const { a, b, turns } = pairing;
    const pair = { a: a.cell, b: b.cell, games: RUNS_IN_A_TURN * turns.length };
    if (!isMeasured(pairing)) return { ...pair, ...UNKNOWN, lead: UNKNOWN, winner: null };
    const lead = figureOf(setup, pairing, "lead");
    const sign = shownSign(lead, ALPHAS.pairs / pairings.length);
    sidesOf.get(a)?.push({ own: a, other: b, lead, score: figureOf(setup, pairing, "a"), beats: sign > 0 });
    sidesOf.get(b)?.push({
      own: b,
      other: a,
      lead: reversed(lead),
      score: figureOf(setup, pairing, "b"),
      beats: sign < 0,
    });
    return {
      ...pair,
      ...scoreAndLead("a", "lead", [pairing]),
      winner: sign === 0 ? null : (sign > 0 ? a : b).cell,
    };
  });

  return {
    ...headOf(setup),
    evaluator: setup.evaluator,
    runs: outcomes.length,
    interrupted,
    bots: tables.flatMap((table) => botsOf(table, isWin, ALPHAS.needless / sidesOf.size, leads)),
    pairs,
    first_seat: {
      ...scoreAndLead("firstSeat", "seatLead", measured),
      shown: shownSign(overall("seatLead"), ALPHAS.seat) !== 0,
    },
    /** At most one for each skill. Each cell beats the next, and the last beats the first. */
    circles: tables
      .map((table) => circleIn(table).map(({ cell }) => cell))
      .filter((circle) => circle.length > 0),
    ignores_opponent: pairs.some(({ winner }) => winner) && tables.some(ignoresOpponent),
    /** In a game of wins, the sum of two bots' win rates against each other, where it is shown not to be 1. */
    wins_add_up_to: excess ? 1 + excess.mean : null,
    failures: failuresOf(setup.spec, pairings),
    /** With this, `rerun --from` needs no archive. */
    played: { spec: setup.spec },
  };
}

const ANY = { min: -Infinity, max: Infinity };

function rangeOf(estimate?: Estimate, range = ANY): Ranged {
  const interval = estimate && within(range, intervalOf(estimate, ALPHA));
  return interval ? { mean: estimate.mean, ...interval } : UNKNOWN;
}

export type BotReport = ReturnType<typeof botsOf>[number];

function botsOf(table: Table, isWin: boolean, alpha: number, leads = ANY) {
  const standings = standingsOf(table, isWin);
  return [...table].map(([player, sides]) => {
    const standing = standings.get(player);
    const { mean: rating, low, high } = rangeOf(standing?.rating);
    const freedom = Math.min(...sides.map(({ lead }) => lead.samples)) - 1;
    const { mean = 0, error = 0 } = standing?.lead ?? {};
    const bound = (chance: number): number =>
      clampTo({ ...leads, max: 0 }, mean + error * tQuantile(chance, freedom));
    // Where the equilibrium is unsure, so is the lead over it. But a bot that loses to all others has no part in any.
    const beaters = sides.filter(({ other }) =>
      table.get(other)?.some((side) => side.beats && side.other === player),
    );
    return {
      cell: player.cell,
      name: player.bot.name,
      is_default: !player.isStyle,
      rating,
      low,
      high,
      share: standing?.share ?? 0,
      share_low: standing?.low ?? null,
      share_high: standing?.high ?? null,
      /** Its lead over the equilibrium, which is 0 at best. */
      against_mix: standing ? { mean, low: bound(ALPHA / 2), high: bound(1 - ALPHA / 2) } : UNKNOWN,
      beats_all: beatsAll(table, player),
      /** Whether it is shown to have no part in the equilibrium. */
      needless: standing?.high === 0 && (bound(1 - alpha) < 0 || beaters.length === table.size - 1),
    };
  });
}

function failuresOf(spec: Spec, pairings: Pairing[]) {
  const failed = pairings.flatMap((pairing) =>
    pairing.outcomes.flatMap(({ trial, result }) =>
      "error" in result ? { ...result, pairing, example: exampleOf(spec, trial) } : [],
    ),
  );
  return byCause(failed).map(({ runs, failure }) => ({
    ...failure,
    pairs: [...new Set(runs.map(({ pairing }) => pairing))].map(({ a, b }) => [a.cell, b.cell]),
  }));
}
