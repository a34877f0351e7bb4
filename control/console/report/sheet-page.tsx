/** The page of any question's report. */

import type { ComponentChildren, JSX } from "preact";
import type { Entry, Sheet, SheetTable } from "../../protocol/sheet.ts";
import { ChangeBar, reachOf, VerdictBadge } from "../parts/change.tsx";
import { Card, Heading, Sentences } from "../parts/layout.tsx";
import { type Column, TableCard } from "../parts/table.tsx";
import { HeatMap } from "./heat-map.tsx";
import { PlotFigure } from "./plot.tsx";

/** `children` come between its heading and its sentences. */
export function SheetPage({
  sheet,
  actions,
  children,
}: {
  sheet: Sheet;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  const { title, facts, sentences, tables, plots = [], next, method } = sheet;
  const [first, ...rest] = sentences;
  return (
    <>
      <Heading
        title={title}
        actions={actions}
        about={facts.map((fact) => (
          <span key={fact} class="fact">
            {fact}
          </span>
        ))}
      />
      {children}
      <Card title="In short">
        <p class="lead">{first}</p>
        {rest.length > 0 && <Sentences sentences={rest} />}
      </Card>
      {tables.map((table) =>
        table.isHeatMap ? <HeatMap key={table.title} {...table} /> : <Section key={table.title} {...table} />,
      )}
      {plots.map((group) => (
        <Card key={group.title} title={group.title} about={group.about}>
          <div class="plots">
            {group.plots.map((plot) => (
              <PlotFigure key={plot.title} plot={plot} scale={group.scale} />
            ))}
          </div>
        </Card>
      ))}
      {next && (
        <Card title="Next" about={next.about}>
          <pre class="next">{next.command}</pre>
        </Card>
      )}
      <p class="muted">{method.join(" ")}</p>
    </>
  );
}

export function Section({ title, about, columns, rows }: SheetTable): JSX.Element {
  const reach = reachOf(
    rows.flat().flatMap((entry) => (typeof entry === "object" && "bar" in entry ? entry.bar : [])),
  );
  const draw = (entry: Entry = ""): ComponentChildren => {
    if (typeof entry === "string") return entry;
    if ("text" in entry) return entry.text;
    return "bar" in entry ? <ChangeBar {...entry.bar} reach={reach} /> : <VerdictBadge {...entry} />;
  };
  const figure = (entry: Entry = ""): ComponentChildren => {
    const [, value, range] = (typeof entry === "string" && /^(.*) (\([^(]*\))$/.exec(entry)) || [];
    return range ? (
      <>
        {value} <small class="range">{range}</small>
      </>
    ) : (
      draw(entry)
    );
  };
  const drawn = columns.map(
    ({ head, kind }, index): Column<Entry[]> => [
      head,
      (row) => (kind === "number" ? figure : draw)(row[index]),
      kind,
    ],
  );
  return <TableCard title={title} about={about} rows={rows} columns={drawn} />;
}
