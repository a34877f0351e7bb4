import "uplot/dist/uPlot.min.css";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import Chart from "uplot";
import { counted } from "../../model/wording.ts";
import type { Promotion } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { inUnit, moment } from "../parts/format.ts";

const HEIGHT = 170;
const DARK = matchMedia("(prefers-color-scheme: dark)");
const TICK = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 12 });

/** Left to itself, the chart pads a single moment by decades. */
function timesAround(times: ArrayLike<number>): [number, number] {
  return [(times[0] ?? 0) - 1000, (times[times.length - 1] ?? 0) + 1000];
}

function optionsFor(box: HTMLElement, onPoint: (index: number | null) => void): Chart.Options {
  const colour = (name: string) => (): string => getComputedStyle(box).getPropertyValue(name);
  const axis: Chart.Axis = {
    stroke: colour("--muted"),
    font: `12px ${getComputedStyle(box).fontFamily}`,
    grid: { stroke: colour("--line"), width: 1 },
    ticks: { show: false },
  };
  const dots = (name: string, size: number): Chart.Series => ({
    stroke: colour(name),
    points: { show: true, size, width: 0, fill: colour(name) },
  });
  return {
    width: box.clientWidth,
    height: HEIGHT,
    padding: [8, 28, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: { x: { time: false, range: ({ data }) => timesAround(data[0]) } },
    axes: [
      { ...axis, size: 28, space: 130, grid: { show: false }, values: (_, times) => times.map(moment) },
      {
        ...axis,
        values: (_, ticks) => ticks.map((tick) => TICK.format(tick).replace("-", "−")),
        size: (_, labels) => 16 + 8 * Math.max(4, ...(labels ?? []).map(({ length }) => length)),
      },
    ],
    series: [
      {},
      { ...dots("--faint", 6), paths: () => null },
      { ...dots("--accent", 9), width: 2, spanGaps: true, paths: Chart.paths.stepped?.({ align: 1 }) },
    ],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
  };
}

/** Every promotion is a dot, and those of one cell are joined. */
export function PromotionsChart({
  spec,
  history,
  cell,
}: {
  spec: Spec;
  history: Promotion[];
  cell: string;
}): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const chart = useRef<Chart | undefined>(undefined);
  const [pointed, setPointed] = useState<number | null>(null);
  // Devices' requests can commit out of the order of their clocks.
  const sorted = history.toSorted((a, b) => a.ts - b.ts);

  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const drawn = new Chart(optionsFor(element, setPointed), [[], [], []], element);
    chart.current = drawn;
    const resizing = new ResizeObserver(() => drawn.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizing.observe(element);
    const recolour = (): void => drawn.redraw();
    DARK.addEventListener("change", recolour);
    return () => {
      DARK.removeEventListener("change", recolour);
      resizing.disconnect();
      drawn.destroy();
    };
  }, []);

  useEffect(() => {
    chart.current?.setData([
      sorted.map(({ ts }) => ts),
      sorted.map(({ mean_s }) => mean_s),
      sorted.map((promotion) => (promotion.cell === cell ? promotion.mean_s : null)),
    ]);
  }, [cell, history.length, history.at(-1)?.ts]);

  const told = sorted[pointed ?? sorted.length - 1];
  return (
    <figure>
      <div
        ref={box}
        class="chart"
        role="img"
        aria-label={`The mean of each of the last ${counted(history.length, "promotion")}, over time`}
      />
      <figcaption class="muted">
        {told &&
          `${pointed === null ? "Latest: " : ""}${told.name} at ${moment(told.ts)}, with ${inUnit(spec, told.mean_s)} over ${counted(told.samples, "run")}.`}
      </figcaption>
    </figure>
  );
}
