/** What `personactl balance` writes, and how it follows from the runs. */

import { causeOf } from "../../model/findings/crash-cause.ts";
import type { Knobs } from "../../protocol/knobs.ts";
import { type Met, metBy } from "../field.ts";
import { type Bot, headOf, type ReportHead } from "../question.ts";
import { type Change, type Effect, exceeds } from "../statistics/effect.ts";
import { intervalOf, shownSign } from "../statistics/estimate.ts";
import { ALPHA } from "../statistics/looks.ts";
import { Pairs } from "../statistics/pairs.ts";
import type { SkillStanding } from "./dominance.ts";
import type { Comparison } from "./entrants.ts";
import { type Failure, type FailureRise, failureRises, failuresOf } from "./failures.ts";
import { type Gate, gateOf, runsToSettle } from "./gate.ts";
import type { Judged, Judgement } from "./judging.ts";
import { type Budget, openBots } from "./plan.ts";
import { type Relearned, relearnedOf } from "./relearned.ts";
import { type KeptRuns, keptRunsOf, REPORT_FORMAT, type Reuse } from "./reuse.ts";
import type { Build, ByBuild, Run, Setup } from "./setup.ts";

export interface BotReport extends Effect, Omit<Bot, "genome"> {
  /** So many of its runs failed that it has no verdict. */
  fails_often: boolean;
  /** The share of its finished runs that were stopped alive. */
  capped_share: ByBuild<number | null>;
  /** The measures and metrics that are shown to have changed. */
  moved: (Change & ByBuild<number> & { name: string })[];
  /** For a bot that leaves a gate unsure: how many more runs should settle it. */
  more_runs?: number | null;
}

export interface CellReport extends BotReport {
  relearned?: BotReport & Relearned;
}

export interface PatchReport extends ReportHead, Pick<Setup, "commands" | "builds"> {
  format: typeof REPORT_FORMAT.format;
  version: typeof REPORT_FORMAT.version;
  met?: Met;
  /** Those that `--set` moved from their default. */
  knobs: Knobs | null;
  /** Whether those knobs changed no score, and are not shown to have moved a measure or a metric. */
  knobs_changed_nothing: boolean;
  max_change: number | null;
  precision: number | null;
  relearn: number | null;
  /** With `relearn`: whether more of it was shown not to pay. */
  settled: boolean | null;
  /** Those that were played, of both builds together, without those of relearning. */
  runs: number;
  reused: Reuse | null;
  /** Why play ended. */
  stopped: "decided" | "runs" | "interrupted";
  /** Whether both builds gave the same score on every seed. */
  identical: boolean;
  /** The mean over the elites, without those that fail often. */
  overall: Effect;
  by_skill: (Effect & { skill: string })[];
  by_style: (Effect & { role: string })[];
  matchups?: ReturnType<Judgement["matchups"]>;
  gate?: Gate;
  cells: CellReport[];
  /** The default genome, at each skill. */
  defaults: BotReport[];
  skills: SkillStanding[];
  failures: Failure[];
  failure_rises: FailureRise[];
  /** The names of the bots whose change is shown to exceed max_change. */
  over_limit: string[];
  /** For a later report's --reuse. */
  played: KeptRuns;
}

export interface Play {
  judgement: Judgement;
  budget: Budget;
  reuse: Reuse;
  runs: number;
  isInterrupted: boolean;
}

const MOST_FAILURES = 20;

export function patchReportOf(
  setup: Setup,
  { judgement, budget, reuse, runs, isInterrupted }: Play,
): PatchReport {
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
    knobs: setup.knobs ?? null,
    knobs_changed_nothing: knobsChangedNothing,
    max_change: maxChange ?? null,
    precision: precision ?? null,
    relearn: relearning?.runs ?? null,
    settled: relearning?.settled ?? null,
    runs,
    reused: held ? reuse : null,
    stopped: isInterrupted ? "interrupted" : openBots(setup, judgement).length === 0 ? "decided" : "runs",
    identical,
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
    defaults,
    skills,
    failures,
    failure_rises: rises,
    over_limit: bots
      .filter(({ effect }) => exceeds(effect, maxChange ?? Infinity))
      .map(({ bot }) => bot.name),
    played: keptRunsOf(setup, bots),
  };
}

/** Metrics are left out, since one such as the time that a run took differs between equal builds. */
function areAlike(a: Run, b: Run): boolean {
  if ("value" in a) return "value" in b && a.value === b.value && a.capped === b.capped;
  return "error" in b && causeOf(a.error) === causeOf(b.error);
}

function botReportOf(
  { cell, name, genome_hash }: Bot,
  comparison: Comparison,
  effect: Effect,
  bots: number,
): BotReport {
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
    fails_often: comparison.failsOften,
    capped_share: { before: cappedIn("before"), after: cappedIn("after") },
    moved: comparison.failsOften ? [] : movedIn(finished, bots),
  };
}

/** All the readings of all the bots share one chance of 5% that any is listed falsely. */
function movedIn(pairs: ByBuild<{ readings: Record<string, number> }>[], bots: number): BotReport["moved"] {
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
