/** A patch report in sentences: the whole game first, then the gate, the skills and styles, and each bot. */

import { splitCell } from "../../model/cell.ts";
import { knobsText } from "../../model/knobs.ts";
import { sum } from "../../model/math/vector.ts";
import { counted, listed, percentText, scoreInUnit, scoreText } from "../../model/wording.ts";
import type { Verdict } from "../../protocol/sheet.ts";
import {
  changeText,
  hasDirection,
  limitText,
  movesText,
  offTargetText,
  scoreName,
  sizeText,
} from "../effect-wording.ts";
import { said } from "../sheet.ts";
import { type Effect, isChanged, marginOf } from "../statistics/effect.ts";
import type { SkillStanding, Standout } from "./dominance.ts";
import { type Failure, riseSentence } from "./failures.ts";
import type { BotReport, CellReport, PatchReport } from "./report.ts";
import { BUILDS } from "./setup.ts";

export type ShownReport = Omit<PatchReport, "played">;

const MOST_NAMED = 6;
const GENES_NAMED = 3;
/** From this share of capped runs up, the limit hides much of what a patch does. */
const MANY_CAPPED = 0.1;

export function patchSentences(report: ShownReport): string[] {
  const { runs, stopped, gate, precision, cells, defaults, failures, objective } = report;
  const bots = [...cells, ...defaults];
  const nameOf = (bot: BotReport): string =>
    defaults.includes(bot) ? bot.name.replace(/^The/, "the") : bot.name;
  const failing = bots.filter(({ fails_often }) => fails_often).map(nameOf);
  const judged = bots.filter(({ fails_often }) => !fails_often);
  return said(
    said(overallSentence(report), gate && `The gate ${gate.passed ? "passes" : "fails"}.`).join(" "),
    stopped === "interrupted" &&
      `This was interrupted, and covers only the ${counted(runs, "run")} that had been played.`,
    identicalSentence(report),
    ...matchupSentences(report),
    ...gateSentences(report),
    precision !== null &&
      stopped === "runs" &&
      bots.some((bot) => marginOf(bot) > precision) &&
      `The runs ended before every bot's interval was within ${limitText(objective, precision)} of its change.`,
    ...groupsOf(report).map(({ noun, groups }) => verdictSentence(report, `By ${noun}`, groups)),
    judged.length > 0 &&
      verdictSentence(
        report,
        "By bot",
        judged.map((bot) => ({ ...bot, name: nameOf(bot) })),
      ),
    failing.length > 0 &&
      `There is no verdict for ${listed(failing, MOST_NAMED)}, since more than a fifth of the seeds failed. The pooled figures leave such bots out.`,
    ...failures.slice(0, MOST_NAMED).map(failureSentence),
    cappedSentence(bots),
    ...report.skills.flatMap((standing) => standingSentences(report, standing)),
    ...relearningSentences(report),
    reuseSentence(report),
  );
}

function identicalSentence({ identical, knobs, cells, defaults }: ShownReport): string | undefined {
  if (knobs && Object.keys(knobs).length === 0)
    return "Every --set gave a knob its default, so the patch is empty.";
  if (identical && [...cells, ...defaults].some(({ moved }) => moved.length > 0))
    return "Both builds gave identical scores on every seed, and only measures or metrics moved.";
  if (!identical || knobs) return undefined;
  return "Both builds gave identical results on every seed. Check that the patch was applied, and that each command starts its own build.";
}

export type Named = Effect & { name: string };

/** The skills and the styles, where they say more than the whole game or each bot does. */
export function groupsOf({
  by_skill,
  by_style,
  cells,
  met,
}: ShownReport): { noun: string; groups: Named[] }[] {
  return [
    { noun: "skill", groups: by_skill.map((effect) => ({ ...effect, name: effect.skill })) },
    { noun: "style", groups: by_style.map((effect) => ({ ...effect, name: effect.role })) },
  ].filter(
    ({ noun, groups }) =>
      groups.length > 1 &&
      groups.length < cells.length &&
      (met !== "field" || noun === "style" || groups.some(isChanged)),
  );
}

/** A score says nothing of the runs that fail, so the first sentence must not stand without them. */
function overallSentence(report: ShownReport): string {
  const { overall, cells, failure_rises, knobs } = report;
  const failing = cells.filter(({ fails_often }) => fails_often).length;
  if (failing === cells.length) return "Too many runs failed to say what the patch did.";
  if (knobs && report.knobs_changed_nothing)
    return `Setting ${knobsText(knobs)} changed no run, so the game probably ignores it. Check the spelling, and that the game reads its job's knobs.`;
  if (overall.low === null) return "There were too few runs to say what the patch did.";
  const warnings = [
    ...failure_rises.slice(0, 1).map(riseSentence),
    ...(failing > 0 ? [`There is no verdict for ${failing} of ${counted(cells.length, "elite")}.`] : []),
  ];
  const sentence = report.met === "field" ? fieldSentence(report) : sizeSentence(report);
  return warnings.length === 0
    ? sentence
    : `${warnings.join(" ")} Going by the rest, ${sentence.replace(/^\w/, (first) => first.toLowerCase())}`;
}

