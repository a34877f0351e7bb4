/** Made-up games of two sides, whose whole table is known. */
import { splitCell } from "../../model/cell.ts";
import { type Random, seededRandom } from "../../model/math/random.ts";
import type { SpecChanges } from "../../protocol/spec.ts";
import { matchups } from "../../questions/matchups/matchups.ts";
import type { MatchupsReport } from "../../questions/matchups/report.ts";
import type { Elites } from "../../questions/question.ts";
import { madeUpElites, OCCASION, type Play, playOut } from "./simulation.ts";

/** A bot's lead over another, by their roles, as a share of one game: 0.1 is a win rate of 60%. */
export type Leads = (own: string, other: string) => number;

/** `table` lists each pair once, as in `{ "a b": 0.2 }`. */
export function leadsOf(table: Record<string, number>): Leads {
  return (own, other) => table[`${own} ${other}`] ?? -(table[`${other} ${own}`] ?? 0);
}

const RING = { "a b": 0.15, "b c": 0.15, "c a": 0.15, "a default": 0.1, "b default": 0.1, "c default": 0.1 };
/** a, b and c counter one another, and d loses to each. */
export const CIRCLE = leadsOf({ ...RING, "a d": 0.15, "b d": 0.15, "c d": 0.15 });
/** Here d is a copy of a that is 10 points weaker, so it still beats b. */
export const WEAK_COPY = leadsOf({ ...RING, "a d": 0.1, "b d": -0.05, "c d": 0.25 });

export interface Duel {
  objective: SpecChanges["objective"];
  /** A bot's mean score is `even + scale * lead`. */
  even: number;
  scale: number;
  /** `own` is the luck of this run, and `seed` that of all runs on its seed. `side` is 1 in the first seat and −1 in the second. */
  draw(lead: number, own: Random, seed: Random, side: number): number;
}

const WINS = { objective: { label: "win", unit: "", kind: "win" }, even: 0.5, scale: 1 } as const;
const MARGIN = { label: "margin", unit: "points", min: -1e6, max: 1e6 };
const logNormal = (random: Random): number => Math.exp(random.gaussian() - 0.5);

export const DUELS = {
  wins: { ...WINS, draw: (lead, own) => Number(own.chance(0.5 + lead)) },
  "wins and draws": {
    ...WINS,
    draw: (lead, own) => (own.chance(0.3) ? 0.5 : Number(own.chance(0.5 + lead / 0.7))),
  },
  // The deal favours one seat, whoever sits there.
  "wins by the deal": {
    ...WINS,
    draw: (lead, _, seed, side) => Number(side * seed.between(-0.5, 0.5) < lead),
  },
  // The deal favours the job's own bot, so both seats of a seed mostly end alike.
  "wins by the job's hand": { ...WINS, draw: (lead, _, seed) => Number(seed.chance(0.5 + lead)) },
  margin: {
    objective: MARGIN,
    even: 0,
    scale: 20,
    draw: (lead, own, seed, side) => 20 * lead + 6 * own.gaussian() + 8 * side * seed.gaussian(),
  },
  "skewed scores": {
    objective: MARGIN,
    even: 100,
    scale: 250,
    draw: (lead, own) => (100 + 250 * lead) * logNormal(own),
  },
  "scores by the map": {
    objective: MARGIN,
    even: 100,
    scale: 100,
    draw: (lead, own, seed) => 100 * lead + 100 * logNormal(seed) + 30 * own.gaussian(),
  },
  "rare jump": {
    objective: MARGIN,
    even: 118,
    scale: 236,
    draw: (lead, own) => (100 + 200 * lead + 10 * own.gaussian()) * (own.chance(0.02) ? 10 : 1),
  },
} satisfies Record<string, Duel>;

export function playOf({ draw }: Duel, leads: Leads, seatLead: number, attempt: number): Play {
  const own = seededRandom("duel", attempt);
  return ({ bot, seed, meeting }) => {
    const other = meeting?.opponent.genome.genes.g ? meeting.opponent.role : "default";
    const side = meeting?.seat === 0 ? 1 : -1;
    const lead = leads(bot.genome.genes.g ? splitCell(bot.cell).role : "default", other) + side * seatLead;
    return draw(lead, own, seededRandom(attempt, seed), side);
  };
}

export function duellists(objective: SpecChanges["objective"], roles = 4, skills = 1): Elites {
  const found = madeUpElites(objective, roles, skills);
  return { ...found, spec: { ...found.spec, versus: {} } };
}

export function simulateMatchups(found: Elites, play: Play, mostRuns = 6000): MatchupsReport {
  const question = matchups({ ...found, occasion: OCCASION, evaluator: null, mostRuns });
  return question.report(playOut(question, play), false);
}

/** Whether a report on `CIRCLE` has its circle, its needless fourth and its first seat. */
export function findsAll({ circles, bots, first_seat }: MatchupsReport): boolean {
  const needless = bots
    .filter((bot) => bot.needless && !bot.is_default)
    .map(({ cell }) => splitCell(cell).role);
  return circles.length === 1 && needless.join() === "d" && first_seat.shown;
}
