import type { Gene } from "../../model/genes/gene.ts";
import type { Knob } from "../../model/knobs.ts";
import { clampTo, sum } from "../../model/math/vector.ts";
import { counted, NONE } from "../../model/wording.ts";
import type { Plot, Sheet, SheetTable } from "../../protocol/sheet.ts";
import { changeText, effectColumns, measuredText, targetFacts } from "../effect-wording.ts";
import { occasionFacts, plotTable, type SheetColumn, said, tableOf } from "../sheet.ts";
import { type Effect, isChanged } from "../statistics/effect.ts";
import type { SettingReport, WorthReport } from "./report.ts";
import { groupsIn, settingText, worthSentences } from "./sentences.ts";

/** A curve with more lines than this cannot be read. */
const MOST_STYLES_DRAWN = 5;

export function worthSheet(report: WorthReport, subjects: (Knob | Gene)[]): Sheet {
  const { of, objective, settings, ignored, evaluator, relearn } = report;
  const measured = measuredText(objective);
  const rows = settings.filter(({ name }) => !ignored.includes(name));
  const first: SheetColumn<SettingReport> = ["Setting", settingText, "name"];
  const changeIn = (effect?: Effect): string =>
    effect?.pairs
      ? `${isChanged(effect) ? `${effect.verdict}: ` : ""}${changeText(objective, effect)}`
      : NONE;
  const byGroup = (noun: "skill" | "style"): SheetTable[] => {
    const columns = rows
      .slice(0, 1)
      .flatMap((row) =>
        groupsIn(row)[noun].map(
          ({ name }, index): SheetColumn<SettingReport> => [
            name,
            (each) => changeIn(groupsIn(each)[noun][index]),
            "number",
          ],
        ),
      );
    const about = "The change for each, with its verdict where it is shown to be better or worse.";
    return columns.length > 0 ? tableOf({ title: `By ${noun}`, about }, rows, [first, ...columns]) : [];
  };
  const drawn = subjects
    .filter(({ name, default: usual }) => typeof usual !== "boolean" && !ignored.includes(name))
    .map((subject) => plotOf(report, subject));
  const curves = drawn.filter(({ isOrdered }) => isOrdered);
  const atEachValue = `${measured} at each value. A range is the 95% interval of the change from the unchanged runs.`;
  const against = of === "knobs" ? "the knob's default" : "each bot's own value";

  const isByStyle = report.ranked_by === "style";
  const hasOverall =
    !isByStyle || rows.some(({ overall, failures }) => isChanged(overall) || failures.length > 0);

  return {
    title: `What the ${of} are worth`,
    facts: [
      ...occasionFacts(report),
      ...targetFacts(objective),
      `Evaluator: ${evaluator ?? "the bundled arena"}`,
    ],
    sentences: worthSentences(report),
    tables: [
      ...(isByStyle ? byGroup("style") : []),
      ...tableOf(
        {
          title: isByStyle ? "All elites together" : "The largest change first",
          about: `${measured} with one value changed, against ${against}. Each elite counts alike.`,
        },
        hasOverall ? rows : [],
        [
          first,
          ...effectColumns(objective).map(
            ([head, show, kind]): SheetColumn<SettingReport> => [head, ({ overall }) => show(overall), kind],
          ),
          ["Before adapting", ({ unadapted }) => (unadapted ? changeIn(unadapted) : ""), "number"],
          ["Failed runs", ({ failures }) => String(sum(failures.map(({ count }) => count)) || ""), "number"],
          ["Loss", ({ loss }) => loss ?? ""],
        ],
      ),
      ...(hasOverall ? byGroup("skill") : []),
      ...(isByStyle ? [] : byGroup("style")),
      ...drawn
        .filter(({ isOrdered }) => !isOrdered)
        .map((plot) => ({
          ...plotTable(plot, objective),
          title: `By ${plot.title}, value by value`,
          about: atEachValue,
        })),
    ],
    plots:
      curves.length > 0
        ? [
            {
              title: "Each number's curve",
              about: atEachValue,
              scale: objective,
              plots: curves,
            },
          ]
        : [],
    method: said(
      `${counted(report.runs, "run")} were played. Each bot had seeds of its own, and its unchanged runs serve every setting.`,
      report.focused &&
        "The runs were too few to spread evenly, so half went to the settings that looked most like a change.",
      "A range in brackets is a 95% interval for that one figure, for these bots over all seeds. It cannot cover an event so rare that no run had it.",
      `"Better" and "worse" take more than that, so that at most 1 report in 20 has either for any of the ${of} that do nothing.`,
      `"Same" means that the interval lies within a tenth of one run's standard deviation of zero.`,
      !!relearn &&
        "The intervals are for the bots that relearning found, and leave out the luck of that search.",
    ),
  };
}

/**
 * The mean at each value. A choice has a line for each skill and style, and a number for each style. Values are played on different
 * numbers of seeds, whose luck would bend a line that is flat. So each point is the best known unchanged mean, plus its own change.
 */
function plotOf({ of, settings, objective, ranked_by }: WorthReport, subject: Knob | Gene): Plot {
  const own = settings.filter(({ name }) => name === subject.name);
  const [longest] = [...settings].sort((a, b) => b.overall.pairs - a.overall.pairs);
  const { options } = subject;
  const at = (value: SettingReport["value"]): number =>
    options ? options.indexOf(value) / options.length : (subject.encode(value)[0] ?? 0);
  const linesOf = (setting: SettingReport): (Effect & { name: string })[] => {
    const { skill, style } = groupsIn(setting);
    if (ranked_by === "style") return style;
    const groups = options ? [...skill, ...style] : style.length > MOST_STYLES_DRAWN ? [] : style;
    return [{ ...setting.overall, name: "All elites" }, ...groups];
  };
  const columns = [
    ...own.map((setting) => ({ setting, value: setting.value, side: "after" as const })),
    ...(of === "knobs" && longest
      ? [{ setting: longest, value: subject.default, side: "before" as const }]
      : []),
  ].sort((a, b) => at(a.value) - at(b.value));
  return {
    title: subject.name,
    isOrdered: !options,
    values: columns.map(({ value, side }) => ({
      text: String(value),
      at: at(value),
      ...(side === "before" && { mark: "today" }),
    })),
    lines: (longest ? linesOf(longest) : []).map(({ name, before }, line) => ({
      name,
      points: columns.map(({ setting, side }) => {
        const { diff = 0, low = null, high = null } = linesOf(setting)[line] ?? {};
        if (before === null || low === null || high === null) return null;
        const moved = (change: number): number => clampTo(objective, before + change);
        return side === "before" ? { y: before } : { y: moved(diff), low: moved(low), high: moved(high) };
      }),
    })),
  };
}
