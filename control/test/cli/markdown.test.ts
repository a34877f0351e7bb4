import { expect, test } from "vitest";
import { markdownOf } from "../../cli/files/markdown.ts";

const EMPTY = { title: "T", facts: [], sentences: [], tables: [], method: [] };

test("a plot becomes a table with a row for each value", () => {
  const plot = {
    title: "cost",
    isOrdered: true,
    values: [
      { text: "5", at: 0, mark: "today" },
      { text: "6|7", at: 1 },
    ],
    lines: [{ name: "All", points: [{ y: 0.5, low: 0.4, high: 0.6 }, null] }],
  };
  const text = markdownOf({
    ...EMPTY,
    plots: [{ title: "Curves", about: "Wins.", scale: { kind: "win", unit: "" }, plots: [plot] }],
  });
  expect(text).toMatch(/\| 5 \(today\) +\| 50.*% \(40.*% to 60.*%\) \|\n\| 6\\\|7 /);
});

test("no line of the next command leaves its block", () => {
  const text = markdownOf({ ...EMPTY, next: { about: "Check it.", command: "a\n# b\r```\n\n<i>" } });
  expect(text).toContain("Check it.\n\n    a\n    # b ```\n    \n    <i>\n");
});
