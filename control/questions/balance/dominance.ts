/** Whether one style stands far ahead of the others of its skill, or far behind them. */
import { splitCell } from "../../model/cell.ts";
import type { Difference } from "../../model/math/intervals.ts";
import { CLEAR_GAP } from "../../model/story/ranking.ts";
import type { Elites } from "../question.ts";
import type { Member } from "../statistics/effect.ts";
import { type Estimate, intervalOf, shownSign, weightedSum } from "../statistics/estimate.ts";
import { ALPHA } from "../statistics/looks.ts";
import { BUILDS, type Build, type ByBuild } from "./setup.ts";

export interface Standout {
  cell: string;
  /** How far it lies from the nearest of the others. */
  gap: Difference;
  /** Whether the gap is a fifth of the larger score. */
  clear: boolean;
}

export interface Dominance {
  /** The cell that is shown to beat every other of its skill. It dominates if it does so by a fifth. */
  leader: Standout | null;
  dominant: string | null;
  /** The cell that is shown to lose to every other, which takes three styles. It is dead if it does so by a fifth. */
  trailer: Standout | null;
  dead: string | null;
  /** Whether more runs may yet show a style to dominate, or to be dead. */
  open: boolean;
}

export type SkillStanding = ByBuild<Dominance> & { skill: string };

/** `spent` is the share of the error rate that this look has. With a target all styles of a skill aim alike, so none dominates. */
export function standingsOf(
  { spec: { skills, objective }, field }: Elites,
  elites: (Member & { cell: string })[],
  spent: number,
): SkillStanding[] {
  return skills.flatMap((skill) => {
    const rivals = elites.filter(({ cell }) => splitCell(cell).skill === skill);
    const sign = rivals[0]?.goal.sign ?? 1;
    if (rivals.length < 2 || objective.goal === "target") return [];
    // A claim needs every one of its comparisons, so the chance is shared among the claims and not among those.
    const claimAlpha = (ALPHA * spent) / (BUILDS.length * skills.length * rivals.length);
    const inBuild = (build: Build): Dominance => {
      const styles = rivals.map(({ cell, scores }) => ({ cell, score: scores[build] }));
      const onSide = (side: number): ReturnType<typeof standoutOf> => {
        const found = standoutOf(styles, side, ALPHA * spent, claimAlpha);
        // The style with the worst record in a field may be the only counter to the best, so no gap makes it dead.
        return field
          ? { standout: found.standout && { ...found.standout, clear: false }, open: false }
          : found;
      };
      const [top, bottom] = [onSide(sign), styles.length > 2 ? onSide(-sign) : NOBODY];
      const [leader, trailer] = [top.standout, bottom.standout];
      const ifClear = (found: Standout | null): string | null => (found?.clear ? found.cell : null);
      return {
        leader,
        dominant: ifClear(leader),
        trailer,
        dead: ifClear(trailer),
        open: top.open || bottom.open,
      };
    };
    return { skill, before: inBuild("before"), after: inBuild("after") };
  });
}

const NOBODY = { standout: null, open: false };

function standoutOf(
  styles: { cell: string; score: Estimate }[],
  side: number,
  alpha: number,
  claimAlpha: number,
): { standout: Standout | null; open: boolean } {
  const [first, ...others] = styles.toSorted((a, b) => side * (b.score.mean - a.score.mean));
  const [next] = others;
  if (!first || !next) return NOBODY;
  const leadOver = ({ score }: typeof next): Estimate =>
    weightedSum([
      [side, first.score],
      [-side, score],
    ]);
  const lead = leadOver(next);
  const interval = intervalOf(lead, alpha);
  if (!interval) return NOBODY;
  const clearGap = CLEAR_GAP * Math.max(Math.abs(first.score.mean), Math.abs(next.score.mean));
  const isShown = others.every((other) => shownSign(leadOver(other), claimAlpha) > 0);
  const clear = isShown && lead.mean >= clearGap;
  return {
    standout: isShown ? { cell: first.cell, gap: { diff: lead.mean, ...interval }, clear } : null,
    // In a very noisy game any interval reaches that far, so the lead must also look half as large.
    open: !clear && interval.high > clearGap && lead.mean >= clearGap / 2,
  };
}
