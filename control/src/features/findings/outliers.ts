/**
 * Each cell's tail and each skill's field follow the epoch's samples behind a cursor, so each is read once. A turn extends them in
 * memory, and stores them unless another turn has got further. A change of exclusions starts them again.
 */
import { skillSql, splitCell } from "../../../model/cell.ts";
import {
  addToField,
  type Field,
  newField,
  standsOut,
  suspectsIn,
} from "../../../model/findings/standouts.ts";
import { addToTail, isFar, newTail, type Tail } from "../../../model/findings/tail.ts";
import { aggregateOf } from "../../../model/math/statistics.ts";
import { counted, scoreInUnit } from "../../../model/wording.ts";
import type { Finding } from "../../../protocol/findings.ts";
import type { Spec } from "../../../protocol/spec.ts";
import { type ArchiveContext, IN_EPOCH, type Plan, scopeOf, transact } from "../../store/archive-context.ts";
import type { Invocation } from "../../store/invocation.ts";
import { query } from "../../store/query.ts";
import { IS_CURRENT } from "../../store/stamp.ts";
import { PLAYED_COLUMNS, type PlayedRow, parsePlayed } from "./played-run.ts";

const SAMPLES_IN_CHUNK = 5000;
const MOST_LISTED = 20;
const MOST_OTHER_RUNS = 200;

export interface Tails {
  epoch: number;
  byCell: Map<string, Tail>;
  bySkill: Map<string, Field>;
}

/** Tails that were stored in another form are void. */
const FORM = 2;

export async function followTails(invocation: Invocation, name: string, maxChunks: number): Promise<Tails> {
  for (let chunks = 1; ; chunks++) {
    const { storing, isWhole, ...tails } = await transact(invocation, name, (context) => {
      const scope = { ...scopeOf(context), basis: JSON.stringify([context.epoch, context.exclusions, FORM]) };
      const [stored, runs] = [selectTails(scope), selectRuns(scope)];
      return {
        statements: [stored, runs],
        finish(rows) {
          const [cells, skills] = JSON.parse(rows(stored)[0]?.tails ?? "[]");
          const [byCell, bySkill] = [new Map<string, Tail>(cells), new Map<string, Field>(skills)];
          for (const { seq, cell, genome_hash, survival_s, excluded } of rows(runs)) {
            const { skill } = splitCell(cell);
            const [tail, field] = [byCell.get(cell) ?? newTail(), bySkill.get(skill) ?? newField()];
            byCell.set(cell, tail);
            bySkill.set(skill, field);
            if (excluded) continue;
            addToTail({ objective: context.spec.objective, cells: byCell.size }, tail, [survival_s, seq]);
            addToField(context.spec, field, genome_hash, survival_s);
          }
          const counted_seq = rows(runs).at(-1)?.seq;
          const storing =
            counted_seq &&
            storeTails({ ...scope, counted_seq, tails: JSON.stringify([[...byCell], [...bySkill]]) });
          return {
            epoch: context.epoch,
            byCell,
            bySkill,
            storing,
            isWhole: rows(runs).length < SAMPLES_IN_CHUNK,
          };
        },
      };
    });
    if (storing) await invocation.db.batch([storing]);
    if (isWhole || chunks >= maxChunks) return tails;
  }
}

/** A genome that has a run far out is not listed again for the rest of its runs. */
export function planOutliers(context: ArchiveContext, tails: Tails): Plan<Finding[]> {
  const [ofRuns, ofGenomes] = [planFarRuns(context, tails), planStandouts(context, tails)];
  return {
    statements: [...ofRuns.statements, ...ofGenomes.statements],
    finish(...read) {
      const far = ofRuns.finish(...read);
      const listed = new Set(far.map(({ example }) => example.genome_hash));
      return [...far, ...ofGenomes.finish(...read).filter(({ example }) => !listed.has(example.genome_hash))];
    },
  };
}

/** One finding for each skill at which a genome stands out, since any others are likely to be its kin. Its middle run is the example. */
function planStandouts(context: ArchiveContext, { bySkill }: Tails): Plan<Finding[]> {
  const { spec } = context;
  const suspects = [...bySkill]
    .flatMap(([skill, field]) => suspectsIn(spec, field).map((suspect) => ({ ...suspect, skill })))
    .filter(({ lead }) => lead > 1)
    .sort((a, b) => b.lead - a.lead)
    .slice(0, MOST_LISTED)
    .map((suspect) => ({ ...suspect, own: selectOwnRuns({ ...scopeOf(context), ...suspect }) }));
  return {
    statements: suspects.map(({ own }) => own),
    finish(rows) {
      const found = new Map<string, Finding>();
      for (const suspect of suspects) {
        const { skill, rest, own } = suspect;
        const runs = rows(own).sort((a, b) => Number(a.value) - Number(b.value));
        const [values, middle] = [runs.map(({ value }) => Number(value)), runs[runs.length >> 1]];
        if (!middle || found.has(skill) || !standsOut(spec, suspect, values)) continue;
        const { build, last_ms, ...run } = middle;
        const [mean, usual] = [aggregateOf(values).mean, rest.usual].map((value) =>
          scoreInUnit(spec.objective, value),
        );
        const message = `A genome averaged ${mean} over ${counted(runs.length, "run")} at skill ${skill}, where ${rest.runs} runs of others averaged ${usual}.`;
        found.set(skill, {
          kind: "outlier",
          count: runs.length,
          message,
          example: parsePlayed(run),
          build,
          last_ms,
          repeats: true,
        });
      }
      return [...found.values()];
    },
  };
}

