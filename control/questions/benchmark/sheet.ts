import { amount, counted, NONE, scoreText } from "../../model/wording.ts";
import type { Sheet } from "../../protocol/sheet.ts";
import { changeText, measuredText, targetFacts } from "../effect-wording.ts";
import { occasionFacts, said, tableOf } from "../sheet.ts";
import { type CellReport, clearLead, type Report, type Side } from "./report.ts";

const GOAL_TEXTS = {
  max: "",
  min: ", where less is better",
  target: ", where nearer to the skill's target is better",
};
const VERDICTS = ["worse", "unsure", "better"] as const;

export function benchmarkSheet(report: Report): Sheet {
  const { objective, evaluator, seeds, cells, best } = report;
  const short = cells.filter(({ pairs }) => pairs < seeds.length);
  const leading = (sign: number): number => cells.filter((cell) => clearLead(cell) === sign).length;
  const spread = ({ mean, sd }: Side): string =>
    `${scoreText(objective, mean)}${sd === null || objective.kind === "win" ? "" : ` (SD ${amount(sd)})`}`;
  const chance = (p?: number): string =>
    p === undefined ? NONE : p < 0.0001 ? "below 0.0001" : p.toFixed(4);
  const verdictOf = (cell: CellReport) => VERDICTS[clearLead(cell) + 1] ?? "unsure";
  const changeOf = ({ paired }: CellReport) => ({
    diff: paired?.diff ?? 0,
    low: paired?.low ?? null,
    high: paired?.high ?? null,
  });
  return {
    title: "Elites against the default genome",
    facts: [...occasionFacts(report), ...targetFacts(objective), `Evaluator: ${evaluator ?? "the arena"}`],
    sentences: said(
      `${leading(1)} of ${counted(cells.length, "elite")} beat the default genome, and ${leading(-1)} lost to it.${leading(0) > 0 ? ` The runs do not tell for ${leading(0)}.` : ""}`,
      short.length > 0 &&
        `Runs are missing. Seeds that both played: ${short.map(({ cell, pairs }) => `${cell} ${pairs}`).join(", ")}.`,
    ),
    tables: [
      ...tableOf(
        {
          title: "Each elite",
          about: `${measuredText(objective)}${GOAL_TEXTS[objective.goal ?? "max"]}.`,
        },
        cells,
        [
          ["Cell", ({ cell }) => cell, "name"],
          ["Bot", ({ name }) => name, "name"],
          ["Elite", ({ elite }) => spread(elite), "number"],
          ["Default", (cell) => spread(cell.default), "number"],
          [
            "Difference",
            (cell) => (cell.paired ? changeText({ ...objective, unit: "" }, changeOf(cell)) : NONE),
            "number",
          ],
          ["Against zero", (cell) => ({ bar: { ...changeOf(cell), verdict: verdictOf(cell) } }), "wide"],
          ["Verdict", (cell) => ({ verdict: verdictOf(cell) })],
        ],
      ),
      ...tableOf({ title: "In detail" }, cells, [
        ["Cell", ({ cell }) => cell, "name"],
        ["p", ({ paired }) => chance(paired?.p), "number"],
        ["Holm p", ({ paired }) => chance(paired?.p_holm), "number"],
        ["Wins–losses", ({ wins, losses }) => `${wins}–${losses}`, "number"],
        [
          "Role played",
          ({ elite, pairs }) => elite.roles.map(({ role, runs }) => `${role} ${runs}/${pairs}`).join(", "),
          "wide",
        ],
        ["Capped (elite, default)", (cell) => `${cell.elite.capped}, ${cell.default.capped}`, "number"],
      ]),
      ...tableOf({ title: "Measures and metrics" }, cells.flatMap(readingsOf), [
        ["Cell", ({ cell }) => cell, "name"],
        ["Name", ({ name }) => name, "name"],
        ["Elite's mean", ({ elite }) => amount(elite), "number"],
        ["Default's mean", ({ usual }) => (usual === undefined ? NONE : amount(usual)), "number"],
      ]),
      ...tableOf(
        {
          title: "The best elite of each skill",
          about: "The one with the best mean in these runs, which that choice flatters a little.",
        },
        best,
        [
          ["Skill", ({ skill }) => skill, "name"],
          ["Bot", ({ name }) => name, "name"],
          ["Cell", ({ cell }) => cell, "name"],
          ["Elite", ({ mean }) => scoreText(objective, mean), "number"],
          ["Default", ({ default_mean }) => scoreText(objective, default_mean), "number"],
        ],
      ),
    ],
    method: [
      `Each was given the same ${seeds.length} seeds, which learning never uses.`,
      "A range in brackets is a 95% interval for that one difference, and p is from a two-sided paired t-test.",
      "A verdict takes a Holm-adjusted p below 0.05. A capped run counts as it stood at the tick limit.",
    ],
  };
}

function readingsOf({
  cell,
  elite,
  default: usual,
}: CellReport): { cell: string; name: string; elite: number; usual?: number }[] {
  return (["measures", "metrics"] as const).flatMap((group) =>
    Object.entries(elite[group]).map(([name, mean]) => ({
      cell,
      name,
      elite: mean,
      usual: new Map(Object.entries(usual[group])).get(name),
    })),
  );
}
