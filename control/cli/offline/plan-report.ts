import { amount, counted } from "../../model/wording.ts";
import { table } from "../terminal/output.ts";
import type { Plan } from "./plan.ts";
import type { Contest } from "./source.ts";
import { unsentSeqs } from "./winners.ts";

export function planReport({ winners, record }: Plan, { against }: Contest): object {
  return {
    against,
    resumes: record.pending !== undefined,
    samples: unsentSeqs(winners).size,
    winners: winners.map(({ cell, name, genome_hash, score_s, live_score_s, unsent }) => ({
      cell,
      name,
      genome_hash,
      score_s,
      live_score_s,
      samples: unsent.length,
    })),
  };
}

export function planText({ winners, record }: Plan, { against }: Contest): string {
  const rivals =
    against === "live" ? "the live archive" : "the live archive as it was when this state started";
  if (winners.length === 0) return `No local elite beats ${rivals}.`;
  const rows = winners.map(({ cell, name, score_s, live_score_s, unsent }) => [
    cell,
    name,
    amount(score_s),
    live_score_s === null ? "empty" : amount(live_score_s),
    unsent.length || "sent already",
  ]);
  return [
    record.pending
      ? "An upload was cut short. Its winners:"
      : `${counted(winners.length, "winner")} over ${rivals}:`,
    table(["cell", "local elite", "score", "live score", "samples"], rows),
  ].join("\n");
}

/** What a plan that is only shown leaves to do. */
export function nextStep({ winners }: Plan, { mismatch }: Contest): string {
  if (mismatch) return mismatch.message;
  const { size } = unsentSeqs(winners);
  return size > 0
    ? `\`personactl upload --apply\` sends ${counted(size, "sample")}.`
    : "There is nothing to upload.";
}
