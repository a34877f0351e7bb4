/** What one knob does, as a small SVG. Places are in percent, so its text keeps its size on any screen. */

import type { JSX } from "preact";
import Chart from "uplot";
import type { Plot } from "../../protocol/sheet.ts";
import type { Scale } from "../../protocol/spec.ts";
import { plotTable } from "../../questions/sheet.ts";
import { tickText } from "../personas/chart.tsx";

/** A line has a shape of its own as well as a colour, for print and for colour-blind readers. */
const SHAPES = ["●", "■", "▲", "◆", "▼"];
const COLOURS = 6;
/** About the share of the narrowest plot's width that one letter takes. */
const LETTER = 0.028;

const shapeOf = (line: number): string | undefined => SHAPES[line % SHAPES.length];
const colourOf = (line: number): { color: string } => ({ color: `var(--series-${line % COLOURS})` });
const percent = (share: number): string => `${100 * share}%`;

export function PlotFigure({ plot, scale }: { plot: Plot; scale: Scale }): JSX.Element {
  const { title, values, isOrdered, lines } = plot;
  const ends = lines.flatMap(({ points }) => points.flatMap((p) => (p ? [p.low ?? p.y, p.high ?? p.y] : [])));
  const [least, most] =
    ends.length > 0 ? Chart.rangeNum(Math.min(...ends), Math.max(...ends), 0.1, true) : [];
  const [from, to] = [least ?? 0, most ?? 1];
  // The values of a number run across. Those of a choice run down, where names of any length have room.
  const place = (value: number, score: number, line = (lines.length - 1) / 2): [x: string, y: string] => {
    const [share, aside] = [(score - from) / (to - from), (line + 0.5) / lines.length - 0.5];
    return isOrdered
      ? [percent((values[value]?.at ?? 0) + aside / 20), percent(1 - share)]
      : [percent(share), percent((value + 0.7 + aside / 2) / values.length)];
  };
  const stroke = ([x1, y1]: string[], [x2, y2]: string[], kind: string): JSX.Element => (
    <line class={kind} {...{ x1, y1, x2, y2 }} />
  );
  const rows = plotTable(plot, scale).rows.map(([value, ...figures]) => `${value}: ${figures.join(", ")}`);

  return (
    <figure class={`plot ${isOrdered ? "curve" : ""}`}>
      <figcaption>{title}</figcaption>
      <svg
        height={isOrdered ? 150 : values.length * (30 + 8 * lines.length)}
        role="img"
        aria-label={`${title}, for ${lines.map(({ name }) => name).join(", ")}. ${rows.join(". ")}`}
      >
        {[0, 0.5, 1].map((share) => {
          const at = percent(isOrdered ? 1 - share : share);
          return (
            <g key={share}>
              {isOrdered ? stroke(["0", at], ["100%", at], "rule") : stroke([at, "0"], [at, "100%"], "rule")}
              <text {...(isOrdered ? { class: "left", dx: -12, y: at } : { x: at, y: "100%", dy: 14 })}>
                {tickText(from + share * (to - from), scale.kind === "win")}
              </text>
            </g>
          );
        })}
        {isOrdered
          ? spacedOut(values).map(({ text, at, mark }) => (
              <g key={text}>
                {mark && stroke([percent(at), "0"], [percent(at), "100%"], "mark")}
                <text x={percent(at)} y="100%" dy={14}>
                  {text}
                </text>
              </g>
            ))
          : values.map(({ text, mark }, index) => (
              <text key={text} class="row" x={4} y={percent(index / values.length)} dy={10}>
                {mark ? `${text} (${mark})` : text}
              </text>
            ))}
        {lines.map(({ name, points }, line) => (
          <g key={name} class="series" style={colourOf(line)}>
            {points.map((point, index) => {
              if (!point) return null;
              const [x, y] = place(index, point.y, line);
              const next = isOrdered && points[index + 1];
              const [low, high] = [point.low ?? point.y, point.high ?? point.y];
              return (
                <g key={index}>
                  {next && stroke([x, y], place(index + 1, next.y, line), "join")}
                  {stroke(place(index, low, line), place(index, high, line), "whisker")}
                  <text {...{ x, y }}>{shapeOf(line)}</text>
                </g>
              );
            })}
          </g>
        ))}
      </svg>
      <div class="legend" aria-hidden="true">
        {lines.map(({ name }, line) => (
          <span key={name}>
            <b style={colourOf(line)}>{shapeOf(line)}</b> {name}
          </span>
        ))}
        {values.map(({ text, mark }) => isOrdered && mark && <span key={text}>{`┆ ${mark}: ${text}`}</span>)}
      </div>
    </figure>
  );
}

/** The values whose labels have room. Marked ones are always kept, and then the ends come first. */
function spacedOut(values: Plot["values"]): Plot["values"] {
  const kept = values.filter(({ mark }) => mark);
  for (const value of [...values.slice(-1), ...values]) {
    const room = ({ text }: { text: string }): number => LETTER * (1 + (text.length + value.text.length) / 2);
    if (kept.every((other) => Math.abs(other.at - value.at) >= room(other))) kept.push(value);
  }
  return kept;
}
