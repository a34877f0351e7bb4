/** `tune`'s report as a reader meets it: the patch, each goal before and after, and what each knob does. */

import { knobsText } from "../../model/knobs.ts";
import { clampTo } from "../../model/math/vector.ts";
import { counted, estimateText, hundredths, listed, MOST_NAMED, scoreInUnit } from "../../model/wording.ts";
import type { Plot, Sheet } from "../../protocol/sheet.ts";
import type { Scale } from "../../protocol/spec.ts";
import { ignoredText, scoreName } from "../effect-wording.ts";
import { occasionFacts, said, tableOf } from "../sheet.ts";
import { PAIRS_FOR_SAME } from "../statistics/effect.ts";
import { CHECKED_SEEDS } from "./leak-check.ts";
import type { GoalReport, TuneReport } from "./report.ts";

/** A plot has no more lines than this. */
const MOST_LINES = 6;

export function tuneSheet(report: TuneReport): Sheet {
  const { knobs, defaults, changed, goals, runs, confirming_runs, relearned_runs } = report;
  const worded = goals.map((goal) => ({ ...goal, ...wordsOf(report, goal) }));
  const styles = worded.flatMap(({ styles, goal }) =>
    styles.map((style) => ({ ...style, skill: skillOf(goal) })),
  );
  return {
    title: "Which numbers to change",
    facts: occasionFacts(report),
    sentences: sentencesOf(report, worded),
    tables: [
      ...tableOf({ title: "The patch" }, changed, [
        ["Knob", String, "name"],
        ["Today", (name) => String(defaults[name]), "number"],
        ["Proposed", (name) => String(knobs[name]), "number"],
      ]),
      ...tableOf({ title: "The goals" }, worded, [
        ["Goal", ({ subject }) => subject, "name"],
        ["Wanted", ({ wanted }) => wanted, "number"],
        ["Before", ({ show, before }) => show(before), "number"],
        ["After", ({ result }) => result, "number"],
        ["Status", ({ status }) => status],
      ]),
      ...tableOf({ title: "Each style", about: `The ${scoreName(report.objective)}.` }, styles, [
        ["Style", ({ role, skill }) => `${role} at ${skill}`, "name"],
        ["Before", ({ before }) => scoreInUnit(report.objective, before), "number"],
        ["After", ({ after }) => scoreInUnit(report.objective, after), "number"],
      ]),
    ],
    plots: worded
      .filter(({ curves }) => curves.length > 0)
      .map((goal) => ({
        title: `What each knob does: ${goal.target === null ? `the styles at ${skillOf(goal.goal)}` : goal.subject}`,
        about:
          "The model's estimate, with the other knobs as proposed. It is surest near the proposed value.",
        scale: goal.scale,
        plots: goal.curves.map((curve) => plotOf(report, goal, curve)),
      })),
    method: [
      `${counted(runs, "run")} were played. Of those, ${confirming_runs.toLocaleString("en")} played the patch on fresh seeds, and they alone decide a status.`,
      `A range in brackets is a 95% interval. A goal is "met" when all of it lies within what is wanted, over at least ${PAIRS_FOR_SAME} runs, and "missed" when none does.`,
      ...(changed.length + relearned_runs > 0 ? ['"Before" rests on fewer runs, and decides nothing.'] : []),
      relearned_runs > 0
        ? `The bots adapted for ${counted(relearned_runs, "run")} to the patches proposed on the way. "After" is of those bots, and "before" of today's.`
        : "The bots did not adapt to the patch, and players will. --relearn lets them.",
    ],
  };
}

const skillOf = (goal: string): string => goal.slice("even:".length);

function wordsOf(
  { objective }: TuneReport,
  { goal, metric, target, tolerance, after, low, high }: GoalReport,
) {
  const isGapOfWins = target === null && objective.kind === "win";
  const scale: Scale = metric === undefined ? objective : { unit: "" };
  const show = (figure: number | null): string =>
    isGapOfWins && figure !== null ? `${hundredths(figure)} points` : scoreInUnit(scale, figure);
  const range = low === null || high === null ? "" : ` (${hundredths(low)} to ${hundredths(high)})`;
  const scored = `${scoreName(objective)} ${goal === "all" ? "of all bots" : `of ${goal}`}`;
  return {
    scale,
    show,
    subject:
      target === null
        ? `gap between the styles at ${skillOf(goal)}`
        : metric === undefined
          ? scored
          : `mean of ${metric}`,
    wanted:
      target === null
        ? tolerance > 0
          ? `at most ${show(tolerance)}`
          : "no gap"
        : [target - tolerance, target + tolerance]
            .map((end) => show(metric === undefined ? clampTo(objective, end) : end))
            .join(" to "),
    result: isGapOfWins ? show(after) + range : estimateText(scale, after, { low, high }),
  };
}
type Worded = GoalReport & ReturnType<typeof wordsOf>;

