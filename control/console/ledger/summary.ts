import { counted } from "../../model/wording.ts";
import type { LedgerEvent } from "../../protocol/events.ts";
import { EXCLUDABLE } from "../../protocol/exclusions.ts";
import type { Spec } from "../../protocol/spec.ts";
import { NOUNS } from "../parts/exclude.tsx";
import { inUnit, resultText, shortHash } from "../parts/format.ts";
import { inWords, jobInWords, questionTitle, valueInWords } from "../parts/words.ts";

/** An event in one line. `spec` is that of its own epoch, and `bot` names its genome. */
export function summaryOf(spec: Spec, { kind, data }: LedgerEvent, bot?: string): string {
  const jobs = count(data.job_ids, "job");
  const emptied =
    Array.isArray(data.vacated) && data.vacated.length > 0
      ? `, which emptied ${data.vacated.join(", ")}`
      : "";
  switch (kind) {
    case "result":
      return `${resultText(spec, Number(data.survival_s))} in ${data.cell}, ${jobInWords(spec, data)}${bot ? ` (${bot})` : ""}, by ${data.worker ?? data.finder}`;
    case "promotion":
      return `${data.name} took ${data.cell} with a score of ${inUnit(spec, Number(data.score_s))}`;
    case "claim":
      return `${data.worker} leased ${jobs}`;
    case "heartbeat":
      return `${data.worker} renewed ${jobs}`;
    case "release":
      return `${data.worker} handed back ${jobs}${data.error ? `: ${data.error}` : ""}`;
    case "wake":
      return `Reclaimed ${jobs}`;
    case "calibration":
      return `Learned ${data.again ? "again " : ""}from ${counted(Number(data.outcomes), "outcome")}`;
    case "exclusion": {
      const cover = EXCLUDABLE.flatMap((field) => (field in data ? `${NOUNS[field]} ${data[field]}` : []));
      const samples = counted(Number(data.samples), "sample");
      if (data.part)
        return `A part of ${data.undo ? "undoing " : ""}exclusion ${data.id} of ${cover}, with ${samples}${emptied}`;
      return data.undo
        ? `Undid exclusion ${data.id} of ${cover}, and put back ${samples}${emptied}`
        : `Exclusion ${data.id} of ${cover} took out ${samples}${emptied}: ${data.reason}`;
    }
    case "repair":
      return `Rebuilt statistics in ${count(data.cells, "cell")}${emptied}`;
    case "archive":
      return `Created the archive ${data.name}`;
    case "archive_deletion":
      return `Began to delete the archive ${data.name}`;
    case "snapshot":
      return `Took snapshot ${data.snapshot_id}: ${data.name}`;
    case "fork":
      return `Forked from snapshot ${data.snapshot_id} of ${data.source}`;
    case "import":
      return `Imported from a snapshot of ${data.source}`;
    case "restore":
      return "Restored from a backup";
    case "overrides":
      return `Changed the rules: ${valueInWords(data.rules)}`;
    case "epoch":
      return `Epoch ${data.epoch} began${data.note ? `: ${data.note}` : ""}`;
    case "accept":
      return data.max_ticks
        ? `Set the tick limit to ${data.max_ticks}`
        : `Accepted ${valueInWords([data.builds, data.patch_ids].flat().filter(Boolean))}`;
    case "restart":
      return `The game is ${data.restart ? "now" : "no longer"} restarted for each run`;
    case "seeds":
      return `Gave ${count(data.seeds, "starting bot")}`;
    case "pin":
      return `Pinned ${bot ?? shortHash(String(data.genome_hash))} for ${data.cell}`;
    case "unpin":
      return "Cleared the pin";
    case "prune":
      return `Deleted ${counted(Number(data.samples), "run")} from before epoch ${data.before_epoch}`;
    case "trim":
      return `Dropped waiting jobs, and kept ${data.keep}`;
    case "judge_promotion":
      return `Judge ${data.judge_id} became the champion`;
    case "judge_rollback":
      return `Went back to judge ${data.judge_id}`;
    case "approval":
      return `Approved judge ${data.judge_id}`;
    case "question":
      return `${questionTitle(data)} was asked${data.note ? `: ${data.note}` : ""}`;
    case "question_end":
      return `${questionTitle(data)} was ${data.status === "done" ? "answered" : "cancelled"} after ${counted(Number(data.runs), "run")}`;
    default:
      return inWords(kind);
  }
}

function count(list: unknown, noun: string): string {
  return counted(Array.isArray(list) ? list.length : 0, noun);
}
