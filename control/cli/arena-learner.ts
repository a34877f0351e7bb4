import { isDeepStrictEqual } from "node:util";
import { flyArena } from "../arena/run.ts";
import { cellOf, splitCell } from "../src/core/cell.ts";
import { type ClassicPick, classicPick, SEEDS_PER_PICK } from "../src/core/classic-picker.ts";
import { DEFAULT_SPEC } from "../src/core/default-spec.ts";
import { ApiError } from "../src/core/errors.ts";
import type { Random } from "../src/core/random.ts";
import { SOAK_FINDER } from "../src/core/spec.ts";
import { Personas } from "../src/core/wire/personas.ts";
import { BatchAnswer } from "../src/core/wire/results.ts";
import { type Spec, SpecAnswer } from "../src/core/wire/spec.ts";
import type { Api } from "./api.ts";

/** Few, so that each pick sees what the last ones found. */
const PICKS_PER_ROUND = 2;

export interface Progress {
  runs: number;
  elites: number;
}

/** Lets arena bots learn with the classic picker for `runs` runs. */
export async function learnArena(
  api: Api,
  runs: number,
  random: Random,
  onProgress: (progress: Progress) => void = () => {},
): Promise<void> {
  let current: SpecAnswer | undefined;
  for (let flown = 0; ; ) {
    const archive = await api.get("/personas", Personas);
    onProgress({ runs: flown, elites: archive.elites.length });
    if (flown >= runs) return;
    if (current?.epoch !== archive.epoch) current = await api.get("/personas/spec", SpecAnswer);
    const { spec } = current;
    checkIsArena(spec);

    const results = Array.from({ length: PICKS_PER_ROUND }, () => classicPick(spec, archive, random))
      .flatMap((pick) => Array<ClassicPick>(SEEDS_PER_PICK).fill(pick))
      .slice(0, runs - flown)
      .map((pick) => fly(pick, archive.epoch, random.below(2 ** 31)));
    for (const answer of (await api.post("/personas/results", { results }, BatchAnswer)).results) {
      // A run that an epoch overtook is spent. The next round reads the new epoch.
      if (!answer.ok && answer.code !== "stale_epoch") throw new ApiError(answer.code, answer.error);
    }
    flown += results.length;
  }
}

function checkIsArena(spec: Spec): void {
  const shape = ({ roles, skills, genes }: Spec) =>
    [roles, skills, Object.keys(genes)].map((names) => new Set(names));
  if (!isDeepStrictEqual(shape(spec), shape(DEFAULT_SPEC))) {
    throw new Error("This archive's spec is another game's.");
  }
}

function fly({ cell, ...pick }: ClassicPick, epoch: number, seed: number): object {
  const target = splitCell(cell);
  const { role, survival_s, gold, capped } = flyArena({ ...target, genome: pick.genome, seed });
  const played = cellOf(role, target.skill);
  return {
    ...pick,
    epoch,
    seed,
    cell: played,
    target_cell: cell,
    survival_s,
    gold,
    capped,
    finder: SOAK_FINDER,
  };
}
