import { SEEDS_PER_PICK } from "../../search/classic/classic-picker.ts";
import { MemoryArchive } from "./memory-archive.ts";
import type { Method } from "./search.ts";
import { FRESH_SEEDS } from "./task.ts";

/** One learner with the classic picker, which sees every result before its next pick. */
export const classic: Method = (task, random) => {
  const archive = new MemoryArchive(task.spec);
  return {
    step(budget) {
      const pick = archive.pick(random);
      const runs = Math.min(budget, SEEDS_PER_PICK);
      for (let run = 0; run < runs; run++) {
        const { cell, survival_s } = task.play(pick.genome, pick.cell, random.below(FRESH_SEEDS));
        archive.add({ ...pick, cell }, survival_s);
      }
      return runs;
    },
    elites: () => archive.elites,
  };
};