/** One finding for each cell that has runs far out, with the furthest as its example. */
function planFarRuns(context: ArchiveContext, { byCell }: Tails): Plan<Finding[]> {
  const { spec } = context;
  const game = { objective: spec.objective, cells: byCell.size };
  const listed = [...byCell]
    .flatMap(([cell, tail]) => {
      const [value, seq] = tail.far[0] ?? [];
      if (value === undefined || seq === undefined || !isFar(game, tail, value)) return [];
      const params = { ...scopeOf(context), seq, skill: splitCell(cell).skill };
      return { cell, tail, example: selectExample(params), others: selectOtherRuns(params) };
    })
    .slice(0, MOST_LISTED);
  return {
    statements: listed.flatMap(({ example, others }) => [example, others]),
    finish: (rows) =>
      listed.flatMap(({ cell, tail, example, others }) =>
        rows(example).map(({ build, last_ms, ...run }): Finding => {
          const again = rows(others).filter(({ survival_s }) => isFar(game, tail, survival_s)).length;
          return {
            kind: "outlier",
            count: tail.farRuns,
            message: `${scoreText(spec, cell, tail)} ${repeatText(again, rows(others).length)}`,
            example: parsePlayed(run),
            build,
            last_ms,
            repeats: rows(others).length > 0 ? again > 0 : null,
          };
        }),
      ),
  };
}

function scoreText(spec: Spec, cell: string, { far, best, runs, farRuns }: Tail): string {
  const [score, usual] = [far, best].map(([[value] = [0]]) => scoreInUnit(spec.objective, value));
  const who =
    farRuns > 1 ? `${counted(farRuns, "run")} in ${cell} scored as much as` : `A run in ${cell} scored`;
  return `${spec.objective.goal === "min" ? who.replace("much", "little") : who} ${score}, and the best of the other ${(runs - farRuns).toLocaleString("en")} scored ${usual}.`;
}

function repeatText(again: number, others: number): string {
  if (others === 0) return "Its genome has played no other seed yet.";
  return again > 0
    ? `Its genome did it again on ${again} of ${counted(others, "other seed")}.`
    : `Its genome did not do it again on ${counted(others, "other seed")}.`;
}

const CURRENT_TAILS = "tails WHERE archive_id = @archive AND basis = @basis";

const selectTails = query("archive basis")<{ tails: string }>(`SELECT tails FROM ${CURRENT_TAILS}`);

const selectRuns = query("archive epoch basis")<
  Record<"seq" | "survival_s" | "excluded", number> & Record<"cell" | "genome_hash", string>
>(`
  SELECT seq, cell, genome_hash, survival_s, excluded FROM samples
  WHERE ${IN_EPOCH} AND seq > coalesce((SELECT counted_seq FROM ${CURRENT_TAILS}), 0) ORDER BY seq LIMIT ${SAMPLES_IN_CHUNK}`);

const storeTails = query("archive stamp basis counted_seq tails")(`
  INSERT INTO tails (archive_id, basis, counted_seq, tails) SELECT @archive, @basis, @counted_seq, @tails WHERE ${IS_CURRENT}
  ON CONFLICT DO UPDATE SET (basis, counted_seq, tails) = (excluded.basis, excluded.counted_seq, excluded.tails)
  WHERE excluded.counted_seq > counted_seq OR excluded.basis <> basis`);

type ExampleRow = PlayedRow & Pick<Finding, "build" | "last_ms">;
const EXAMPLE_COLUMNS = `${PLAYED_COLUMNS}, build, ts AS last_ms`;

const selectExample = query("archive epoch seq")<ExampleRow>(`
  SELECT ${EXAMPLE_COLUMNS} FROM samples CROSS JOIN genomes USING (archive_id, genome_hash) WHERE ${IN_EPOCH} AND seq = @seq`);

const selectOwnRuns = query("archive epoch genome_hash skill")<ExampleRow>(`
  SELECT ${EXAMPLE_COLUMNS} FROM genomes CROSS JOIN samples INDEXED BY samples_by_run USING (archive_id, genome_hash)
  WHERE ${IN_EPOCH} AND genome_hash = @genome_hash AND ${skillSql("cell")} = @skill AND NOT excluded LIMIT ${MOST_OTHER_RUNS}`);

const selectOtherRuns = query("archive epoch seq skill")<{ survival_s: number }>(`
  SELECT survival_s FROM (SELECT genome_hash, seed AS own_seed FROM samples WHERE ${IN_EPOCH} AND seq = @seq)
  CROSS JOIN samples INDEXED BY samples_by_run USING (genome_hash)
  WHERE ${IN_EPOCH} AND seed <> own_seed AND ${skillSql("cell")} = @skill AND NOT excluded LIMIT ${MOST_OTHER_RUNS}`);
