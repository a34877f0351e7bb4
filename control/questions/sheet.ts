/** The parts from which each question makes its sheet. */

import type { Story } from "../model/story/story.ts";
import { NONE, scoreText } from "../model/wording.ts";
import type { Entry, Plot, Sheet, SheetTable } from "../protocol/sheet.ts";
import type { Scale } from "../protocol/spec.ts";
import type { Met } from "./field.ts";
import type { Elites, Occasion } from "./question.ts";

/** What a report's one file holds for its script to draw. `watch` has the command that plays each audited bot's run again. */
export type Page =
  | { kind: "archive"; story: Story; tables: SheetTable[]; watch: [cell: string, command: string][] }
  | { kind: "question"; sheet: Sheet };

export type SheetColumn<Row> = [head: string, show: (row: Row) => Entry, kind?: "number" | "name" | "wide"];

/** It leaves out a column that is blank in every row, and the whole table if it has no rows. */
export function tableOf<Row>(
  heading: Pick<SheetTable, "title" | "about">,
  rows: Row[],
  columns: SheetColumn<Row>[],
): SheetTable[] {
  const used = columns.filter(([, show]) => rows.some((row) => show(row) !== ""));
  if (used.length === 0) return [];
  return [
    {
      ...heading,
      columns: used.map(([head, , kind]) => ({ head, kind })),
      rows: rows.map((row) => used.map(([, show]) => show(row))),
    },
  ];
}

/** A plot's figures, for a reader who does not see it. */
export function plotTable({ title, values, lines }: Plot, scale: Scale): SheetTable {
  const figure = (point: Plot["lines"][number]["points"][number] = null): string => {
    if (!point) return NONE;
    const [y, low, high] = [point.y, point.low, point.high].map((end) => scoreText(scale, end ?? null));
    return point.low === undefined ? `${y}` : `${y} (${low} to ${high})`;
  };
  return {
    title,
    columns: [{ head: "Value" }, ...lines.map(({ name }) => ({ head: name }))],
    rows: values.map(({ text, mark }, index) => [
      mark ? `${text} (${mark})` : text,
      ...lines.map(({ points }) => figure(points[index])),
    ]),
  };
}

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeStyle: "short", timeZone: "UTC" });

const MET: Record<Met, string> = {
  field: "Each played the field, which is the other elites of its skill, from both seats.",
  opponents: "Each played the epoch's opponents, from both seats.",
  default: "Each played the default genome, from both seats.",
};

export function occasionFacts(
  report: Partial<Occasion> & Pick<Elites, "archive" | "epoch"> & { met?: Met },
): string[] {
  const { date, note, max_ticks, archive, epoch, met } = report;
  return [
    ...(note ? [note] : []),
    [
      date && `${MOMENT.format(Date.parse(date))} UTC.`,
      `The bots are those of ${archive}${epoch === null ? "" : `, epoch ${epoch}`}.`,
      met && MET[met],
      max_ticks && `A run lasts at most ${max_ticks.toLocaleString("en")} ticks.`,
    ]
      .filter(Boolean)
      .join(" "),
  ];
}

/** Those of some sentences that apply. */
export function said(...sentences: (string | string[] | false | undefined)[]): string[] {
  return sentences.flat().filter((sentence) => typeof sentence === "string");
}
