/** What a designer asks of a patch, and whether a patch's runs show it. */
import { splitCell } from "../../model/cell.ts";
import { sum } from "../../model/math/vector.ts";
import { checkKnown } from "../../model/nearest-name.ts";
import { toleranceOf } from "../../model/objective.ts";
import { ApiError, quote } from "../../protocol/errors.ts";
import type { Elites } from "../question.ts";
import { PAIRS_FOR_SAME } from "../statistics/effect.ts";
import { estimateOf, intervalOf } from "../statistics/estimate.ts";
import { ALPHA } from "../statistics/looks.ts";
import { type Block, type Figure, readingsOf } from "./blocks.ts";

export interface Goal {
  /** `even:SKILL`, or what `--target` named. */
  goal: string;
  /** One for a target, and else one for each style. */
  figures: Figure[];
  /** Without one, the figures should be alike. */
  target?: number;
  /** Even styles may leave it to `allowedGap`. */
  tolerance?: number;
}

export interface Wishes {
  even?: boolean;
  /** Each is WHAT=VALUE or WHAT=LOW..HIGH. */
  target?: string[];
  tolerance?: number;
}

const METRIC = "metric.";
const refusal = (message: string): ApiError => new ApiError("invalid", message);

export function goalsOf({ spec, elites, metrics, field }: Elites, wishes: Wishes): Goal[] {
  const { even, target = [], tolerance } = wishes;
  const cells = elites.map(({ cell }) => cell);
  const cellsWith = (part: "role" | "skill", name: string): string[] =>
    cells.filter((cell) => splitCell(cell)[part] === name);
  const isWin = spec.objective.kind === "win";
  const evens = (even ? spec.skills : [])
    .map((skill) => ({
      goal: `even:${skill}`,
      figures: cellsWith("skill", skill).map((cell) => ({
        name: splitCell(cell).role,
        cells: [cell],
        isWin,
      })),
      tolerance,
    }))
    .filter(({ figures }) => figures.length > 1);
  if (even && evens.length === 0)
    throw refusal("--even needs two styles at one skill, and no skill has more than one elite.");

  const groups = new Map([
    ...cells.map((cell): [string, string[]] => [cell, [cell]]),
    ...(["role", "skill"] as const).flatMap((part) =>
      spec[`${part}s`].map((name): [string, string[]] => [name, cellsWith(part, name)]),
    ),
    ["all", cells],
  ]);
  const targets = target.map((text): Goal => {
    const [, goal = "", wanted = ""] = /^(.*)=(.*)$/s.exec(text.normalize("NFC")) ?? [];
    const ends = wanted
      .split("..")
      .map((end) => (end.trim() === "" ? NaN : Number(end.replace(/%$/, "e-2"))));
    const [low = NaN, high = low] = ends;
    if (ends.length > 2 || !Number.isFinite(low + high) || (ends.length > 1 && low >= high))
      throw refusal(`--target must be WHAT=VALUE or WHAT=LOW..HIGH, such as all=300 (got ${quote(text)}).`);
    const metric = goal.startsWith(METRIC) && !groups.has(goal) ? goal.slice(METRIC.length) : undefined;
    if (metric === undefined)
      checkKnown("skill, style or cell", goal, [
        ...groups.keys(),
        ...(metrics ?? []).map((name) => METRIC + name),
      ]);
    else if (metrics) checkKnown("metric", metric, metrics);
    const figure = {
      name: goal,
      cells: groups.get(goal) ?? cells,
      metric,
      isWin: isWin && metric === undefined,
    };
    if (figure.cells.length === 0) throw refusal(`--target ${goal} has no elite to play it.`);
    if (field && figure.isWin && (goal === "all" || spec.skills.includes(goal)))
      throw refusal(
        `--target ${goal} cannot move with --field, where one bot's win is another's loss. Name a style or a cell, or give --even.`,
      );

    const [{ min, max }, middle] = [spec.objective, (low + high) / 2];
    if (metric === undefined && (middle < min || middle > max || (!isWin && wanted.includes("%"))))
      throw refusal(
        `--target ${text} must be a score from ${min} to ${max}${isWin ? ", or a win rate such as 55%" : ""}.`,
      );
    const within =
      high > low
        ? (high - low) / 2
        : (tolerance ?? toleranceOf(metric === undefined ? spec.objective : {}, low));
    if (within === 0)
      throw refusal(`--target ${text} needs to say how near is near enough. Give a range, such as -1..1.`);
    return { goal, figures: [figure], target: middle, tolerance: within };
  });
  const twice = targets.find(({ goal }, index) => targets.findIndex((other) => other.goal === goal) < index);
  if (twice) throw refusal(`--target names ${twice.goal} twice.`);
  if (!even && targets.length === 0)
    throw refusal("Say what the patch is for, with --even or --target WHAT=VALUE.");
  return [...evens, ...targets];
}

