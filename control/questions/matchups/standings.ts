/** What the table of one skill says of its bots: their ratings and shares, and which are best, needless or in a circle. */
import { seededRandom } from "../../model/math/random.ts";
import { sum } from "../../model/math/vector.ts";
import { type Lead, likelyShares, type Share } from "../statistics/equilibrium.ts";
import { type Estimate, intervalOf, weightedSum } from "../statistics/estimate.ts";
import { ratingsOf } from "../statistics/ratings.ts";
import type { Player } from "./pairings.ts";

/** A measured pair, seen from one side. */
export interface Side {
  own: Player;
  other: Player;
  lead: Estimate;
  /** The mean of its own scores. */
  score: Estimate;
  /** Whether it is shown to beat the other. */
  beats: boolean;
}

/** Each bot's sides. */
export type Table = Map<Player, Side[]>;

/** Drawn tables, times their bots. A larger table is drawn fewer times, which keeps the time in step with the pairs. */
const DRAWS = { most: 400, timesBots: 6400 };

/** It leaves out a bot that no chain of measured pairs joins to the rest. */
export function standingsOf(table: Table, isWin: boolean): Map<Player, Share & { rating: Estimate }> {
  const [hub] = [...table].sort(([, x], [, y]) => y.length - x.length);
  const joined = new Set(hub?.[1].map(({ own }) => own));
  for (const player of joined) for (const { other } of table.get(player) ?? []) joined.add(other);
  const players = [...joined];
  if (players.length === 0) return new Map();
  const matches = players.flatMap((player, a) =>
    (table.get(player) ?? [])
      .map(({ other, lead }) => ({ a, b: players.indexOf(other), lead }))
      .filter(({ b }) => a > b),
  );
  const leads = new Map(matches.map(({ a, b, lead }): [string, Lead] => [`${a} ${b}`, normalOf(lead)]));
  // A pair that was not measured may be as lopsided as any.
  const unknown = {
    mean: 0,
    error: Math.max(...[...leads.values()].map(({ mean, error }) => Math.abs(mean) + error)),
  };
  const draws = Math.min(DRAWS.most, Math.ceil(DRAWS.timesBots / players.length));
  const shares = likelyShares(
    players.length,
    (a, b) => leads.get(`${a} ${b}`) ?? unknown,
    seededRandom("shares"),
    draws,
  );
  const ratings = ratingsOf(players.length, matches, isWin);
  return new Map(
    players.flatMap((player, at) => {
      const [share, rating] = [shares[at], ratings[at]];
      return share && rating ? [[player, { ...share, rating }] as const] : [];
    }),
  );
}

/** The normal curve whose 95% interval is as wide as the lead's own, which allows for few runs and for skew. */
function normalOf(lead: Estimate): Lead {
  const { low = 0, high = 0 } = intervalOf(lead, 0.05) ?? {};
  return { mean: lead.mean, error: (high - low) / 2 / 1.96 };
}

export function reversed(lead: Estimate): Estimate {
  return weightedSum([[-1, lead]]);
}

/** Whether it is shown to beat every other style. A lone style must beat the default genome. */
export function beatsAll(table: Table, player: Player): boolean {
  const rivals = [...table.keys()].filter((other) => other !== player && (other.isStyle || table.size === 2));
  return rivals.every((rival) => table.get(player)?.some(({ other, beats }) => beats && other === rival));
}

/** Bots of which each is shown to beat the next, and the last the first. It prefers styles alone, then few, then large leads. */
export function circleIn(table: Table): Player[] {
  const weakest = (circle: Side[]): number => Math.min(...circle.map(({ lead }) => lead.mean));
  const [best = []] = [true, false].flatMap((stylesOnly) =>
    [...table.keys()]
      .flatMap((start) => {
        // A search by breadth, since a map is also iterated over what is added to it meanwhile.
        const paths = new Map<Player, Side[]>([[start, []]]);
        const circles: Side[][] = [];
        for (const [player, path] of paths)
          for (const side of table.get(player) ?? []) {
            if (!side.beats || (stylesOnly && !side.other.isStyle)) continue;
            if (side.other === start) circles.push([...path, side]);
            else if (!paths.has(side.other)) paths.set(side.other, [...path, side]);
          }
        return circles;
      })
      .sort((x, y) => x.length - y.length || weakest(y) - weakest(x)),
  );
  return best.map(({ own }) => own);
}

/**
 * Whether scores depend on the job's own bot, and hardly on its opponent. Among n bots of which one's gain is another's loss, the sum
 * of squares within the rows of the table is at least (n − 2) / n of that between them. This asks for under a third of that, noise included.
 */
export function ignoresOpponent(table: Table): boolean {
  const rows = [...table.values()].map((sides) => sides.map(({ score }) => score));
  if (rows.some((row) => row.length < 2)) return false;
  const squares = (scores: Estimate[]): number => {
    const centre = sum(scores.map(({ mean }) => mean)) / scores.length;
    return sum(scores.map(({ mean }) => (mean - centre) ** 2));
  };
  const within = sum(rows.map(squares));
  const noise = sum(rows.flatMap((row) => row.slice(1).map(({ variance }) => variance)));
  return within + noise < ((squares(rows.flat()) - within) * (table.size - 2)) / table.size / 3;
}
