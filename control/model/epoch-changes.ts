/** Sets an earlier epoch beside the current one. The bots differ as well as the build, so only `balance` tells what a patch did. */
import type { Elite } from "../protocol/personas.ts";
import type { Spec } from "../protocol/spec.ts";
import { cellsOf } from "./cell.ts";
import { allowingFor, compareMeans } from "./math/comparisons.ts";
import { goalOf, verdictOnGain } from "./objective.ts";
import { verifiedMean } from "./verification.ts";
import { cellsMeetingOthers } from "./versus.ts";
import { listed, MOST_NAMED } from "./wording.ts";

interface Epoch {
  spec: Spec;
  elites: Elite[];
}

export interface CellChange {
  cell: string;
  earlier?: Elite;
  current?: Elite;
  /** In the verified score, with a 95% interval. It needs one on both sides, in the same unit. */
  change?: { diff: number; low: number; high: number; verdict: "better" | "worse" | "unsure" };
  hasOtherOpponents?: boolean;
}

export const OTHER_OPPONENTS =
  "Scores against different opponents do not compare, so no change is given for them.";

export function shareObjective({ objective: a }: Spec, { objective: b }: Spec): boolean {
  return a.label === b.label && a.unit === b.unit && a.kind === b.kind;
}

export function epochChanges(then: Epoch, now: Epoch): CellChange[] {
  const unlike = cellsMeetingOthers(then.spec, now.spec);
  const rows = [...new Set([now, then].flatMap(({ spec }) => cellsOf(spec)))].flatMap((cell) => {
    const [earlier, current] = [then, now].map(({ elites }) => elites.find((elite) => elite.cell === cell));
    const [from, to] = [earlier, current].map(verifiedMean);
    const hasOtherOpponents = unlike.includes(cell) || undefined;
    const gain =
      from && to && shareObjective(then.spec, now.spec) && !hasOtherOpponents
        ? compareMeans(to, from)
        : undefined;
    return earlier || current ? { cell, earlier, current, gain, hasOtherOpponents } : [];
  });
  const widen = allowingFor(rows.flatMap(({ gain }) => gain ?? []));
  return rows.map(({ gain, ...row }) => {
    if (!gain) return row;
    const { diff, low, high } = gain;
    const sign = verdictOnGain(
      goalOf(now.spec.objective, row.cell),
      row.current?.verified_s ?? 0,
      widen(gain),
    );
    return {
      ...row,
      change: { diff, low, high, verdict: sign > 0 ? "better" : sign < 0 ? "worse" : "unsure" },
    };
  });
}

export function changesSentence(changes: CellChange[], epoch: number): string {
  const cellsThatAre = (verdict: string): string[] =>
    changes.filter(({ change }) => change?.verdict === verdict).map(({ cell }) => cell);
  const shown = ["worse", "better"]
    .filter((verdict) => cellsThatAre(verdict).length > 0)
    .map((verdict) => `${verdict} in ${listed(cellsThatAre(verdict), MOST_NAMED)}`);
  if (shown.length > 0) return `Since epoch ${epoch}, the bots do ${shown.join(", and ")}.`;
  if (changes.some(({ hasOtherOpponents }) => hasOtherOpponents))
    return `The bots of epoch ${epoch} met other opponents, so their scores do not compare with these.`;
  return changes.some(({ change }) => change)
    ? `No style's score is shown to have changed since epoch ${epoch}.`
    : `No style can be set against epoch ${epoch} yet, since that takes a verified score in both, in one unit.`;
}

export function changesNote(changes: CellChange[]): string {
  return changes.some(({ hasOtherOpponents }) => hasOtherOpponents)
    ? `${OTHER_OPPONENTS} ${CHANGES_NOTE}`
    : CHANGES_NOTE;
}

const CHANGES_NOTE =
  "Intervals are of 95%, and a verdict also allows for how many cells are compared. The build, the bots and the tick limit may all differ between epochs. The balance command plays the same bots in both builds.";
