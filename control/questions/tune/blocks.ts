/** A block is one run of each bot, all on one seed and with the same knobs. So the seed's luck cancels between the styles. */
import { sum } from "../../model/math/vector.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { type Outcome, type Played, readingsIn } from "../question.ts";

export interface Block {
  knobs: Knobs;
  /** By cell, without the runs that failed. */
  runs: Map<string, Played>;
}

/** The mean score of some bots, or their mean of a metric. */
export interface Figure {
  name: string;
  cells: string[];
  metric?: string;
  isWin: boolean;
}

export function blocksOf(outcomes: readonly Outcome[], arm: string): Block[] {
  const bySeed = new Map<number, Block>();
  for (const { trial, result } of outcomes) {
    if (trial.arm !== arm) continue;
    const block = bySeed.get(trial.seed) ?? { knobs: trial.knobs ?? {}, runs: new Map() };
    if ("value" in result) block.runs.set(trial.bot.cell, result);
    bySeed.set(trial.seed, block);
  }
  return [...bySeed.values()];
}

/** The figure in each block. A run that is missing counts as that bot's usual one, so that a strong bot's crash is no fall. */
export function readingsOf({ cells, metric }: Figure, blocks: Block[]): (number | undefined)[] {
  const read = (run?: Played): number | undefined =>
    !run || metric === undefined ? run?.value : new Map(Object.entries(readingsIn(run))).get(metric);
  const bots = cells.flatMap((cell) => {
    const values = blocks.map(({ runs }) => read(runs.get(cell)));
    const given = values.flatMap((value) => value ?? []);
    return given.length > 0 ? { values, usual: sum(given) / given.length } : [];
  });
  return blocks.map((_, at) =>
    bots.some(({ values }) => values[at] !== undefined)
      ? sum(bots.map(({ values, usual }) => values[at] ?? usual)) / bots.length
      : undefined,
  );
}
