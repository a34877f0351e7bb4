import { cellOf, cellsOf } from "../../model/cell.ts";
import { toPoint } from "../../model/genes/gene-space.ts";
import { defaultGenome, fromPoint } from "../../model/genes/genome.ts";
import { type Aggregate, aggregateOf } from "../../model/math/statistics.ts";
import { addScaled } from "../../model/math/vector.ts";
import type { Genome } from "../../protocol/genome.ts";
import type { Method } from "./search.ts";
import { FRESH_SEEDS } from "./task.ts";

const DEPTH = 8;
const CHILDREN = 24;
const RUNS_PER_CHILD = 2;
const REPEATS = 16;
const LINE = 0.1;

interface Kept {
  genome: Genome;
  skill: string;
  runs: { cell: string; survival_s: number }[];
  /** The cell that it plays most often, and its results there. */
  cell: string;
  aggregate: Aggregate;
}

/**
 * Extract-ME (Flageat and Cully, 2025). Each cell keeps its best 8 by mean. Of each 64 runs, 48 go to children
 * of cell leaders by iso+line variation, and 16 replay kept genomes drawn with weight exp(−rank).
 */
export function extractMe(iso: number): Method {
  return (task, random) => {
    const { spec } = task;

    const grid = new Map(cellsOf(spec).map((cell): [string, Kept[]] => [cell, []]));
    const leaders = (): Kept[] => [...grid.values()].flatMap((kept) => kept.slice(0, 1));

    const breed = (): Pick<Kept, "genome" | "skill" | "runs"> => {
      const parents = leaders().map((leader) => leader.genome);
      const parent = (): number[] =>
        toPoint(spec, parents.length > 0 ? random.pick(parents) : defaultGenome(spec));
      const first = parent();
      const online = addScaled(first, addScaled(parent(), first, -1), LINE * random.gaussian());
      const genome = fromPoint(
        spec,
        online.map((value) => value + iso * random.gaussian()),
      );
      return { genome, skill: random.pick(spec.skills), runs: [] };
    };

    const extract = (): Kept[] => {
      const kept = [...grid.values()].flatMap((cell) => cell.map((_, rank) => ({ cell, rank })));
      if (kept.length === 0) return [];
      const { cell, rank } = random.weighted(kept, (entry) => Math.exp(-entry.rank));
      return cell.splice(rank, 1);
    };

    const place = (played: Pick<Kept, "genome" | "skill" | "runs">): void => {
      const resultsIn = (cell: string): number[] =>
        played.runs.filter((run) => run.cell === cell).map((run) => run.survival_s);
      const cell = played.runs
        .map((run) => run.cell)
        .reduce((a, b) => (resultsIn(b).length > resultsIn(a).length ? b : a));
      const kept = [...(grid.get(cell) ?? []), { ...played, cell, aggregate: aggregateOf(resultsIn(cell)) }];
      grid.set(cell, kept.sort((a, b) => b.aggregate.mean - a.aggregate.mean).slice(0, DEPTH));
    };

    return {
      step(budget) {
        const children = Array.from({ length: CHILDREN }, breed);
        const extracted = Array.from({ length: REPEATS }, extract).flat();
        let played = 0;
        for (const entry of [...extracted, ...children]) {
          const runs = Math.min(budget - played, entry.runs.length > 0 ? 1 : RUNS_PER_CHILD);
          const target = cellOf(random.pick(spec.roles), entry.skill);
          for (let run = 0; run < runs; run++)
            entry.runs.push(task.play(entry.genome, target, random.below(FRESH_SEEDS)));
          played += runs;
          if (entry.runs.length > 0) place(entry);
        }
        return played;
      },
      elites: leaders,
    };
  };
}
