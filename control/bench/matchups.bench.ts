// What `matchups` finds in made-up games, and how often it is wrong. It prints the table of docs/benchmarks.md. A number sets the reports in each row.
import { splitCell } from "../model/cell.ts";
import type { MatchupsReport, Ranged } from "../questions/matchups/report.ts";
import { estimateOf } from "../questions/statistics/estimate.ts";
import { ratingsOf } from "../questions/statistics/ratings.ts";
import {
  CIRCLE,
  DUELS,
  type Duel,
  duellists,
  findsAll,
  type Leads,
  playOf,
  simulateMatchups,
  WEAK_COPY,
} from "./questions/duels.ts";
import { printTable, shareOf } from "./shared/table.ts";

const REPORTS = Number(process.argv[2] ?? 200);
const SEAT_LEAD = 0.1;
const ROLES = ["a", "b", "c", "d", "default"];
const roleOf = (cell: string): string => splitCell(cell).role;
const covers = ({ low, high }: Omit<Ranged, "mean">, truth: number): boolean =>
  low !== null && high !== null && low <= truth && truth <= high;

function saysAnything({ pairs, bots, first_seat, wins_add_up_to }: MatchupsReport): boolean {
  return (
    pairs.some(({ winner }) => winner) ||
    bots.some(({ needless }) => needless) ||
    first_seat.shown ||
    wins_add_up_to !== null
  );
}

function rowOf(name: string, duel: Duel, leads: Leads): string[] {
  const { objective, even, scale } = duel;
  const reportsOn = (table: Leads, seatLead: number, first: number): MatchupsReport[] =>
    Array.from({ length: REPORTS }, (_, n) =>
      simulateMatchups(duellists(objective), playOf(duel, table, seatLead, first + n)),
    );
  const reports = reportsOn(leads, SEAT_LEAD, 0);
  const matches = ROLES.flatMap((own, a) =>
    ROLES.slice(0, a).map((other, b) => ({
      a,
      b,
      lead: { ...estimateOf([scale * leads(own, other)]), samples: Infinity },
    })),
  );
  const ratings = ratingsOf(ROLES.length, matches, objective?.kind === "win");
  const ofBots = (
    isCovered: (bot: MatchupsReport["bots"][number], at: number) => boolean,
    count = ROLES.length,
  ): string => shareOf(reports.flatMap(({ bots }) => bots.slice(0, count).map(isCovered)));
  return [
    name,
    shareOf(reports.map(findsAll)),
    shareOf(
      reports.flatMap(({ pairs }) =>
        pairs.map((pair) => covers(pair, even + scale * leads(roleOf(pair.a), roleOf(pair.b)))),
      ),
    ),
    shareOf(reports.map(({ first_seat }) => covers(first_seat, even + scale * SEAT_LEAD))),
    ofBots((bot, at) => covers(bot, ratings[at]?.mean ?? NaN)),
    ofBots(({ share_low: low, share_high: high }) => covers({ low, high }, 1 / 3), 3),
    leads === CIRCLE ? shareOf(reportsOn(() => 0, 0, REPORTS).map(saysAnything)) : "",
  ];
}

printTable(
  [
    "game",
    "finds all three",
    "covers: pairs",
    "first seat",
    "ratings",
    "shares",
    "any claim among equal bots",
  ],
  [
    ...Object.entries(DUELS).map(([name, duel]) => rowOf(name, duel, CIRCLE)),
    rowOf("wins, the fourth a weak copy", DUELS.wins, WEAK_COPY),
  ],
);