function spanText({ objective }: ShownReport, effect: Effect): string {
  return `${movesText(objective, effect)}, from ${scoreText(objective, effect.before)} to ${scoreInUnit(objective, effect.after)}`;
}

const shownIn = <Each extends Effect>(effects: Each[] = []): Each[] =>
  effects.filter(isChanged).sort((a, b) => Math.abs(b.diff) - Math.abs(a.diff));

/** Where one side's gain is the other's loss, no patch moves the mean over a field. So that is only given where it did move. */
function fieldSentence(report: ShownReport): string {
  const { cells, overall, objective, matchups } = report;
  const [most] = shownIn(cells);
  const records = most
    ? `The patch changes how the styles do against the field, and most for ${most.cell}, whose ${scoreName(objective)} ${spanText(report, most)}.`
    : `${cells.every(({ verdict }) => verdict === "same") ? "Every style does about as well against the field as before" : "No style is shown to do better or worse against the field"}${shownIn(matchups).length > 0 ? ", though matchups moved" : ""}.`;
  return isChanged(overall) ? `${records} The mean over all elites ${spanText(report, overall)}.` : records;
}

function matchupSentences(report: ShownReport): string[] {
  return shownIn(report.matchups)
    .slice(0, MOST_NAMED)
    .map(
      (pair) =>
        `The ${scoreName(report.objective)} of ${pair.a} against ${pair.b} ${spanText(report, pair)}.`,
    );
}

function sizeSentence(report: ShownReport): string {
  const { overall, objective, max_change } = report;
  const { verdict, off_target } = overall;
  const size = `the bots' ${scoreName(objective)} ${spanText(report, overall)}`;
  const openings: Record<Verdict, string> =
    objective.goal === "target"
      ? {
          better: "The bots came nearer to their targets",
          worse: "The bots moved away from their targets",
          same: "The bots lie about as near to their targets as before",
          unsure: "The bots are not shown to lie nearer to their targets, or further from them",
        }
      : {
          better: "The game got easier",
          worse: "The game got harder",
          same: "As a whole, the game is about as hard as before",
          unsure: hasDirection(overall)
            ? `As a whole, the game may have got ${overall.diff > 0 === (objective.goal !== "min") ? "easier" : "harder"}`
            : "As a whole, the game is not shown to have got harder or easier",
        };
  const opening =
    verdict === "same" && max_change !== null
      ? "As a whole, the change is within the limit"
      : openings[verdict];
  return off_target
    ? `${opening}: on average, their distance goes ${offTargetText(objective, off_target)}, and ${size}.`
    : `${opening}: ${size}.`;
}

function gateSentences({ gate, max_change, objective }: ShownReport): string[] {
  if (!gate || max_change === null) return [];
  const { passed, reasons, rarest_one_in, runs_needed } = gate;
  if (passed)
    return [
      `Every bot is shown to have changed by at most ${limitText(objective, max_change)}, with no new kind of failure and no shown rise in failures. That covers a change that touches 1 run in ${rarest_one_in}, and a rarer one may have gone unseen.`,
    ];
  const left = reasons.length - MOST_NAMED;
  return [
    ...reasons.slice(0, MOST_NAMED),
    ...(left > 0 ? [`The JSON file has ${counted(left, "more reason")}.`] : []),
    ...(runs_needed === null ? [] : [`To settle the unsure bots, give --runs ${runs_needed}.`]),
  ];
}

function verdictSentence({ objective, max_change }: ShownReport, opening: string, all: Named[]): string {
  const beyond = max_change === null ? "noticeably" : `by more than ${limitText(objective, max_change)}`;
  const sized = (effect: Named): string =>
    effect.off_target
      ? `${effect.name} (${offTargetText(objective, effect.off_target)} off target)`
      : `${effect.name} by ${sizeText(objective, effect)}`;
  const clause = (
    verdict: Verdict,
    say: (names: string) => string,
    name = (effect: Named) => effect.name,
  ): string[] => {
    const having = all
      .filter((effect) => effect.verdict === verdict)
      .sort((a, b) => Math.abs((b.relative ?? b).diff) - Math.abs((a.relative ?? a).diff));
    const isAll = having.length === all.length && all.length > 1 && name !== sized;
    return having.length === 0 ? [] : [say(isAll ? "any of them" : listed(having.map(name), MOST_NAMED))];
  };
  const text = [
    ...clause("worse", (names) => `The patch is worse for ${names}.`, sized),
    ...clause("better", (names) => `The patch is better for ${names}.`, sized),
    ...clause("same", (names) => `The patch did not change ${names} ${beyond}.`),
    ...clause("unsure", (names) => `The runs give no verdict for ${names}.`),
  ].join(" ");
  return `${opening}: ${text}`;
}

