/** A spec's rules as values for SQL: how runs are scored, where they are placed, and who may hold a cell. */

import { cellsOf, cellTitle, isPlacedByGenome, skillSql } from "../../model/cell.ts";
import { perSpec } from "../../model/genes/per-spec.ts";
import { binSql, measuresOf } from "../../model/measures.ts";
import { signOf } from "../../model/objective.ts";
import type { Spec } from "../../protocol/spec.ts";
import type { ArchiveContext } from "./archive-context.ts";
import type { Invocation } from "./invocation.ts";
import type { ValuesFor } from "./query.ts";

export const MEASURE_PLACES = [1, 2, 3, 4] as const;

const PLACEMENT =
  "by_genome has_measures roles min_1 max_1 bins_1 slack_1 min_2 max_2 bins_2 slack_2 min_3 max_3 bins_3 slack_3 min_4 max_4 bins_4 slack_4";
const GOAL = "sign is_win targets";
const OF_SPEC = `min_samples candidate_max_samples titles ${GOAL} ${PLACEMENT}` as const;
export const RULES =
  `${OF_SPEC} revision scales_tiny counts_failures counts_strays keeps_chosen unique_names` as const;

const rulesOf = perSpec(listRules);

/** All that a statement which decides anything may name: the epoch, its rules, and who acts when. */
export function decidingIn(
  { archive, epoch, stamp, spec }: ArchiveContext,
  { now, actor, revision }: Invocation,
) {
  return { archive, epoch, stamp, now, actor, ...rulesOf(spec), ...revision };
}

function listRules(spec: Spec): ValuesFor<typeof OF_SPEC> {
  const { objective, rules } = spec;
  const measures = measuresOf(spec).map((measure) => ({ ...measure, bins: measure.labels.length }));
  // A measure that the spec lacks has one bin.
  const none = { min: 0, max: 1, bins: 1, slack: 0 };
  const [a = none, b = none, c = none, d = none] = measures;
  return {
    min_samples: rules.min_samples,
    candidate_max_samples: rules.candidate_max_samples,
    titles: JSON.stringify(Object.fromEntries(cellsOf(spec).map((cell) => [cell, cellTitle(cell)]))),
    sign: signOf(objective),
    is_win: objective.kind === "win",
    targets: objective.targets ? JSON.stringify(objective.targets) : null,
    by_genome: isPlacedByGenome(spec),
    has_measures: measures.length > 0,
    roles: JSON.stringify(spec.roles),
    ...{ min_1: a.min, max_1: a.max, bins_1: a.bins, slack_1: a.slack },
    ...{ min_2: b.min, max_2: b.max, bins_2: b.bins, slack_2: b.slack },
    ...{ min_3: c.min, max_3: c.max, bins_3: c.bins, slack_3: c.slack },
    ...{ min_4: d.min, max_4: d.max, bins_4: d.bins, slack_4: d.slack },
  };
}

/** Names come from users, and may hold what a JSON path cannot. */
export function memberSql(object: string, name: string): string {
  return `(SELECT value FROM json_each(${object}) WHERE key = ${name})`;
}

export function targetSql(cell: string): string {
  return `iif(@targets IS NULL, NULL, ${memberSql("@targets", skillSql(cell))})`;
}

/** As `poolOf`. */
export function poolSql(cell: string): string {
  return `iif(@by_genome, ${skillSql(cell)}, ${cell})`;
}

/** Whether a sample that played `cell` counts in this row of `stats`, given that they are of one genome. */
export function countsInSql(stats: string, cell: string): string {
  return `(${stats}.cell = ${cell} OR ${stats}.pool = ${skillSql(cell)})`;
}

/** The cell of these measures, at the skill of `cell`. */
export function cellAtSql(measures: string[], cell: string): string {
  const index = MEASURE_PLACES.reduce((at, place) => {
    const bin = binSql(
      { min: `@min_${place}`, max: `@max_${place}`, bins: `@bins_${place}`, slack: `@slack_${place}` },
      `coalesce(${measures[place - 1]}, 0)`,
    );
    return `(${at}) * @bins_${place} + ${bin}`;
  }, "0");
  return `(@roles ->> CAST(${index} AS INTEGER)) || ':' || ${skillSql(cell)}`;
}
