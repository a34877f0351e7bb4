/** What `tune` found, as its JSON file holds it. */

import { headlineOf } from "../../model/findings/crash-cause.ts";
import { seededRandom } from "../../model/math/random.ts";
import { failsOften } from "../../model/promotion.ts";
import type { GeneValue } from "../../protocol/genome.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { type Example, exampleOf, type Met, metBy } from "../field.ts";
import { type Bot, headOf, type Outcome, type ReportHead } from "../question.ts";
import { blocksOf } from "./blocks.ts";
import { knobsAt, type Setting } from "./dials.ts";
import { type Standing, standingOf } from "./goals.ts";
import { bestPatch, type Forecast, type Model, missOf } from "./patch.ts";
import type { Screening } from "./screening.ts";
import type { Setup } from "./tune.ts";

export interface GoalReport extends Omit<Standing, "means" | "level"> {
  goal: string;
  metric?: string;
  /** Null for even styles, whose figures are the gap between the best and the worst. */
  target: number | null;
  before: number | null;
  after: number | null;
  /** With `even`, each style's mean. */
  styles: { role: string; before: number | null; after: number | null }[];
  /** Why it was missed, by the model: no patch should meet it, or one that does should miss these other goals. */
  cause?: { is_out_of_reach: boolean; conflicts: string[] };
  /** What the model expects of each figure, as one knob moves and the others stay at the patch. */
  curves: { name: string; points: { value: GeneValue; at: number; means: number[] }[] }[];
}

export interface TuneReport extends ReportHead, Pick<Screening, "ignored" | "crashes"> {
  met?: Met;
  runs: number;
  /** How many of those played the patch, on seeds that had no part in choosing it. */
  confirming_runs: number;
  relearned_runs: number;
  /** With relearning, the bots that played those runs. */
  adapted_bots?: Bot[];
  knobs: Knobs;
  defaults: Knobs;
  /** The knobs that left their default, with their values and without. */
  patch: Knobs;
  changed: string[];
  goals: GoalReport[];
  /** The confirming runs that failed. `often` names the cells of the bots that failed too often for a verdict. */
  failed: { runs: number; often: string[]; message: string | null; example?: Example };
  /** Set if one run was found to leak into the next: on how many of the seeds that were checked. */
  leaked_seeds?: number;
  interrupted: boolean;
}

interface Findings {
  model: Model;
  patch: Setting;
  screening: Screening;
  outcomes: readonly Outcome[];
  isInterrupted: boolean;
}

export function tuneReportOf(setup: Setup, findings: Findings): TuneReport {
  const { spec, earlier } = setup;
  const { model, patch, screening, outcomes, isInterrupted } = findings;
  const changes = knobsAt(model.dials, patch);
  const after = blocksOf(outcomes, "after");
  const before = Object.keys(changes).length > 0 || earlier ? blocksOf(outcomes, "before") : after;
  const confirming = outcomes.filter(({ trial }) => trial.arm === "after");
  const errors = confirming.flatMap(({ trial, result }) =>
    "error" in result ? { ...result, trial, cell: trial.bot.cell } : [],
  );
  const often = [...new Set(errors.map(({ cell }) => cell))].filter((cell) => {
    const failed = errors.filter((error) => error.cell === cell).length;
    return failsOften({ failed, played: after.length - failed });
  });

  const goals = model.forecasts.map((forecast): GoalReport => {
    const { goal, figures, target = null } = forecast.goal;
    const [old, { means, level, ...now }] = [
      standingOf(forecast.goal, before),
      standingOf(forecast.goal, after),
    ];
    // The runs that end first, or that end at all, are then no fair sample.
    const isUnfair = isInterrupted || figures.some(({ cells }) => cells.some((cell) => often.includes(cell)));
    const status = isUnfair ? "unsure" : now.status;
    const styles = figures.map(({ name }, at) => ({
      role: name,
      before: old.means[at] ?? null,
      after: means[at] ?? null,
    }));
    return {
      ...{ goal, metric: figures[0]?.metric, target, before: old.level, after: level, ...now, status },
      styles: target === null ? styles : [],
      cause: status === "missed" ? causeOf(forecast, findings) : undefined,
      curves: curvesOf(forecast, findings),
    };
  });
  // A pass that was interrupted before its first run has found nothing of its own.
  const { ignored, crashes } = (outcomes.length === 0 && earlier?.report) || screening;
  const defaults = Object.fromEntries(setup.knobs.map((knob) => [knob.name, knob.default]));
  return {
    ...headOf(setup),
    met: metBy(setup),
    runs: outcomes.length + (earlier?.report?.runs ?? 0),
    confirming_runs: confirming.length,
    relearned_runs: earlier?.relearned ?? 0,
    adapted_bots: earlier?.bots.map(({ cell, name, genome, genome_hash }) => ({
      cell,
      name,
      genome,
      genome_hash,
    })),
    ...{ knobs: { ...defaults, ...changes }, defaults, patch: changes, changed: Object.keys(changes), goals },
    ...{ ignored, crashes },
    failed: {
      runs: errors.length,
      often,
      message: errors[0] ? headlineOf(errors[0].error) : null,
      example: errors[0] && exampleOf(spec, errors[0].trial),
    },
    interrupted: isInterrupted,
  };
}

function causeOf(forecast: Forecast, { model, patch, screening }: Findings): GoalReport["cause"] {
  const alone = bestPatch({ ...model, forecasts: [forecast] }, screening.usable, 0, seededRandom("alone"));
  const missAt = (of: Forecast, setting: Setting): number => missOf(of, model.dials)(setting);
  const is_out_of_reach = missAt(forecast, alone) > 1 || screening.usable.every(({ length }) => length === 1);
  const isHurt = (other: Forecast): boolean => missAt(other, alone) > Math.max(1, missAt(other, patch) + 0.5);
  const conflicts = is_out_of_reach || missAt(forecast, patch) <= 1 ? [] : model.forecasts.filter(isHurt);
  return { is_out_of_reach, conflicts: conflicts.map(({ goal }) => goal.goal) };
}

function curvesOf(
  { surface, movers }: Forecast,
  { model, patch, screening }: Findings,
): GoalReport["curves"] {
  return model.dials.flatMap(({ knob }, place) => {
    if (!movers.includes(place)) return [];
    const points = (screening.usable[place] ?? [])
      .filter(
        (notch) =>
          notch.digits === 0 ||
          (notch.digits === 1 && knob.leastStep > 0.02) ||
          notch === patch[place] ||
          notch.value === knob.default,
      )
      .map((notch) => ({ value: notch.value, at: notch.at, means: surface.at(patch.with(place, notch)) }));
    return { name: knob.name, points };
  });
}
