/** A table of each row against each column. Colour only repeats what its figures and marks say. */

import type { JSX } from "preact";
import type { Entry, SheetTable } from "../../protocol/sheet.ts";
import { Card, Scrolling } from "../parts/layout.tsx";

export function HeatMap({ title, about, columns, rows }: SheetTable): JSX.Element {
  return (
    <Card title={title} about={about}>
      <Scrolling label={title}>
        <table class="heat-map" aria-label={title}>
          <thead>
            <tr>
              {columns.map(({ head }, index) => (
                <th key={index} scope="col">
                  {head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, place) => (
              <tr key={place}>{row.map(squareOf)}</tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
    </Card>
  );
}

function squareOf(entry: Entry, column: number): JSX.Element {
  if (column === 0) return <th scope="row">{typeof entry === "string" && entry}</th>;
  if (typeof entry === "string" || !("heat" in entry)) return <td />;
  const [figure, range] = entry.text.split(/ \(|\)/);
  const tone = entry.heat > 0 ? "--accent" : "--second";
  return (
    <td
      style={{ background: `color-mix(in srgb, var(${tone}) ${45 * Math.abs(entry.heat)}%, var(--sunken))` }}
    >
      {figure} <small>{range}</small>
    </td>
  );
}
