import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { curveOf } from "./curves.ts";
import { METHODS, PANELS, searchResults } from "./report.ts";
import type { TrialResult } from "./trial.ts";

const PANEL = { width: 300, height: 220 };
const COLUMNS = 3;
/** From Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#e69f00", "#777777", "#cc79a7"];

const SCALES: Record<string, { label: string; domain: number[] }> = {
  lander: { label: "reward", domain: [-150, 300] },
  arena: { label: "seconds", domain: [100, 700] },
};

/** One SVG with a panel for each task: true quality against runs, with 95% intervals. */
export function drawCurves(all: TrialResult[]): string {
  const { document } = parseHTML("<html></html>");
  const panels = PANELS.map(([name, tasks]) => {
    const points = METHODS.flatMap((method) =>
      curveOf(searchResults(all), tasks, method).map((point) => ({
        ...point,
        method,
        low: point.mean - point.margin,
        high: point.mean + point.margin,
      })),
    );
    const { label, domain } = SCALES[name] ?? { label: "quality", domain: [0.2, 1] };
    return Plot.plot({
      document,
      ...PANEL,
      x: { type: "log", inset: 6, ticks: [500, 2000, 5000, 20_000], tickFormat: "~s", label: "runs" },
      y: { label: `${name}: ${label}`, domain, grid: true },
      color: { domain: METHODS, range: COLOURS },
      marks: [
        Plot.ruleX(points, {
          x: "runs",
          y1: "low",
          y2: "high",
          stroke: "method",
          strokeOpacity: 0.5,
          clip: true,
        }),
        Plot.lineY(points, { x: "runs", y: "mean", stroke: "method", strokeWidth: 2, clip: true }),
      ],
    }).outerHTML;
  });
  const legend = METHODS.map(
    (method, row) =>
      `<text x="50" y="${70 + 26 * row}" fill="${COLOURS[row]}" font-family="sans-serif" font-weight="bold">━ ${method}</text>`,
  ).join("");
  const placed = [...panels, legend].map(
    (svg, index) =>
      `<g transform="translate(${(index % COLUMNS) * PANEL.width} ${Math.floor(index / COLUMNS) * PANEL.height})">${svg}</g>`,
  );
  const size = `width="${COLUMNS * PANEL.width}" height="${Math.ceil(placed.length / COLUMNS) * PANEL.height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} color="#222"><rect ${size} fill="#fff"/>\n${placed.join("\n")}\n</svg>\n`;
}
