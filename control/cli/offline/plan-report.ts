import { counted, scoreInUnit } from "../../model/wording.ts";
import { tableOf } from "../terminal/output.ts";
import type { Plan } from "./plan.ts";
import type { Contest } from "./source.ts";
import type { StateFolder } from "./state-folder.ts";
import { unsentSeqs } from "./winners.ts";

export function planReport({ winners, record }: Plan, { against }: Contest): object {
  return {
    against,
    resumes: record.pending !== undefined,
    samples: unsentSeqs(winners).size,
    winners: winners.map(({ genome, parent_id, mean_s, unsent, ...shown }) => ({
      ...shown,
      samples: unsent.length,
    })),
  };
}

export function planText({ winners, record, objective }: Plan, { against }: Contest): string {
  const rivals =
    against === "live" ? "the live archive" : "the live archive as it was when this state started";
  if (winners.length === 0) return `No local elite beats ${rivals}.`;
  const heading = record.pending
    ? "An upload was cut short. Its winners:"
    : `${counted(winners.length, "winner")} over ${rivals}:`;
  const table = tableOf(winners, ({ cell, name, score_s, live_score_s, unsent }) => ({
    cell,
    "local elite": name,
    score: scoreInUnit(objective, score_s),
    "live score": live_score_s === null ? "empty" : scoreInUnit(objective, live_score_s),
    samples: unsent.length || "sent already",
  }));
  return `${heading}\n${table}`;
}

/** What a plan that is only shown leaves to do. */
export function nextStep(folder: StateFolder, { winners }: Plan, { mismatch }: Contest): string {
  if (mismatch) return mismatch.message;
  const { size } = unsentSeqs(winners);
  return size > 0
    ? `${folder.command("upload", "apply")} sends ${counted(size, "sample")}.`
    : "There is nothing to upload.";
}
