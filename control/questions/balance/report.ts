/** What `personactl balance` writes, and how it follows from the runs. */

import { areAlike } from "../comparison.ts";
import { metBy } from "../field.ts";
import { type Bot, headOf } from "../question.ts";
import { type Effect, exceeds } from "../statistics/effect.ts";
import { intervalOf, shownSign } from "../statistics/estimate.ts";
import { ALPHA } from "../statistics/looks.ts";
import { Pairs } from "../statistics/pairs.ts";
import type { Comparison } from "./entrants.ts";
import { failureRises, failuresOf } from "./failures.ts";
import { gateOf, runsToSettle } from "./gate.ts";
import type { Judged, Judgement } from "./judging.ts";
import { type Budget, openBots } from "./plan.ts";
import { type Relearned, relearnedOf } from "./relearned.ts";
import { keptRunsOf, REPORT_FORMAT, type Reuse } from "./reuse.ts";
import type { Build, ByBuild, Setup } from "./setup.ts";

export interface CellReport extends BotReport {
  /** For a bot that leaves a gate unsure: how many more runs should settle it. */
  more_runs?: number | null;
  relearned?: BotReport & Relearned;
}

export interface Play {
  judgement: Judgement;
  budget: Budget;
  reuse: Reuse;
  runs: number;
  isInterrupted: boolean;
}

const MOST_FAILURES = 20;

export type PatchReport = ReturnType<typeof patchReportOf>;

export function patchReportOf(setup: Setup, { judgement, budget, reuse, runs, isInterrupted }: Play) {
  const { commands, builds, maxChange, precision, relearning, held } = setup;
  const { bots, pooled, groups, skills, effectOn } = judgement;
  const failures = failuresOf(setup, bots).slice(0, MOST_FAILURES);
  const rises = failureRises(bots);
  const reportOn = (judged: Judged): CellReport => {
    const relearned = relearning && judged.kind === "elite" && relearnedOf(setup, judgement, judged);
    return {
      ...botReportOf(judged.bot, judged, judged.effect, bots.length),
      ...(maxChange !== undefined && { more_runs: runsToSettle(judged, maxChange) }),
      ...(relearned && {
        relearned: {
          ...botReportOf(relearned.bot, relearned.comparison, relearned.effect, bots.length),
          name: judged.bot.name,
          ...relearned.about,
        },
      }),
    };
  };
  const ofKind = (wanted: Judged["kind"]): CellReport[] =>
    bots.filter(({ kind }) => kind === wanted).map(reportOn);
  const ended = bots.flatMap((bot) => bot.ended);
  const [cells, defaults] = [ofKind("elite"), ofKind("default")];
  const identical = ended.length > 0 && ended.every(({ before, after }) => areAlike(before, after));
  const ending: "decided" | "runs" = openBots(setup, judgement).length === 0 ? "decided" : "runs";
  const knobsChangedNothing =
    Object.keys(setup.knobs ?? {}).length > 0 &&
    identical &&
    [...cells, ...defaults].every(({ moved }) => moved.length === 0);
  return {
    ...REPORT_FORMAT,
    ...headOf(setup),
    met: metBy(setup),
    commands,
    builds,
    /** Those that `--set` moved from their default. */
    knobs: setup.knobs ?? null,
    /** Whether those knobs changed no score, and are not shown to have moved a measure or a metric. */
    knobs_changed_nothing: knobsChangedNothing,
    max_change: maxChange ?? null,
    precision: precision ?? null,
    relearn: relearning?.runs ?? null,
    /** With `relearn`: whether more of it was shown not to pay. */
    settled: relearning?.settled ?? null,
    /** Those that were played, of both builds together, without those of relearning. */
    runs,
    reused: held ? reuse : null,
    /** Why play ended. */
    stopped: isInterrupted ? ("interrupted" as const) : ending,
    /** Whether both builds gave the same score on every seed. */
    identical,
    /** The mean over the elites, without those that fail often. */
    overall: effectOn(pooled),
    by_skill: groups.skill.map(({ name, members }) => ({ skill: name, ...effectOn(members) })),
    by_style: groups.role.map(({ name, members }) => ({ role: name, ...effectOn(members) })),
    matchups: setup.field ? judgement.matchups() : undefined,
    gate:
      maxChange === undefined
        ? undefined
        : gateOf(setup, maxChange, {
            judgement,
            budget,
            failures,
            rises,
            isInterrupted,
            knobsChangedNothing,
          }),
    cells,
    /** The default genome, at each skill. */
    defaults,
    skills,
    failures,
    failure_rises: rises,
    /** The names of the bots whose change is shown to exceed max_change. */
    over_limit: bots
      .filter(({ effect }) => exceeds(effect, maxChange ?? Infinity))
      .map(({ bot }) => bot.name),
    /** For a later report's --reuse. */
    played: keptRunsOf(setup, bots),
  };
}

export type BotReport = ReturnType<typeof botReportOf>;

function botReportOf({ cell, name, genome_hash }: Bot, comparison: Comparison, effect: Effect, bots: number) {
  const finished = comparison.ended.flatMap(({ before, after }) =>
    "value" in before && "value" in after ? { before, after } : [],
  );
  const cappedIn = (build: Build): number | null =>
    finished.length > 0 ? finished.filter((pair) => pair[build].capped).length / finished.length : null;
  return {
    cell,
    name,
    genome_hash,
    ...effect,
    /** So many of its runs failed that it has no verdict. */
    fails_often: comparison.failsOften,
    /** The share of its finished runs that were stopped alive. */
    capped_share: { before: cappedIn("before"), after: cappedIn("after") },
    /** The measures and metrics that are shown to have changed. */
    moved: comparison.failsOften ? [] : movedIn(finished, bots),
  };
}

/** All the readings of all the bots share one chance of 5% that any is listed falsely. */
function movedIn(pairs: ByBuild<{ readings: Record<string, number> }>[], bots: number) {
  const readings = new Map<string, [number, number][]>();
  for (const { before, after } of pairs) {
    for (const [name, value] of Object.entries(after.readings)) {
      const earlier = Object.hasOwn(before.readings, name) ? before.readings[name] : undefined;
      if (earlier === undefined) continue;
      const values = readings.get(name) ?? [];
      readings.set(name, values);
      values.push([earlier, value]);
    }
  }
  return [...readings].flatMap(([name, values]) => {
    const { before, after, change } = new Pairs(values);
    const interval = intervalOf(change, ALPHA);
    return interval && shownSign(change, ALPHA / (bots * readings.size)) !== 0
      ? { name, before: before.mean, after: after.mean, diff: change.mean, ...interval }
      : [];
  });
}
