/**
 * How the trail keeps up with the epoch, reading each sample once.
 *
 * It has a cursor. A turn reads it with a chunk of the samples and promotions past that cursor, extends it in memory, and stores
 * it unless another turn has got further. An archive with no trail for its epoch starts from the first sample, so
 * forks, imports and older archives need nothing of their own.
 */

import { cellsOf } from "../../../model/cell.ts";
import { extendTrail, newTrail, type Trail, type TrailStep } from "../../../model/progress/trail.ts";
import { IN_EPOCH, scopeOf } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { readTogether } from "../../store/reading.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { followTails } from "../findings/outliers.ts";

const SAMPLES_IN_CHUNK = 5000;

/** In ledger events. It keeps what a reader has to catch up on small. */
const FOLLOW_EVERY = 1000;
const BACKGROUND_CHUNKS = 4;

interface Followed {
  epoch: number;
  trail: Trail;
  /** Whether it has reached the epoch's last sample. */
  isWhole: boolean;
}

/** Called once the results from `firstSeq` to `lastSeq` are stored. */
export function followWhenDue(invocation: Invocation, name: string, firstSeq: number, lastSeq: number): void {
  if (Math.floor(lastSeq / FOLLOW_EVERY) === Math.floor((firstSeq - 1) / FOLLOW_EVERY)) return;
  invocation.defer("following the learning curve and the tails", async (later) => {
    await followTrail(later, name, BACKGROUND_CHUNKS);
    await followTails(later, name, BACKGROUND_CHUNKS);
  });
}

export async function followTrail(
  invocation: Invocation,
  name: string,
  maxChunks: number,
): Promise<Followed> {
  for (let chunks = 1; ; chunks++) {
    const followed = await takeTurn(invocation, name);
    if (followed.isWhole || chunks >= maxChunks) return followed;
  }
}

async function takeTurn(invocation: Invocation, name: string): Promise<Followed> {
  const { rows, context, stored, runs, promotions, elites } = await readTogether(
    invocation,
    name,
    (scope) => ({
      stored: selectTrail(scope),
      runs: selectRuns(scope),
      promotions: selectPromotions(scope),
      elites: selectElites(scope),
    }),
  );
  const cells = cellsOf(context.spec);
  const [row] = rows(stored);
  const trail: Trail = row ? JSON.parse(row.trail) : newTrail(cells.length);
  const counted_seq = rows(runs).at(-1)?.seq;
  // An archive that began with elites, as an offline one does, has no promotions for them.
  const changes = [...(row ? [] : rows(elites)), ...rows(promotions)];
  const counted = changes.filter(({ seq }) => seq <= (counted_seq ?? 0));
  extendTrail(trail, stepsOf(cells, rows(runs), counted));

  const isWhole = rows(runs).length < SAMPLES_IN_CHUNK;
  // An exclusion may have emptied a cell, which no promotion tells of.
  const holders = new Map(rows(elites).map(({ cell, genome_hash }) => [cell, genome_hash]));
  if (isWhole) trail.now.holders = cells.map((cell) => holders.get(cell) ?? null);
  if (counted_seq !== undefined)
    await invocation.db.batch([
      storeTrail({ ...scopeOf(context), counted_seq, trail: JSON.stringify(trail) }),
    ]);
  return { epoch: context.epoch, trail, isWhole };
}

function stepsOf(cells: string[], runs: RunRow[], changes: ChangeRow[]): TrailStep[] {
  const changeOf = (cell: string, holder: string | null): TrailStep => ({
    cell: cells.indexOf(cell),
    holder,
  });
  return [...runs, ...changes]
    .sort((a, b) => a.seq - b.seq)
    .flatMap((row) =>
      "cell" in row
        ? changeOf(row.cell, row.genome_hash)
        : [{ ts: row.ts, isAudit: row.job === "audit" }, ...(row.left ? [changeOf(row.left, null)] : [])],
    );
}

interface RunRow {
  seq: number;
  ts: number;
  job: string;
  /** The cell that this run moved its elite out of. */
  left: string | null;
}

interface ChangeRow {
  seq: number;
  cell: string;
  genome_hash: string;
}

const UNCOUNTED = `${IN_EPOCH} AND seq > coalesce((SELECT counted_seq FROM trails WHERE ${IN_EPOCH}), 0)`;

const selectTrail = query("archive epoch")<{ trail: string }>(`SELECT trail FROM trails WHERE ${IN_EPOCH}`);

const selectRuns = query("archive epoch")<RunRow>(`
  SELECT seq, ts, job, later_succession ->> 'cell' AS "left" FROM samples
  WHERE ${UNCOUNTED} ORDER BY seq LIMIT ${SAMPLES_IN_CHUNK}`);

/** A run causes two at most, so these cover the chunk. */
const selectPromotions = query("archive epoch")<ChangeRow>(`
  SELECT seq, cell, genome_hash FROM promotions WHERE ${UNCOUNTED} ORDER BY seq LIMIT ${2 * SAMPLES_IN_CHUNK}`);

const selectElites = query("archive epoch")<ChangeRow>(`
  SELECT promoted_seq AS seq, cell, genome_hash FROM elites WHERE ${IN_EPOCH}`);

const storeTrail = query("archive epoch stamp counted_seq trail")(`
  INSERT INTO trails (archive_id, epoch, counted_seq, trail) SELECT @archive, @epoch, @counted_seq, @trail WHERE ${IS_CURRENT}
  ON CONFLICT DO UPDATE SET (epoch, counted_seq, trail) = (excluded.epoch, excluded.counted_seq, excluded.trail)
  WHERE excluded.counted_seq > counted_seq`);
