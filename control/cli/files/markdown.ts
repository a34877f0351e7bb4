import { markdownTable } from "markdown-table";
import type { Entry, Sheet, SheetTable } from "../../protocol/sheet.ts";
import { plotTable } from "../../questions/sheet.ts";
import { plain } from "../terminal/output.ts";

export function markdownOf({ title, facts, sentences, tables, plots = [], next, method }: Sheet): string {
  return [
    `# ${literal(title)}`,
    sentences.map((sentence) => `- ${literal(sentence)}`).join("\n"),
    ...facts.map(literal),
    ...tables.flatMap((table) => sectionOf(table)),
    ...plots.flatMap((group) => [
      `## ${literal(group.title)}`,
      literal(group.about),
      ...group.plots.flatMap((plot) => sectionOf(plotTable(plot, group.scale), "###")),
    ]),
    // Every line of the command is indented, so that none can end the block.
    ...(next ? ["## Next", literal(next.about), plain(next.command).replace(/^/gm, "    ")] : []),
    literal(method.join(" ")),
  ].join("\n\n");
}

function sectionOf({ title, about, columns, rows }: SheetTable, heading = "##"): string[] {
  const textOf = (entry: Entry): string[] => {
    if (typeof entry === "string") return [literal(entry)];
    return "bar" in entry ? [] : textOf("text" in entry ? entry.text : entry.verdict);
  };
  const head = columns.filter((_, index) => textOf(rows[0]?.[index] ?? "").length > 0);
  return [
    `${heading} ${literal(title)}`,
    ...(about ? [literal(about)] : []),
    markdownTable([head.map((column) => literal(column.head)), ...rows.map((row) => row.flatMap(textOf))]),
  ];
}

/** A user's text, which must not become markup or split a row. It may also stand at the start of a line. */
function literal(text: string): string {
  return plain(text)
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*_[\]<>|&~$]|^(#|[-+](?=[ -]))|(?<=^\d+)[.)](?= )/g, "\\$&");
}
