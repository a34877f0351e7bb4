import { SEEDS_PER_PICK } from "../../../search/classic/classic-picker.ts";
import { MemoryArchive } from "../../shared/memory-archive.ts";
import { FRESH_SEEDS, type Method } from "../tasks/task.ts";

/** One learner with the classic picker, which sees every result before its next pick. */
export const classic: Method = (task, random) => {
  const archive = new MemoryArchive(task.spec);
  return {
    async step(budget) {
      const pick = archive.pick(random);
      const length = Math.min(budget, SEEDS_PER_PICK);
      const runs = await task.play(
        Array.from({ length }, () => ({ ...pick, seed: random.below(FRESH_SEEDS) })),
      );
      for (const run of runs)
        if (run)
          archive.add({ ...pick, cell: run.cell, target_cell: pick.cell }, run.survival_s, run.measures);
      return length;
    },
    elites: async () => archive.elites,
  };
};