/** Styles are even by default within 10 points of a win rate, or a tenth of their mean. */
const USUAL_GAP = 0.1;

/** A score that may be negative, such as a margin, may have a mean of 0. So its size is at least two of its standard deviations. */
export function allowedGap({ tolerance, figures }: Goal, blocks: Block[]): number {
  const values = figures.flatMap((figure) => readingsOf(figure, blocks).flatMap((value) => value ?? []));
  const { mean, variance, samples } = estimateOf(values);
  const size = Math.max(
    Math.abs(mean),
    values.some((value) => value < 0) ? 2 * Math.sqrt(variance * samples) : 0,
  );
  return tolerance ?? USUAL_GAP * (figures[0]?.isWin ? 1 : size);
}

export interface Standing {
  /** Each figure's mean. It is null for one that no run gave. */
  means: (number | null)[];
  level: number | null;
  low: number | null;
  high: number | null;
  tolerance: number;
  status: "met" | "missed" | "unsure";
}

/**
 * Judges by runs that all played one patch. The gap between styles is at most the largest upper bound of any two, which needs no
 * allowance for how many there are. Its lower bound does need one.
 */
export function standingOf(goal: Goal, blocks: Block[]): Standing {
  const { figures, target } = goal;
  const readings = figures.map((figure) => readingsOf(figure, blocks));
  const estimate = (values: (number | undefined)[]) =>
    estimateOf(
      values.flatMap((value) => value ?? []),
      Number(figures[0]?.isWin),
    );
  const estimates = readings.map(estimate);
  const means = estimates.map(({ mean, samples }) => (samples > 0 ? mean : null));
  const differences = readings.flatMap((first, index) =>
    readings
      .slice(0, index)
      .map((second) =>
        estimate(
          first.map((value, at) =>
            value === undefined || second[at] === undefined ? undefined : value - second[at],
          ),
        ),
      ),
  );
  const bounds = (target === undefined ? differences : estimates).map((each) => {
    const [own, shared] = [intervalOf(each, ALPHA), intervalOf(each, ALPHA / (differences.length || 1))];
    if (!own || !shared) return { low: NaN, high: NaN };
    return target === undefined
      ? { low: Math.max(0, shared.low, -shared.high), high: Math.max(own.high, -own.low) }
      : own;
  });
  const [low = NaN, high = NaN] = (["low", "high"] as const).map((side) =>
    Math.max(...bounds.map((bound) => bound[side])),
  );

  // It comes from the same pairs as its interval, since a failed run leaves the styles' means with different seeds.
  const gap = Math.max(...differences.map(({ mean }) => Math.abs(mean)));
  const [tolerance, wanted] = [allowedGap(goal, blocks), target ?? 0];
  const runs = blocks.length * sum(figures.map(({ cells }) => cells.length));
  const isMet = low >= wanted - tolerance && high <= wanted + tolerance && runs >= PAIRS_FOR_SAME;
  const isMissed = low > wanted + tolerance || high < wanted - tolerance;
  return {
    means,
    level: means.includes(null) ? null : target === undefined ? gap : (means[0] ?? null),
    ...(Number.isNaN(low) ? { low: null, high: null } : { low, high }),
    tolerance,
    status: isMet ? "met" : isMissed ? "missed" : "unsure",
  };
}
