/** A `worth` report in sentences: the largest changes first, then what changed nothing, and what broke. */
import { knobsText } from "../../model/knobs.ts";
import { counted, listed, MOST_NAMED, scoreInUnit, scoreText } from "../../model/wording.ts";
import { changeText, ignoredText, movesText, scoreName } from "../effect-wording.ts";
import { said } from "../sheet.ts";
import { type Effect, isChanged } from "../statistics/effect.ts";
import type { SettingReport, WorthReport } from "./report.ts";

export function settingText({ name, value }: Pick<SettingReport, "name" | "value">): string {
  return knobsText({ [name]: value });
}

/** The skills and the styles, where there is more than one. */
export function groupsIn({
  by_skill,
  by_style,
}: SettingReport): Record<"skill" | "style", (Effect & { name: string })[]> {
  return {
    skill: by_skill.length > 1 ? by_skill.map((effect) => ({ ...effect, name: effect.skill })) : [],
    style: by_style.length > 1 ? by_style.map((effect) => ({ ...effect, name: effect.role })) : [],
  };
}

function effectsOf(setting: SettingReport): Effect[] {
  const { overall, by_skill, by_style } = setting;
  return [
    overall,
    ...by_skill,
    ...by_style,
    ...[setting, ...by_style].flatMap(({ unadapted }) => unadapted ?? []),
  ];
}

/** For each knob or gene that is shown to matter, the value that does most. */
export function leadingSettings({ settings }: WorthReport): SettingReport[] {
  const shown = settings.filter((setting) => effectsOf(setting).some(isChanged));
  return shown.filter((setting) => shown.find(({ name }) => name === setting.name) === setting);
}

export function worthSentences(report: WorthReport): string[] {
  const { of, settings, ignored, interrupted, runs, bots, failures, relearn, settled } = report;
  const leading = leadingSettings(report);
  const names = (some: { name: string }[]): string =>
    listed([...new Set(some.map(({ name }) => name))], MOST_NAMED);
  const rest = settings.filter(
    ({ name, overall, failures }) =>
      (overall.low !== null || failures.length === 0) &&
      !ignored.includes(name) &&
      !leading.some((each) => each.name === name),
  );
  const isByStyle = report.ranked_by === "style";
  const isOpen = ({ name }: SettingReport): boolean =>
    settings.some(
      (each) =>
        each.name === name &&
        (isByStyle ? each.by_style : [each.overall]).some(({ verdict }) => verdict !== "same"),
    );
  const [same, open] = [rest.filter((setting) => !isOpen(setting)), rest.filter(isOpen)];
  const crashing = settings.filter((setting) => setting.failures.length > 0);
  const failing = bots.filter(({ fails_often }) => fails_often);
  return said(
    leading.length === 0 &&
      (settings.some(({ overall }) => overall.low !== null)
        ? `None of the ${of} is shown to change ${isByStyle ? "a style's" : "the bots'"} ${scoreName(report.objective)}.`
        : `Too few runs finished to say what the ${of} are worth.`),
    ...leading
      .slice(0, MOST_NAMED)
      .map((setting) => (isByStyle ? stylesSentence : sizeSentence)(report, setting)),
    leading.length > MOST_NAMED && `Changes are also shown for ${names(leading.slice(MOST_NAMED))}.`,
    interrupted && `This was interrupted, and covers only the ${counted(runs, "run")} that had been played.`,
    ignored.length > 0 && ignoredText(ignored, of === "knobs" ? of : "genome"),
    same.length > 0 &&
      `${isByStyle ? "Each style's" : "The bots' overall"} mean is about the same with each value tried for ${names(same)}.`,
    open.length > 0 &&
      `The runs give no verdict for ${names(open)}. A larger --runs, or --only, would tell more.`,
    ...crashing
      .slice(0, MOST_NAMED)
      .flatMap((setting) =>
        setting.failures.slice(0, 1).map((crash) => crashSentence(`with ${settingText(setting)}`, crash)),
      ),
    crashing.length > MOST_NAMED &&
      `Runs also failed with ${listed(crashing.slice(MOST_NAMED).map(settingText))}.`,
    ...failures.slice(0, MOST_NAMED).map((crash) => crashSentence("with nothing changed", crash)),
    failing.length > 0 &&
      `The figures leave out ${names(failing)}, since more than a fifth of the unchanged runs failed.`,
    relearn !== null &&
      `The bots relearned for ${counted(relearn, "run")} with each value, and for as many with nothing changed. ${settled ? "They had settled." : "They had not all settled, so a larger --relearn may win back more."}`,
  );
}

const LOSSES = {
  needed: "They needed what it takes away, since adapting wins back under half.",
  habit: "What it takes away was only a habit, since adapting wins back over half.",
  unsure: "The runs do not tell whether adapting wins back half.",
};

function sizeSentence({ objective }: WorthReport, setting: SettingReport): string {
  const { overall, unadapted, loss } = setting;
  const span = `from ${scoreText(objective, overall.before)} to ${scoreInUnit(objective, overall.after)}`;
  const aim = {
    better: ", nearer to their targets",
    worse: ", away from their targets",
    same: "",
    unsure: "",
  };
  // A group is named where the overall figure would mislead about it. That is no claim that two groups differ.
  const standsOut = (effect: Effect): boolean => {
    const [{ low, high }, { diff }] =
      effect.relative && overall.relative ? [effect.relative, overall.relative] : [effect, overall];
    // Relearned bots also differ by the luck of their searches.
    const isApart = !unadapted && (diff < (low ?? diff) || diff > (high ?? diff));
    return isChanged(effect) && (isApart || !isChanged(overall));
  };
  const groups = Object.values(groupsIn(setting)).flatMap((all) =>
    all
      .filter(standsOut)
      .sort((a, b) => Math.abs((b.relative ?? b).diff) - Math.abs((a.relative ?? a).diff))
      .slice(0, 2)
      .map((effect) => `${changeText(objective, effect)} for ${effect.name}`),
  );
  return [
    overall.low === null
      ? `With ${settingText(setting)}, too many runs failed for an overall figure.`
      : `With ${settingText(setting)}, the bots' ${scoreName(objective)} ${movesText(objective, overall)}, ${span}${objective.targets ? aim[overall.verdict] : ""}.`,
    groups.length > 0 && `The change is ${listed(groups)}.`,
    unadapted && `Before they adapt, the change is ${changeText(objective, unadapted)}.`,
    loss && LOSSES[loss],
  ]
    .filter(Boolean)
    .join(" ");
}

function stylesSentence({ objective }: WorthReport, setting: SettingReport): string {
  const { overall, by_style } = setting;
  const changes = (effects: (Effect & { role: string })[]): string =>
    listed(
      effects
        .filter(isChanged)
        .sort((a, b) => Math.abs(b.diff) - Math.abs(a.diff))
        .map((effect) => `${changeText(objective, effect)} for ${effect.role}`),
      MOST_NAMED,
    );
  const after = changes([...by_style, { ...overall, role: "all elites together" }]);
  const before = changes(
    by_style.flatMap(({ role, unadapted }) => (unadapted ? { ...unadapted, role } : [])),
  );
  const moves = after ? `changes by ${after}` : "is not shown to change for any style";
  return `With ${settingText(setting)}, the ${scoreName(objective)} against the field ${moves}.${before && ` Before they adapt, the change is ${before}.`}`;
}

function crashSentence(when: string, { count, example, message }: WorthReport["failures"][number]): string {
  return `${counted(count, "run")} failed ${when}, such as for ${example.cell} on seed ${example.seed}: ${message}`;
}
