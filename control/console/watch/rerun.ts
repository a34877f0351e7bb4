/** A genome played again, which posts nothing. */
import { signal } from "@preact/signals";
import { DEFAULT_MAX_TICKS } from "../../arena/run.ts";
import { TICKS_PER_SECOND } from "../../arena/state.ts";
import { splitCell } from "../../model/cell.ts";
import { GenomeAnswer } from "../../protocol/personas.ts";
import { figure } from "../parts/format.ts";
import { api } from "../state/session.ts";
import { Playing } from "./playing.ts";
import type { Programme } from "./show.ts";

interface Order {
  hash: string;
  cell: string;
  seed: string;
  /** Of a recorded run. */
  recorded?: number;
  isCapped: boolean;
}

export function rerun({ hash, cell, seed, recorded, isCapped }: Order): Programme {
  return async ({ stop, speed, present }) => {
    const { genome, parent_id, generation } = await api().get(
      `/personas/genomes/${encodeURIComponent(hash)}?limit=1`,
      GenomeAnswer,
    );
    if (stop.aborted) return;
    const ticks = Math.round((recorded ?? 0) * TICKS_PER_SECOND);
    // A learner may have allowed more ticks than the arena does by itself.
    const max_ticks = (isCapped && ticks > 0) || ticks > DEFAULT_MAX_TICKS ? ticks : undefined;
    const playing = new Playing(
      { genome, seed, max_ticks, ...splitCell(cell) },
      { speed, stop, onTakeOver() {} },
    );
    const verdict = signal<string>();
    const label = `${recorded === undefined ? "A new run" : "A recorded run"} on seed ${seed}`;
    present({ playing, genome, parentId: parent_id, generation, cell, label, verdict });

    const { survival_s } = await playing.ended;
    if (recorded === undefined || playing.isTakenOver.value)
      verdict.value = "The run is over. Nothing was posted.";
    else if (survival_s === recorded) verdict.value = "It ended exactly as recorded.";
    else verdict.value = `The record says ${figure(recorded)} s, so another game or build played that run.`;
  };
}
