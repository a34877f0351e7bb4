/** What the runs so far show of each bot, and of the groups that they make. The plan and the report both go by this. */

import { sum } from "../../model/math/vector.ts";
import { groupsOf, NO_VERDICT } from "../comparison.ts";
import { rivalsOf } from "../field.ts";
import { type Effect, effectOf } from "../statistics/effect.ts";
import { ALPHA, spentAt } from "../statistics/looks.ts";
import { standingsOf } from "./dominance.ts";
import { type Comparison, compare, type Entrant } from "./entrants.ts";
import { matchupsOf } from "./matchups.ts";
import type { Setup } from "./setup.ts";

export type Judged = Entrant & Comparison & { cell: string; effect: Effect };

/**
 * This share of a report's 5% is for calling the whole game changed, and all other verdicts share as much again. The rest is kept
 * back, since the intervals are approximate: with nothing kept, 5.5% of simulated reports on a game of wins had a false verdict.
 */
const SHARE_OF_OVERALL = 0.4;

export type Judgement = ReturnType<typeof judge>;

export function judge(setup: Setup, entrants: Entrant[], isBrief = false) {
  const { spec, maxChange, field } = setup;
  const compared = entrants.map((entrant) => ({ ...entrant, ...compare(entrant), cell: entrant.bot.cell }));
  const isPooled = ({ kind, failsOften, scores }: Entrant & Comparison): boolean =>
    kind === "elite" && !failsOften && scores.count > 0;
  const counting = compared.filter(isPooled);
  const elites = counting.length;
  // A group of one bot, or of all the elites, makes no claim of its own.
  const claims =
    compared.length +
    (field ? sum(setup.elites.map((bot) => rivalsOf(setup.elites, bot).length)) / 2 : 0) +
    compared.filter(({ successor }) => successor).length +
    [...groupsOf(spec, "skill", counting), ...groupsOf(spec, "role", counting)].filter(
      ({ members }) => members.length > 1 && members.length < elites,
    ).length;

  // Only a gate stops on what the runs show, so only its looks cost anything.
  const spentOn = (members: Comparison[]): number =>
    maxChange === undefined
      ? 1
      : spentAt(sum(members.map(({ ended }) => ended.length)) / members.length || 1);
  const effectOn = (
    members: Comparison[],
    isOverall = members.length === elites && elites > 1,
    bots = members,
  ): Effect => {
    const alpha = ALPHA * spentOn(bots);
    const claimAlpha = (alpha * SHARE_OF_OVERALL) / (isOverall ? 1 : claims);
    const effect = effectOf(members, {
      objective: spec.objective,
      alpha,
      claimAlpha,
      tolerance: maxChange,
      isBrief,
    });
    return [...members, ...bots].some(({ failsOften }) => failsOften) ? { ...effect, ...NO_VERDICT } : effect;
  };

  const bots = compared.map((bot) => ({ ...bot, effect: effectOn([bot], elites === 1 && isPooled(bot)) }));
  const pooled = bots.filter(isPooled);
  return {
    bots,
    skills: standingsOf(
      setup,
      /** The elites that have a say in a pooled figure. */
      pooled,
      spentOn(pooled),
    ),
    pooled,
    /** Those of each skill and of each role. */
    groups: { skill: groupsOf(spec, "skill", pooled), role: groupsOf(spec, "role", pooled) },
    effectOn: (members: Comparison[]) =>
      bots.find((bot) => members.length === 1 && bot === members[0])?.effect ?? effectOn(members),
    /** In a field, what the patch does to the cell `a` against the cell `b`. */
    matchups: () =>
      matchupsOf(bots).map(({ a, b, sides }) => ({
        a: a.cell,
        b: b.cell,
        ...effectOn(sides, false, [a, b]),
      })),
  };
}
