import Table from "cli-table3";
import { cellOf } from "../../model/cell.ts";
import { amount } from "../../model/wording.ts";
import type { Elite, Personas } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { plain } from "./output.ts";

/** The archive as a table: roles down, skills across. */
export function renderGrid({ roles, skills, objective }: Spec, { elites, epoch }: Personas): string {
  const inUnit = (value: number): string => `${amount(value)} ${objective.unit}`.trim();
  const describe = (elite?: Elite): string => {
    if (!elite) return "empty";
    const verified =
      elite.verified_s === null
        ? "no audit yet"
        : `verified ${inUnit(elite.verified_s)} (${elite.verified_samples})`;
    const capped = elite.capped_samples > 0 ? `, ${elite.capped_samples} capped` : "";
    return `${elite.name}\nscore ${inUnit(elite.score_s)}\nmean ${inUnit(elite.mean_s)} (${elite.samples}${capped})\n${verified}`;
  };

  const table = new Table({ head: ["", ...skills.map(plain)], style: { head: [], border: [] } });
  for (const role of roles) {
    table.push(
      [role, ...skills.map((skill) => describe(elites.find(({ cell }) => cell === cellOf(role, skill))))].map(
        plain,
      ),
    );
  }
  const filled = `${elites.length} of ${roles.length * skills.length} cells filled in epoch ${epoch}`;
  return `${table.toString()}\n${filled}. A score is the mean ${objective.label} less one standard error.\n"verified" is the mean of audit runs, free of the luck that won the cell. Counts of runs are in brackets.`;
}
