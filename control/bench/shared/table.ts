/** Prints Markdown, ready for the docs. */
export function printTable(head: string[], rows: (string | number)[][]): void {
  for (const cells of [head, head.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}
