import type { Command } from "commander";
import { OTHER_OPPONENTS } from "../../model/epoch-changes.ts";
import { comparisonHeadline, differenceText, runRecordsText } from "../../model/lab/wording.ts";
import { counted, GAP_NOTE, gapText, scoreInUnit } from "../../model/wording.ts";
import { type CellComparison, Comparison } from "../../protocol/compare.ts";
import { ArchiveName } from "../../protocol/fields.ts";
import { connect, type GlobalFlags } from "../terminal/command.ts";
import { fitting } from "../terminal/flags.ts";
import { lines, print, table } from "../terminal/output.ts";

export function addCompare(program: Command): void {
  program
    .command("compare")
    .description("compare two archives: elites, statistics, spec, judge and events")
    .argument("<a>", "an archive", fitting(ArchiveName))
    .argument("<b>", "another", fitting(ArchiveName))
    .action(async (a: string, b: string, flags: GlobalFlags) => {
      const comparison = await connect(flags).get(`/compare?a=${a}&b=${b}`, Comparison);
      print(flags, comparison, describe(comparison));
    });
}

function describe(comparison: Comparison): string {
  const { a, b, counts, statistics, cells, objective, spec, judge, events } = comparison;
  const sideBySide = (title: string, figures: Comparison["counts"]): string =>
    table(
      [title, a, b],
      Object.entries(figures).map(([name, figure]) => [name, figure.a, figure.b]),
    );
  const unlike = cells.filter(({ same }) => !same);
  const ownDifferences = spec.differences.filter(({ path }) => !path.startsWith("versus"));
  const champions = `champions ${judge.a.champion_id} and ${judge.b.champion_id}`;
  return lines(
    sideBySide("count", counts),
    statistics.differing > 0 && runRecordsText(comparison),
    sideBySide("events", events),
    unlike.length > 0 &&
      table(
        ["cell", "differs in", a, b, "gap in score", "genes that differ"],
        unlike.map((cell) => rowOf(objective, cell)),
      ),
    unlike.some(({ gap }) => gap) && GAP_NOTE,
    ownDifferences.length < spec.differences.length && `Their opponents differ. ${OTHER_OPPONENTS}`,
    ownDifferences.length > 0 &&
      table(
        ["spec", a, b],
        ownDifferences.map(({ path, ...sides }) => [path, shown(sides.a), shown(sides.b)]),
      ),
    !judge.same && `The judges differ in ${counted(judge.differences.length, "figure")} (${champions}).`,
    comparisonHeadline(comparison),
  );
}

function rowOf(objective: Comparison["objective"], row: CellComparison): string[] {
  const { cell, gap, genes, ...elites } = row;
  const holders = (["a", "b"] as const).map((side) =>
    elites[side] ? `${elites[side].name}: ${scoreInUnit(objective[side], elites[side].score_s)}` : "empty",
  );
  const verdict = gap && `${gapText(objective.b, gap)}, ${gap.exceeds_noise ? "beyond" : "within"} noise`;
  return [cell, differenceText(row), ...holders, verdict ?? "", gap ? String(genes.length) : ""];
}

function shown(value: unknown): string {
  return JSON.stringify(value).replace(/^(.{50}).+/u, "$1…");
}
