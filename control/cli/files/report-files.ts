import { resolve } from "node:path";
import { listed } from "../../model/wording.ts";
import type { Sheet } from "../../protocol/sheet.ts";
import { badInput } from "../terminal/exit.ts";
import { warn } from "../terminal/output.ts";
import { markdownOf } from "./markdown.ts";
import { pageOf } from "./page.ts";
import { prepareFile, writeFile } from "./write-file.ts";

/** Such as benchmark-20270131T120000Z. */
export function stampedName(command: string): string {
  return `${command}-${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}`;
}

/**
 * Checks now that a report can be written as `out` with each of the endings, and that it would replace none of its `inputs`.
 * It gives the function that writes it.
 */
export function prepareReport<Ending extends string>(
  out: string,
  endings: Ending[],
  inputs: (string | undefined)[] = [],
): (texts: Record<Ending, string>) => string[] {
  const name = out.replace(new RegExp(`\\.(${endings.join("|")})$`, "i"), "");
  if (/(^|[\\/])$/.test(name)) throw badInput("--out must name a file, such as reports/monday.");
  const files = endings.map((ending) => `${name}.${ending}`);
  const input = inputs.find((given) => given && files.some((file) => resolve(file) === resolve(given)));
  if (input) throw badInput(`--out would overwrite ${input}. Give another name.`);
  for (const file of files) prepareFile(file);
  return (texts) => {
    for (const ending of endings) writeFile(`${name}.${ending}`, `${texts[ending]}\n`);
    warn(`Wrote ${listed(files)}.`);
    return files;
  };
}

/** The same, for a question's three files. */
export function prepareQuestionFiles(
  out: string,
  inputs?: (string | undefined)[],
): (report: object, sheet: Sheet) => void {
  const write = prepareReport(out, ["json", "md", "html"], inputs);
  return (report, sheet) =>
    write({
      // A list of figures stays on one line.
      json: JSON.stringify(report, null, 2).replace(/\n +(?=[-\d]|null)/g, ""),
      md: markdownOf(sheet),
      html: pageOf({ kind: "question", sheet }),
    });
}
