import { AUDITS_TO_VERIFY } from "../protocol/jobs.ts";
import type { Elite } from "../protocol/personas.ts";
import type { Spec } from "../protocol/spec.ts";
import { commandLine, type Place } from "./command-line.ts";
import { allowingFor, type Mean } from "./math/comparisons.ts";
import { goalOf, verdictOnGain } from "./objective.ts";
import { counted } from "./wording.ts";

/** An elite's verified score, once it has an interval. */
export function verifiedMean(elite?: Elite): Mean | undefined {
  if (!elite) return undefined;
  const { verified_s: mean, verified_low: low, verified_high: high, verified_samples: samples } = elite;
  return mean === null || low === null || high === null ? undefined : { mean, low, high, samples };
}

/** Whether its measures and metrics are from audits. An earlier release kept only their scores, which leaves no capped share. */
export function hasAuditedReadings({ verified_samples, capped_share }: Elite): boolean {
  return verified_samples >= AUDITS_TO_VERIFY && capped_share !== null;
}

/** Gives 1 for one of `elites` that is shown to beat the default genome and -1 for one that is worse, allowing for how many are compared. */
export function verdictAmong({ objective }: Spec, elites: Elite[]): (elite: Elite) => number {
  const gainOf = ({ verified_s: mean, verified_samples: samples, vs_default }: Elite) =>
    mean !== null && vs_default ? { ...vs_default, mean, samples } : undefined;
  const widen = allowingFor(elites.flatMap((elite) => gainOf(elite) ?? []));
  return (elite) => {
    const gain = gainOf(elite);
    return gain ? verdictOnGain(goalOf(objective, elite.cell), gain.mean, widen(gain)) : 0;
  };
}

/** What audits have shown of an archive. */
type Verification = ReturnType<typeof verificationOf>;

export function verificationOf(spec: Spec, elites: Elite[]) {
  return {
    cells_filled: elites.length,
    cells_verified: elites.filter(({ verified_samples }) => verified_samples >= AUDITS_TO_VERIFY).length,
    /** Those for which the default genome has enough audits too. */
    cells_compared: elites.filter(({ vs_default }) => vs_default !== null).length,
    cells_beating_default: elites.map(verdictAmong(spec, elites)).filter((sign) => sign > 0).length,
  };
}

/** It suggests a command only if there is a place where that could act. */
export function verificationText(
  { cells_filled, cells_verified, cells_compared, cells_beating_default }: Verification,
  place?: Place,
): string {
  if (cells_filled === 0) return "There is no elite to verify yet.";
  const uncompared =
    cells_compared < cells_verified
      ? ` For ${cells_verified - cells_compared} of them, the default genome has finished too few audits to compare.`
      : "";
  const rest =
    uncompared +
    (place && cells_verified < cells_filled ? ` \`${commandLine(place, "verify")}\` plays more audits.` : "");
  return `${cells_verified} of ${counted(cells_filled, "filled cell")} verified, and ${cells_beating_default} shown to beat the default.${rest}`;
}
