import { knobsText } from "../../model/knobs.ts";
import { amount, counted, percentText } from "../../model/wording.ts";
import type { Sheet } from "../../protocol/sheet.ts";
import { effectColumns, limitText, measuredText, targetFacts } from "../effect-wording.ts";
import { occasionFacts, type SheetColumn, said, tableOf } from "../sheet.ts";
import { isChanged } from "../statistics/effect.ts";
import type { BotReport } from "./report.ts";
import { genesText, groupsOf, type Named, patchSentences, type ShownReport } from "./sentences.ts";
import { BUILDS } from "./setup.ts";

export function patchSheet(report: ShownReport): Sheet {
  const { objective, overall, cells, defaults, builds, commands, knobs, met, matchups = [] } = report;
  const figures = effectColumns(objective);
  const measured = measuredText(objective);
  const botColumns: SheetColumn<BotReport>[] = [
    ["Bot", ({ name }) => name, "name"],
    ...figures,
    ["Capped", cappedText, "number"],
  ];
  const pooled: Named[] = [
    ...(met !== "field" || isChanged(overall) ? [{ ...overall, name: "All elites" }] : []),
    ...groupsOf(report).flatMap(({ noun, groups }) =>
      groups.map((group) => ({ ...group, name: `${group.name} (${noun})` })),
    ),
  ];
  const relearned = cells.flatMap((bot) =>
    bot.relearned ? { ...bot.relearned, changes: genesText(bot) } : [],
  );
  return {
    title: "What the patch did",
    facts: [
      ...occasionFacts(report),
      ...targetFacts(objective),
      BUILDS.map((build) => {
        const label = builds[build];
        return `${build === "before" ? "Before" : "After"}: ${label === null ? commands[build] : `${label} (${commands[build]})`}`;
      }).join(" · "),
      ...(knobs ? [`The patch sets ${knobsText(knobs) || "no knob"}.`] : []),
    ],
    sentences: patchSentences(report),
    tables: [
      ...tableOf({ title: "The whole game", about: `${measured}, where each elite counts alike.` }, pooled, [
        ["Bots", ({ name }) => name, "name"],
        ...figures,
      ]),
      ...tableOf(
        { title: "Each bot", about: `${measured} of the same bot in both builds.` },
        [...cells, ...defaults],
        botColumns,
      ),
      ...tableOf(
        { title: "Each matchup", about: `${measured} of the first bot against the second.` },
        matchups,
        [["Matchup", ({ a, b }) => `${a} against ${b}`, "name"], ...figures],
      ),
      ...tableOf(
        { title: "What moved", about: "The measures and metrics whose means are shown to have changed." },
        [...cells, ...defaults].filter(({ moved }) => moved.length > 0),
        [
          ["Bot", ({ name }) => name, "name"],
          ["Before → after", movedText, "wide"],
        ],
      ),
      ...tableOf(
        {
          title: "After relearning",
          about: `${measured} of the old bot before the patch, and of the adapted one after it.`,
        },
        relearned,
        [...botColumns, ["Largest changes", ({ changes }) => changes || "none; it keeps its bot", "wide"]],
      ),
    ],
    method: methodSentences(report),
  };
}

function cappedText({ capped_share: { before, after } }: BotReport): string {
  return before || after ? `${percentText(before ?? 0)} → ${percentText(after ?? 0)}` : "";
}

function movedText({ moved }: BotReport): string {
  return moved.map(({ name, before, after }) => `${name} ${amount(before)} → ${amount(after)}`).join(", ");
}

function methodSentences({ runs, max_change, relearn, objective, met }: ShownReport): string[] {
  const same =
    max_change === null ? "a tenth of one run's standard deviation" : limitText(objective, max_change);
  return said(
    `${counted(runs, "run")} were played. Each bot had seeds of its own, and played each of them in both builds.`,
    `A range in brackets is a 95% interval for that one figure, for these bots over all seeds${max_change === null ? "" : ", and allows for the gate's looks along the way"}. It cannot cover an event so rare that no run had it.`,
    '"Better" and "worse" take more than that, so that at most 1 report in 20 on two equal builds has either anywhere.',
    `"Same" means that the interval lies within ${same} of zero.`,
    met === "field" &&
      "The default genome played every elite of its skill, and counts in no elite's figures.",
    !!relearn && "A relearned bot may also have gained what the old one had yet to learn before the patch.",
  );
}