function sentencesOf(report: TuneReport, goals: Worded[]): string[] {
  const { ignored, crashes, failed, leaked_seeds, interrupted } = report;
  const met = goals.filter(({ status }) => status === "met").length;
  const patch = knobsText(report.patch);
  const all = ["the goal", "both goals"][goals.length - 1] ?? `all ${goals.length} goals`;
  const tally =
    met > 0
      ? `meets ${met === goals.length ? all : `${met} of ${goals.length} goals`}`
      : goals.every(({ status }) => status === "missed")
        ? `misses ${all}`
        : `is not shown to meet ${goals.length > 1 ? "any goal" : all}`;
  const open = goals.filter(({ status }) => status !== "met");
  return said(
    interrupted
      ? `It was interrupted, so nothing is confirmed. Its best guess so far ${patch ? `sets ${patch}` : "changes nothing"}.`
      : patch
        ? `Set ${patch}. This patch ${tally}.`
        : `No change is proposed. Today's game ${tally}.`,
    ...(interrupted ? [] : [...open, ...goals.filter((goal) => !open.includes(goal))])
      .slice(0, MOST_NAMED)
      .map((goal) => goalSentence(report, goal, goals)),
    leaked_seeds !== undefined &&
      `On ${leaked_seeds} of ${CHECKED_SEEDS} seeds, the game gave another result after other runs than in a fresh process, as if it kept a knob. So the search began again, and restarted the game for each run. With --restart it does that from the start.`,
    ignored.length > 0 && ignoredText(ignored, "knobs"),
    ...[...new Set(crashes.map(({ name }) => name))].flatMap((knob) => {
      const own = crashes.filter(({ name }) => name === knob);
      return own.slice(0, 1).map(
        ({ value, message, example }) =>
          `The game crashes with ${knob} at ${listed(
            own.map(({ value }) => String(value)),
            MOST_NAMED,
          )}, so the patch avoids that. At ${value}, ${example.cell} failed on seed ${example.seed}: ${message}`,
      );
    }),
    failed.runs > 0 &&
      `${counted(failed.runs, "run")} failed with the patch${failed.often.length > 0 ? `, too many for a verdict on ${listed(failed.often, MOST_NAMED)}` : ""}: ${failed.message}`,
  );
}

function goalSentence(
  { changed, relearned_runs, failed }: TuneReport,
  goal: Worded,
  goals: Worded[],
): string {
  const { subject, status, before, after, result, wanted, show, cause, target, tolerance, low, high } = goal;
  if (after === null) return `No run gave the ${subject}.`;
  const moves =
    changed.length + relearned_runs > 0 && before !== null ? `goes from about ${show(before)} to` : "is";
  const figures = `The ${subject} ${moves} ${result}, where ${wanted} is wanted.`;
  if (status === "met" || (!cause && failed.often.length > 0)) return figures;
  if ([low, high].every((end) => end !== null && Math.abs(end - (target ?? 0)) <= tolerance))
    return `${figures} That looks met, but it takes ${PAIRS_FOR_SAME} confirming runs to say so. Raise --runs.`;
  if (!cause) return `${figures} It takes more runs, or a wider tolerance, to tell whether that is met.`;
  if (cause.is_out_of_reach)
    return `${figures} It looks out of reach of these knobs, and this is the nearest that was found.`;
  const rivals = goals
    .filter((other) => cause.conflicts.includes(other.goal))
    .map(({ subject }) => `the ${subject}`);
  return rivals.length > 0
    ? `${figures} It seems to conflict with ${listed(rivals, MOST_NAMED)}, and this patch is the nearest to both.`
    : `${figures} The search fell short of that, and more runs may reach it.`;
}

function plotOf(
  { knobs, defaults }: TuneReport,
  goal: Worded,
  { name, points }: GoalReport["curves"][number],
): Plot {
  const isOrdered = typeof defaults[name] === "number";
  const names = goal.target === null ? goal.styles.map(({ role }) => role) : [goal.subject];
  const lines = names.map((name, line) => {
    const ys = points.map(({ means }) => means[line] ?? 0);
    return { name, points: ys.map((y) => ({ y })), swing: Math.max(...ys) - Math.min(...ys) };
  });
  const shown = lines.toSorted((a, b) => b.swing - a.swing).slice(0, MOST_LINES);
  return {
    title: name,
    isOrdered,
    values: points.map(({ value, at }, index) => ({
      text: String(value),
      at: isOrdered ? at : (index + 0.5) / points.length,
      mark: value === defaults[name] ? "today" : value === knobs[name] ? "proposed" : undefined,
    })),
    lines: lines.filter((line) => shown.includes(line)).map(({ swing, ...line }) => line),
  };
}
