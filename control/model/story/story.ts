/** What `personactl report` tells of an archive, and its sentences. */
import type { Finding } from "../../protocol/findings.ts";
import type { Elite, Personas } from "../../protocol/personas.ts";
import type { ProgressAnswer } from "../../protocol/progress.ts";
import type { Spec } from "../../protocol/spec.ts";
import { cellsOf } from "../cell.ts";
import { describeFinding } from "../findings/wording.ts";
import { describeTrend } from "../progress/wording.ts";
import { verificationOf } from "../verification.ts";
import { counted, listed, MOST_NAMED } from "../wording.ts";
import { caveatSentences } from "./caveats.ts";
import { rankingSentences } from "./ranking.ts";
import { targetSentences } from "./targets.ts";

export interface Story {
  archive: string;
  written_ms: number;
  spec: Spec;
  personas: Personas;
  /** Only the current epoch has these two. */
  progress?: ProgressAnswer;
  findings?: Finding[];
}

/** How the learning stands, and which styles are strong, weak or missing. */
export function standingSentences(spec: Spec, elites: Elite[], progress?: ProgressAnswer): string[] {
  if (elites.length === 0) return ["No style has a bot yet."];
  const { cells_filled, cells_beating_default } = verificationOf(spec, elites);
  const empty = cellsOf(spec).filter((cell) => !elites.some((elite) => elite.cell === cell));
  const runs = progress?.points.at(-1)?.runs;
  return [
    `${runs ? `After ${counted(runs, "run")}, bots` : "Bots"} hold ${cells_filled} of ${counted(cells_filled + empty.length, "cell")}, and ${cells_beating_default} of them ${cells_beating_default === 1 ? "is" : "are"} shown to beat the default bot.`,
    ...(progress ? [describeTrend(spec.objective, progress)] : []),
    ...botSentences(spec, elites, progress),
    ...(empty.length > 0 ? [`No bot has been found for ${listed(empty, MOST_NAMED)}.`] : []),
  ];
}

/** What a grid of the bots does not show by itself. With a target all bots of a skill aim alike, so none is ahead. */
export function botSentences(spec: Spec, elites: Elite[], progress?: ProgressAnswer): string[] {
  return [
    ...(spec.objective.goal === "target"
      ? targetSentences(spec, elites)
      : rankingSentences(spec, elites, progress?.settled ?? [])),
    ...caveatSentences(spec, elites),
  ];
}

export function storySentences({ spec, personas, progress, findings }: Story): string[] {
  const ended = `Epoch ${personas.epoch} has ended, so its learning curve, crashes and exploits are no longer kept.`;
  return [
    ...standingSentences(spec, personas.elites, progress),
    ...(findings ? findingSentences(findings) : [ended]),
  ];
}

export function findingSentences(findings: Finding[]): string[] {
  return findings.length > 0
    ? findings.slice(0, MOST_NAMED).map(describeFinding)
    : ["No crash has been reported, and no run looks like an exploit."];
}
