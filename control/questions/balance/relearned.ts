/** Whether a bot gives way to the successor that relearning found, and what the patch then costs its style. */
import { geneChanges } from "../../model/genes/gene-space.ts";
import type { GeneValue } from "../../protocol/genome.ts";
import { winsBack } from "../comparison.ts";
import type { Bot } from "../question.ts";
import { type Effect, gainOf } from "../statistics/effect.ts";
import { shownSign } from "../statistics/estimate.ts";
import { ALPHA } from "../statistics/looks.ts";
import { type Comparison, compare } from "./entrants.ts";
import type { Judged, Judgement } from "./judging.ts";
import type { Setup } from "./setup.ts";

export interface Relearned {
  /** True unless a successor was shown on fresh seeds to be better in the patched build. In a field, any successor takes over. */
  kept: boolean;
  genes: { name: string; from: GeneValue; to: GeneValue }[];
  /**
   * For a bot that the patch made worse. A nerf is `undone` where the new bot is shown to win back over half of the loss. It `holds`
   * where the successor is shown not to, and relearning had settled, and is `unsettled` if all but the last is so.
   */
  nerf: "holds" | "unsettled" | "undone" | "unsure" | null;
}

/** The cell's bot after relearning, in the patched build, against its old one in the old build. */
export function relearnedOf(
  { spec, relearning, field }: Setup,
  { effectOn }: Judgement,
  old: Judged,
): { bot: Bot; comparison: Comparison; effect: Effect; about: Relearned } {
  const { successor } = old;
  const contest = compare(old, "holder", "challenger");
  const comparison = compare(old, "before", "relearned");
  const effect = successor ? effectOn([comparison]) : old.effect;
  const givesWay = field
    ? successor?.genome_hash !== old.bot.genome_hash
    : !contest.failsOften && !comparison.failsOften && shownSign(gainOf(contest), ALPHA) > 0;
  const chosen =
    successor && (field || givesWay) ? { bot: successor, comparison, effect } : { ...old, comparison: old };

  const wasRelearned = relearning?.successors.some(({ cell }) => cell === old.cell);
  const holding = relearning?.settled ? "holds" : "unsettled";
  const nerfOf = (): Relearned["nerf"] => {
    if (old.effect.verdict !== "worse") return null;
    if (!successor) return wasRelearned ? holding : "unsure";
    const side = comparison.failsOften ? 0 : winsBack([comparison], [old]);
    return side < 0 ? holding : side > 0 && (field || givesWay) ? "undone" : "unsure";
  };
  const changes = geneChanges(spec, old.bot.genome, chosen.bot.genome);
  const genes = changes.map(({ gene, from, to }) => ({ name: gene.name, from, to }));
  return { ...chosen, about: { kept: !givesWay, genes, nerf: nerfOf() } };
}
