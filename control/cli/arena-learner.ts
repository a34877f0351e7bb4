import { isDeepStrictEqual } from "node:util";
import { flyArena } from "../arena/run.ts";
import type { Api } from "../client/api.ts";
import { cellOf, splitCell } from "../src/core/cell.ts";
import { DEFAULT_SPEC } from "../src/core/default-spec.ts";
import type { Job } from "../src/core/wire/jobs.ts";
import { Personas } from "../src/core/wire/personas.ts";
import { type Spec, SpecAnswer } from "../src/core/wire/spec.ts";
import { type Flight, flyJobs } from "./fly-jobs.ts";

const JOBS_PER_CLAIM = 24;

export interface Progress {
  runs: number;
  elites: number;
}

/** Lets arena bots fly `runs` leased jobs. */
export async function learnArena(
  api: Api,
  runs: number,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  for (let flown = 0; flown < runs; ) {
    checkIsArena((await api.get("/personas/spec", SpecAnswer)).spec);
    flown += await flyJobs(api, "arena", Math.min(JOBS_PER_CLAIM, runs - flown), flyArenaJob);
    onProgress({ runs: flown, elites: (await api.get("/personas", Personas)).elites.length });
  }
}

export function flyArenaJob({ genome, cell, seed }: Pick<Job, "genome" | "cell" | "seed">): Flight {
  const target = splitCell(cell);
  const { role, survival_s, gold, capped } = flyArena({ ...target, genome, seed });
  return { cell: cellOf(role, target.skill), survival_s, gold, capped };
}

function checkIsArena(spec: Spec): void {
  const shape = ({ roles, skills, genes }: Spec) =>
    [roles, skills, Object.keys(genes)].map((names) => new Set(names));
  if (!isDeepStrictEqual(shape(spec), shape(DEFAULT_SPEC)))
    throw new Error("This archive's spec is another game's.");
}
