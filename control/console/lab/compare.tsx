import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { comparisonHeadline, differenceText, runRecordsText } from "../../model/lab/wording.ts";
import { GAP_NOTE, gapText, scoreInUnit } from "../../model/wording.ts";
import { type CellComparison, Comparison } from "../../protocol/compare.ts";
import type { Elite } from "../../protocol/personas.ts";
import type { Scale } from "../../protocol/spec.ts";
import { Choice } from "../parts/fields.tsx";
import { NONE, whole } from "../parts/format.ts";
import { Awaited, Badge, Card, Heading } from "../parts/layout.tsx";
import { type Column, Table, TableCard } from "../parts/table.tsx";
import { inWords, valueInWords } from "../parts/words.ts";
import { adjust, archiveName, param, queryOf } from "../state/address.ts";
import { useArchiveNames, useReading } from "../state/reading.ts";
import { whyNot } from "../state/session.ts";

type Sides = Pick<Comparison, "a" | "b">;
type Differences = Comparison["spec"]["differences"];

export function View(): JSX.Element {
  const names = useArchiveNames();
  const a = param("a") ?? archiveName.value;
  const b = param("b") ?? names.find((name) => name !== a);
  // A comparison reads every aggregate of both, so it does not follow the feed.
  const [asked, setAsked] = useState(0);
  const reading = useReading(b && `/compare${queryOf({ a, b })}`, Comparison, asked);
  const chooser = (label: string, side: keyof Sides, value?: string): JSX.Element => (
    <Choice label={label} options={names} value={value} onChoose={(name) => adjust({ a, b, [side]: name })} />
  );
  return (
    <>
      <Heading title="Compare" about="Two archives, as they stood when you asked." />
      <div class="fields">
        {chooser("First archive", "a", a)}
        {chooser("Second archive", "b", b)}
        <button type="button" onClick={() => setAsked(asked + 1)}>
          Compare again
        </button>
      </div>
      {b ? (
        <Awaited reading={reading}>{(comparison) => <Report {...comparison} />}</Awaited>
      ) : (
        <p class="muted">
          {whyNot({ access: "read", global: "closed" }) ??
            "There is no other archive. Fork a snapshot to make one."}
        </p>
      )}
    </>
  );
}

function Report(comparison: Comparison): JSX.Element {
  const { a, b, identical, cells, counts, events, objective, spec, judge } = comparison;
  const differenceColumns: Column<Differences[number]>[] = [
    ["What", ({ path }) => inWords(path), "wide"],
    [`In ${a}`, (difference) => valueInWords(difference.a), "wide"],
    [`In ${b}`, (difference) => valueInWords(difference.b), "wide"],
  ];
  const countColumns: Column<[string, Record<keyof Sides, number>]>[] = [
    ["Of", ([name]) => inWords(name), "wide"],
    [`In ${a}`, ([, count]) => whole(count.a), "number"],
    [`In ${b}`, ([, count]) => whole(count.b), "number"],
  ];
  const genesOf = ({ cell, genes }: CellComparison): JSX.Element => (
    <details>
      <summary>{genes.length} differ</summary>
      <Table label={`Genes in ${cell}`} rows={genes} columns={differenceColumns} />
    </details>
  );
  return (
    <>
      <p class={identical ? "banner calm" : "banner"} role="status">
        {comparisonHeadline(comparison)}
      </p>
      <TableCard
        title="Cells"
        about={`A gap is the score in ${b} less the score in ${a}. ${GAP_NOTE}`}
        rows={cells}
        columns={[
          ["Cell", ({ cell }) => cell, "name"],
          [
            "Differs in",
            (cell) => (cell.same ? "nothing" : <Badge tone="warn">{differenceText(cell)}</Badge>),
          ],
          [`In ${a}`, (cell) => eliteText(objective.a, cell.a), "wide"],
          [`In ${b}`, (cell) => eliteText(objective.b, cell.b), "wide"],
          ["Gap in score", (cell) => <Gap {...cell} scale={objective.b} />, "wide"],
          ["Genes", (cell) => (cell.genes.length > 0 ? genesOf(cell) : NONE), "rest"],
        ]}
      />
      <div class="pair">
        <TableCard
          title="Sizes"
          about={runRecordsText(comparison)}
          rows={Object.entries(counts)}
          columns={countColumns}
        />
        <TableCard title="Events" rows={Object.entries(events)} columns={countColumns} />
      </div>
      <div class="pair">
        <TableCard
          class="short"
          title="Spec"
          rows={spec.differences}
          empty="The same."
          columns={differenceColumns}
        />
        <Card title="Judge">
          <p>
            The champions are judge {judge.a.champion_id} in {a} and judge {judge.b.champion_id} in {b}.{" "}
            {judge.same
              ? "They have learned the same."
              : "What they have learned differs. The Judge view of each shows its guess about the genes."}
          </p>
        </Card>
      </div>
    </>
  );
}

function eliteText(scale: Scale, elite: Elite | null): string {
  return elite ? `${elite.name}, score ${scoreInUnit(scale, elite.score_s)}` : "empty";
}

/** A gap below this share of the score comes from rounding. */
const ROUNDING = 1e-9;

function Gap({ same, gap, a, b, scale }: CellComparison & { scale: Scale }): JSX.Element {
  if (!same && gap && Math.abs(gap.score_s) <= ROUNDING * Math.abs(a?.score_s ?? 0))
    return <>the same score</>;
  if (same || !gap) return <>{same ? "the same" : a && b ? "scored in other units" : NONE}</>;
  return (
    <>
      {gapText(scale, gap)}{" "}
      <Badge tone={gap.exceeds_noise ? "warn" : "plain"}>
        {gap.exceeds_noise ? "beyond" : "within"} noise
      </Badge>
    </>
  );
}
