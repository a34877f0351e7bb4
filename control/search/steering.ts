/** Where a spec names the role that a gene makes a bot play, each genome is bent toward the role of its cell. */

import * as z from "zod";
import type { Axis } from "../model/genes/gene-space.ts";
import { Count, Figure } from "../model/math/stored.ts";
import { clampTo } from "../model/math/vector.ts";

export const Steering = z.strictObject({
  /** How far the role's genes are put above the other roles', as a share of their range. */
  margin: Figure.default(0.12),
  /** How many children in a row have played the role. */
  streak: Count.default(0),
});
export type Steering = z.infer<typeof Steering>;

/** The share of a nominee's runs that should play its role. Asking for more costs score. */
const HIT_RATE = 0.9;
/** At −1 nothing is bent, which suits a game that plays the role that it is given. */
const MARGIN = { min: -1, max: 0.8 };
const MARGIN_STEP = 0.015;
/** Below this margin a child's miss widens it too. */
const NARROW = 0.04;
/** After this many children in a row have played their role, the margin is wider than it need be. */
const STREAK = { length: 30, step: 0.08 };

/** A wide margin costs score and a narrow one misses the cell, so it settles where most of a nominee's runs play their role. */
export function followSteering(role: Steering, isChild: boolean, hit: boolean): void {
  role.streak = hit ? role.streak + 1 : 0;
  let step = role.streak > STREAK.length && isChild ? -STREAK.step / STREAK.length : 0;
  if (!isChild || (!hit && role.margin < NARROW)) step = MARGIN_STEP * (HIT_RATE - Number(hit));
  role.margin = clampTo(MARGIN, role.margin + step);
}

/** Puts the highest of the role's genes `margin` above the other roles' genes, moving each side as little as it can. */
export function steer(axes: Axis[], point: number[], role: string, margin: number): number[] {
  const own = [...axes.keys()].filter((index) => axes[index]?.role === role);
  const isRival = (index: number): boolean => ![undefined, role].includes(axes[index]?.role);
  const rivals = point.filter((_, index) => isRival(index)).map((value) => value + margin);
  if (own.length === 0 || rivals.length === 0) return point;
  const highest = own.reduce((a, b) => ((point[b] ?? 0) > (point[a] ?? 0) ? b : a));

  // The smallest change brings all the genes that are out of order to one level, their mean (isotonic regression).
  let level = point[highest] ?? 0;
  for (const [above, value] of rivals.sort((a, b) => b - a).entries()) {
    if (value > level) level += (value - level) / (above + 2);
  }
  level = Math.min(1, Math.max(margin, level));
  return point.map((value, index) =>
    index === highest ? level : isRival(index) ? Math.min(value, level - margin) : value,
  );
}
