/** What a patch does to each two elites that meet in the field. */
import { comparisonOf } from "../comparison.ts";
import { rivalOn } from "../field.ts";
import type { Comparison, Entrant } from "./entrants.ts";
import type { Run } from "./setup.ts";

export interface Matchup<Side> {
  a: Side;
  b: Side;
  /** The runs that say how `a` does against `b`. */
  sides: Comparison[];
}

/** One side's win is the other's loss, so both bots' runs count. Any other score says nothing sure of the opponent's. */
export function matchupsOf<Side extends Entrant>(bots: Side[]): Matchup<Side>[] {
  const elites = bots.filter(({ kind }) => kind === "elite");
  const met = new Map(
    elites.map((own) => [
      own,
      own.runs.after.map((_, turn) => rivalOn(own.rivals?.before ?? [], own.firstSeed + turn)?.cell),
    ]),
  );
  const sideOf = (own: Side, other: Side, seen = (run: Run): Run => run): Comparison => {
    const turns = (met.get(own) ?? []).flatMap((cell, turn) =>
      cell === other.bot.cell && own.runs.before[turn] ? turn : [],
    );
    const [before = [], after = []] = [own.runs.before, own.runs.after].map((runs) =>
      turns.flatMap((turn) => runs[turn] ?? []).map(seen),
    );
    return comparisonOf(own.goal, before, after);
  };
  const reversed = (run: Run): Run => ("value" in run ? { ...run, value: 1 - run.value } : run);
  return elites.flatMap((a, index) =>
    elites
      .slice(index + 1)
      .filter((b) => a.rivals?.before.some(({ cell }) => cell === b.bot.cell))
      .map((b) => ({ a, b, sides: [sideOf(a, b), ...(a.goal.is_win ? [sideOf(b, a, reversed)] : [])] })),
  );
}
