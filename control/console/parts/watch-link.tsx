import type { JSX } from "preact";
import { whyNotArena } from "../../arena/fit.ts";
import type { Sample } from "../../src/core/wire/personas.ts";
import type { Spec } from "../../src/core/wire/spec.ts";
import { linkTo } from "../address.ts";

export type RecordedRun = Pick<Sample, "genome_hash" | "cell" | "seed" | "survival_s" | "capped">;

/** Only the arena's runs can be watched. */
export function WatchLink({ spec, run }: { spec: Spec; run: RecordedRun }): JSX.Element | null {
  if (whyNotArena(spec)) return null;
  const { genome_hash: genome, cell, seed, survival_s: recorded, capped } = run;
  return (
    <a href={linkTo("watch", { genome, cell, seed, recorded, capped: capped ? 1 : undefined })}>Watch</a>
  );
}
