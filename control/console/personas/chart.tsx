/** The learning curve's picture. */
import "uplot/dist/uPlot.min.css";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import Plot from "uplot";

const HEIGHT = 170;
const DARK = matchMedia("(prefers-color-scheme: dark)");
const TICK = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 12 });

export function tickText(tick: number, isRate = false): string {
  return (isRate ? `${TICK.format(100 * tick)}%` : TICK.format(tick)).replace("-", "−");
}

interface Props {
  /** The runs, the highs, the lows and the scores. */
  data: Plot.AlignedData;
  /** Whether the scores are win rates. */
  isRate: boolean;
  /** The index of the point under the pointer. */
  onPoint(index: number | null): void;
}

/** The points and the last interval set the scale, since an early interval may be many times as wide. */
function scoresAround({ data: [, highs = [], lows = [], scores = []] }: Plot): Plot.Range.MinMax {
  const ends = [...scores, highs.at(-1), lows.at(-1)].flatMap((end) => end ?? []);
  return Plot.rangeNum(Math.min(...ends), Math.max(...ends), 0.3, true);
}

function optionsFor(box: HTMLElement, { isRate, onPoint }: Props): Plot.Options {
  // A canvas knows no variables, so the box's own colours are read with each drawing.
  const style = getComputedStyle(box);
  const accent = (): string => style.accentColor;
  const axis: Plot.Axis = {
    stroke: () => style.color,
    font: `12px ${style.fontFamily}`,
    grid: { stroke: () => style.borderColor, width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map((tick) => tickText(tick)),
  };
  const edge: Plot.Series = { stroke: "transparent", points: { show: false }, spanGaps: true };
  const line: Plot.Series = {
    stroke: accent,
    width: 2,
    points: { show: true, size: 5, width: 0, fill: accent },
  };
  return {
    width: box.clientWidth,
    height: HEIGHT,
    padding: [8, 28, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: { x: { time: false, range: (_, __, most) => [0, most] }, y: { range: scoresAround } },
    series: [{}, edge, edge, line],
    bands: [{ series: [1, 2], fill: () => `color-mix(in srgb, ${accent()} 20%, transparent)` }],
    axes: [
      { ...axis, size: 28, space: 70, grid: { show: false } },
      {
        ...axis,
        values: (_, ticks) => ticks.map((tick) => tickText(tick, isRate)),
        size: (_, labels) => 16 + 8 * Math.max(4, ...(labels ?? []).map(({ length }) => length)),
      },
    ],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
  };
}

export function Chart(props: Props): JSX.Element {
  const { data } = props;
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot | undefined>(undefined);

  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const drawn = new Plot(optionsFor(element, props), data, element);
    plot.current = drawn;
    const resizing = new ResizeObserver(() => drawn.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizing.observe(element);
    const recolour = (): void => drawn.redraw();
    DARK.addEventListener("change", recolour);
    return () => {
      DARK.removeEventListener("change", recolour);
      resizing.disconnect();
      drawn.destroy();
    };
  }, [props.isRate]);

  useEffect(() => plot.current?.setData(data), [JSON.stringify(data)]);

  return (
    <div
      ref={box}
      class="chart"
      role="img"
      aria-label="The verified score and its interval, over the epoch's runs"
    />
  );
}
