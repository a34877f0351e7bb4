import type { CellComparison } from "../../protocol/compare.ts";
import type { Elite } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { cellsOf } from "../cell.ts";
import { differences } from "../differences.ts";
import { shareObjective } from "../epoch-changes.ts";
import { allowingFor, type Comparison } from "../math/comparisons.ts";
import { intervalAround } from "../math/intervals.ts";
import { errorBehind, goalOf } from "../objective.ts";
import { cellsMeetingOthers } from "../versus.ts";

type Side = { spec: Spec; elites: Elite[] };

export function compareCells(sideA: Side, sideB: Side): CellComparison[] {
  const unlike = cellsMeetingOthers(sideA.spec, sideB.spec);
  const rows = [...new Set([sideA, sideB].flatMap(({ spec }) => cellsOf(spec)))].map((cell) => {
    const [a = null, b = null] = [sideA, sideB].map(({ elites }) =>
      elites.find((elite) => elite.cell === cell),
    );
    const same = differences(a && figuresOf(a), b && figuresOf(b)).length === 0;
    const means =
      a && b && shareObjective(sideA.spec, sideB.spec) && !unlike.includes(cell)
        ? meansOf(sideA.spec, a, sideB.spec, b)
        : null;
    return { cell, same, a, b, means };
  });
  const widen = allowingFor(rows.flatMap(({ same, means }) => (means && !same ? means : [])));
  return rows.map(({ means, ...row }) => {
    const { a, b } = row;
    if (!a || !b) return { ...row, genes: [], gap: null };
    const genes = differences(a.genome, b.genome).map(({ path, ...values }) =>
      // A genome leaves out a preference of 0.
      path.startsWith("weapon_pref.") ? { path, a: values.a ?? 0, b: values.b ?? 0 } : { path, ...values },
    );
    if (!means) return { ...row, genes, gap: null };
    const score_s = b.score_s - a.score_s;
    // Scores also differ when one elite has merely had more runs, so the means must differ too.
    const exceeds_noise = Math.min(Math.abs(score_s), Math.abs(means.diff)) > widen(means).high - means.diff;
    return { ...row, genes, gap: { score_s, noise: means.high - means.diff, exceeds_noise } };
  });
}

/** It takes the errors that the scores use, since those of a few wins in a row are not zero. */
function meansOf(specA: Spec, a: Elite, specB: Spec, b: Elite): Comparison {
  const error = Math.hypot(
    errorBehind(goalOf(specA.objective, a.cell), a),
    errorBehind(goalOf(specB.objective, b.cell), b),
  );
  const samples = Math.min(a.samples, b.samples);
  return { ...intervalAround(b.mean_s - a.mean_s, error, Math.max(1, samples - 1)), samples };
}

function figuresOf(elite: Elite) {
  const { genome_hash, samples, mean_s, score_s, mean_gold, verified_s, verified_samples } = elite;
  return { genome_hash, samples, mean_s, score_s, mean_gold, verified_s, verified_samples };
}
