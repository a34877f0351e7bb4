import type { Verdict } from "../../client/run.ts";
import { figure } from "../parts/format.ts";

export function verdictText(verdict: Verdict): string {
  if (verdict.status === "queued") return "Queued, until the Worker answers.";
  if (verdict.status === "dropped") return `Not counted. ${verdict.reason}`;
  if (verdict.status !== "accepted") return `Nothing was posted. ${verdict.reason}`;
  const { answer, result } = verdict;
  const { cell, samples, min_samples, score_s, elite_score_s } = answer;
  if (answer.duplicate) return "A duplicate: this run had been counted.";
  if (answer.promoted) return `Promoted! It holds ${cell} with a score of ${figure(score_s)}.`;
  if (result.job === "audit") return `Counted as an audit in ${cell}.`;
  if (answer.elite_hash === answer.genome_hash)
    return `Counted. It still holds ${cell}, with a score of ${figure(score_s)}.`;
  if (samples < min_samples) return `Counted in ${cell}: run ${samples} of the ${min_samples} that it needs.`;
  return `Counted in ${cell}: its score of ${figure(score_s)} does not beat ${figure(elite_score_s)}.`;
}