function failureSentence({ build, count, message, bots, example, relearning }: Failure): string {
  const where = { before: "only before the patch", after: "only after the patch", both: "in both builds" }[
    build
  ];
  return `${counted(count, "run")} failed ${relearning ? "in relearning" : where}, for ${listed(bots, MOST_NAMED)}, such as on seed ${example.seed}: ${message}`;
}

function cappedSentence(bots: BotReport[]): string | undefined {
  const pairs = sum(bots.map((bot) => bot.pairs));
  const [before = 0, after = 0] = BUILDS.map(
    (build) => sum(bots.map((bot) => bot.pairs * (bot.capped_share[build] ?? 0))) / (pairs || 1),
  );
  if (before + after === 0) return undefined;
  const advice = " The patch may do more than these figures show, and a higher --max-ticks would tell.";
  return `${percentText(before)} of the runs were capped before the patch, and ${percentText(after)} after it.${Math.max(before, after) >= MANY_CAPPED ? advice : ""}`;
}

function standingSentences({ objective }: ShownReport, standing: SkillStanding): string[] {
  const say = (field: "leader" | "trailer", clearly: string, merely: string): string[] => {
    const [before, after] = [standing.before[field], standing.after[field]];
    const text = ({ cell, gap, clear }: Standout): string =>
      `${splitCell(cell).role} ${clear ? clearly : merely} the next style by ${sizeText(objective, gap)}`;
    if (!after)
      return before
        ? [`At ${standing.skill} before the patch, ${text(before)}. No style is shown to do so after it.`]
        : [];
    const earlier = !before
      ? "No style is shown to do so before it."
      : before.cell === after.cell
        ? `Before it, that gap is ${sizeText(objective, before.gap)}.`
        : `Before it, ${text(before)}.`;
    return [`At ${standing.skill} after the patch, ${text(after)}. ${earlier}`];
  };
  return [
    ...say("leader", "dominates, and leads", "comes first, and leads"),
    ...say("trailer", "is a dead style, and trails", "comes last, and trails"),
  ];
}

export function genesText({ relearned }: CellReport): string {
  return (relearned?.genes ?? [])
    .slice(0, GENES_NAMED)
    .map(({ name, from, to }) => `${name} ${from} → ${to}`)
    .join(", ");
}

function relearningSentences({ relearn, settled, cells, objective, met }: ShownReport): string[] {
  if (relearn === null) return [];
  const replaced = cells.filter(({ relearned }) => relearned?.kept === false).length;
  const fateOf = (bot: CellReport): string[] => {
    const { cell, relearned } = bot;
    if (!relearned?.nerf) return [];
    const opening = {
      holds: `The nerf to ${cell} holds`,
      unsettled: `So far, the bots have not undone the nerf to ${cell}`,
      undone: `The nerf to ${cell} does not hold`,
      unsure: `The runs do not tell whether the bots can undo the nerf to ${cell}`,
    }[relearned.nerf];
    const who = relearned.kept ? "It keeps its bot." : `The new bot's largest changes are ${genesText(bot)}.`;
    return [
      `${opening}: against the build before, it stands at ${changeText(objective, bot)} without relearning, and at ${changeText(objective, relearned)} with it. ${who}`,
    ];
  };
  return [
    `After ${counted(relearn, "run")} of relearning, ${replaced} of ${counted(cells.length, "bot")} gave way to ${met === "field" ? "a new one, and the adapted bots then played one another" : "one that is shown to be better in the patched build"}. ${settled ? "The bots had settled." : "The bots had not settled, so a larger --relearn may find more."}`,
    ...cells.flatMap(fateOf),
  ];
}

function reuseSentence({ reused }: ShownReport): string | undefined {
  if (!reused) return undefined;
  const { runs, replayed, differed } = reused;
  return differed > 0
    ? `No earlier run was reused, since ${differed} of ${counted(replayed, "replay")} ended otherwise. Either --before is not the build of that label, or the seed does not decide a run.`
    : `${counted(runs, "run")} of the build before came from an earlier report, after ${counted(replayed, "replay")} had ended as they did there.`;
}
