import type { Signal } from "@preact/signals";
import type { Genome } from "../../protocol/genome.ts";
import type { Playing } from "./playing.ts";

/** A run on the stage, with what the panel says of it. */
export interface Show {
  playing: Playing;
  genome: Genome;
  parentId: string | null;
  generation: number;
  /** The target. */
  cell: string;
  label: string;
  verdict: Signal<string | undefined>;
}

/** Puts runs on the stage until `stop`. */
export type Programme = (stage: {
  stop: AbortSignal;
  speed(): number;
  present(show: Show): void;
  /** Says why there is no run, or what went wrong beside one. */
  warn(text: string | undefined): void;
}) => Promise<void>;
