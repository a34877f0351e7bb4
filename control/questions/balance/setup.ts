import type { Finding } from "../../protocol/findings.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import type { Failed } from "../failures.ts";
import type { Example } from "../field.ts";
import { type Bot, type Outcome, type Posed, readingsIn } from "../question.ts";

export const BUILDS = ["before", "after"] as const;
export type Build = (typeof BUILDS)[number];
export type ByBuild<Value> = Record<Build, Value>;

/** All that a patch report needs of a run. `readings` are its gold, measures and metrics. */
export type Run = { value: number; capped: boolean; readings: Record<string, number> } | { error: string };

export function runOf({ result }: Outcome): Run {
  if ("error" in result) return result;
  return { value: result.value, capped: result.capped, readings: readingsIn(result) };
}

/** What came of letting the bots adapt to the patched build. */
export interface Relearning {
  runs: number;
  /** The elites that it ended with. */
  successors: Bot[];
  /** Whether more runs were shown not to pay. */
  settled: boolean;
  crashes: (Pick<Finding, "error" | "message" | "count"> & { example: Example })[];
}

/** `knobs` are those that the bots adapted to. */
export function relearningFailures(relearning?: Relearning, knobs?: Knobs): Failed[] {
  return (relearning?.crashes ?? []).map(({ error, message, count, example }) => ({
    error: error ?? message,
    count,
    example: { ...example, knobs },
  }));
}

/** What `balance` is asked. */
export interface Setup extends Posed {
  commands: ByBuild<string>;
  builds: ByBuild<string | null>;
  /** Where the patch is a setting of knobs: those that every run after it carries. */
  knobs?: Knobs;
  maxChange?: number;
  precision?: number;
  relearning?: Relearning;
  /** An earlier report's runs of the build before the patch: for each bot, by `heldKey`, a run for each of its first seeds. */
  held?: Map<string, Run[]>;
}

/** An elite and the default genome may share a cell. */
export function heldKey(kind: "elite" | "default", cell: string): string {
  return `${kind} ${cell}`;
}
