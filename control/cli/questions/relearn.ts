import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Option } from "commander";
import { readArchive, readFindings, readProgress } from "../../client/archive-view.ts";
import { splitCell } from "../../model/cell.ts";
import { nearestResult } from "../../model/objective.ts";
import { SOAK_FINDER } from "../../model/spec.ts";
import { meetingOf } from "../../model/versus.ts";
import { EpochAnswer } from "../../protocol/epochs.ts";
import { answer } from "../../protocol/fields.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import type { Relearning } from "../../questions/balance/setup.ts";
import type { Elites } from "../../questions/question.ts";
import { startingFile } from "../../snapshot/starting-file.ts";
import type { Game } from "../evaluator/game.ts";
import { learn } from "../learner/learner.ts";
import { progressLine } from "../learner/summary.ts";
import { withLocalArchive } from "../offline/worker-process.ts";
import { wholeNumber } from "../terminal/flags.ts";
import type { Table } from "./play.ts";

const WAIT_MS = 10_000;

export const relearnOption = (change: string): Option =>
  new Option("--relearn <n>", `runs in a scratch copy, in which the bots adapt to ${change}`).argParser(
    wholeNumber(1, 1e9),
  );

/**
 * Lets the bots adapt to a build in a local Worker that is then thrown away. They enter it as the elites of an
 * epoch that has just ended, so the search starts from them, as it would after a real patch. A field adapts
 * to all of its own bots, as they are at the start.
 */
export function relearn(
  bots: Elites,
  game: Game,
  runs: number,
  table: Table,
  knobs?: Knobs,
): Promise<Relearning> {
  const learn = (): Promise<Relearning> => learnInScratch(bots, game, runs, table, knobs);
  return table.fleet?.keepRelearning(learn, table.ending) ?? learn();
}

function learnInScratch(
  bots: Elites,
  game: Game,
  runs: number,
  { max_ticks, builds, ending, view }: Table,
  knobs?: Knobs,
): Promise<Relearning> {
  const dir = mkdtempSync(join(tmpdir(), "personactl-"));
  return withLocalArchive({ dataDir: dir }, async (api) => {
    await api.post(`/snapshots/import?name=${api.archive}`, fileOf(bots), answer({}));
    const opponents = bots.elites.map(({ genome, cell }) => ({ genome, share: 1, ...splitCell(cell) }));
    const spec = bots.field ? { ...bots.spec, versus: { opponents } } : bots.spec;
    await api.post("/personas/epoch", { spec: { rules: { max_ticks }, versus: spec.versus } }, EpochAnswer);
    const changed: Game = knobs ? { ...game, change: (order) => ({ ...order, knobs }) } : game;
    const learned = await learn({
      api,
      game: changed,
      isScratch: true,
      origin: { worker: "relearning", finder: SOAK_FINDER },
      ending,
      runs,
      spool: join(dir, "spool"),
      waitMs: WAIT_MS,
      notice: view.notice,
      onProgress: (progress) => view.update(`Relearning: ${progressLine(progress)}`, progress.runs / runs),
    });
    // A leak that it has found must be kept out of every build, or it would pass for a difference between them.
    if (changed.restarts) for (const [, build] of builds) build.restarts = true;
    const [{ elites }, progress, findings] = await Promise.all([
      readArchive(api),
      readProgress(api),
      readFindings(api),
    ]);
    const crashes = findings
      .filter(({ kind }) => kind === "crash")
      .map(({ example: { genome, cell, seed }, ...crash }) => ({
        ...crash,
        example: { genome, cell, seed, ...meetingOf(spec, cell, Number(seed)) },
      }));
    return {
      runs: ending.windingDown.aborted ? learned.runs : runs,
      successors: elites,
      settled: progress.plateau,
      crashes,
    };
  }).finally(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
}

/** A bundle has no scores, and the next epoch takes none over, so any will do. */
function fileOf({ spec, elites }: Elites): string {
  const score = nearestResult(spec, 0);
  const figures = {
    epoch: 1,
    samples: spec.rules.min_samples,
    mean_s: score,
    score_s: score,
    mean_gold: 0,
    measures: {},
  };
  const origin = { parent_id: null, generation: 0, finder: SOAK_FINDER, build: null };
  const rows = elites.map(({ cell, genome, genome_hash }) => ({
    cell,
    name: cell,
    genome,
    genome_hash,
    ...figures,
    ...origin,
  }));
  const terms = { epoch: 1, spec, builds: [], patch_ids: [] };
  return startingFile(
    { terms, personas: { elites: rows, candidates: [] }, judges: { judges: [] } },
    Date.now(),
  );
}
