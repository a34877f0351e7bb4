import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { cellsOf } from "../../model/cell.ts";
import { SHORTEST_HASH } from "../../model/lab/expectations.ts";
import { TESTS } from "../../model/lab/experiment-table.ts";
import { CELL_METRICS, type Expectation } from "../../protocol/experiments.ts";
import { Choice, Field } from "../parts/fields.tsx";
import type { Values } from "../parts/form.tsx";
import { METRICS } from "../parts/words.ts";
import { overview } from "../state/live.ts";
import { numberIn } from "./stored.tsx";

interface Row extends Pick<Expectation, "metric" | "cell"> {
  id: number;
  test: string;
  value?: string | number;
}

/** Each control is named as the Worker names its field, so that a refusal finds it. */
const nameOf = (place: number, field: string): string => `expectations.${place}.${field}`;

export function expectationsIn(values: Values): object[] {
  const expectations = [];
  for (let place = 0; values[nameOf(place, "metric")]; place++) {
    const [metric, cell, test = "", value] = ["metric", "cell", "test", "equals"].map(
      (field) => values[nameOf(place, field)],
    );
    expectations.push({ metric, cell, [test]: metric === "holder" ? value : numberIn(value) });
  }
  return expectations;
}

export function ExpectationFields({ given }: { given: Expectation[] }): JSX.Element {
  const [rows, setRows] = useState(() =>
    given
      .flatMap(({ metric, cell, at_least, at_most, equals }) =>
        Object.entries({ at_least, at_most, equals }).map(([test, value]) => ({ metric, cell, test, value })),
      )
      .flatMap((row, id): Row[] => (row.value === undefined ? [] : [{ ...row, id }])),
  );
  const spec = overview.value?.terms.spec;
  const add = (): void =>
    setRows([...rows, { id: (rows.at(-1)?.id ?? 0) + 1, metric: "filled_cells", test: "at_least" }]);
  return (
    <fieldset>
      <legend>What you expect</legend>
      <datalist id="cells">
        {spec && cellsOf(spec).map((cell) => <option key={cell} value={cell} />)}
      </datalist>
      {rows.map((row, place) => (
        <RowFields
          key={row.id}
          row={row}
          place={place}
          onRemove={() => setRows(rows.filter((other) => other !== row))}
        />
      ))}
      <button type="button" class="plain" onClick={add}>
        Add an expectation
      </button>
    </fieldset>
  );
}

function RowFields({ row, place, onRemove }: { row: Row; place: number; onRemove(): void }): JSX.Element {
  const [metric, setMetric] = useState<string>(row.metric);
  const isHolder = metric === "holder";
  const tests = Object.entries(isHolder ? { equals: TESTS.equals } : TESTS);
  const value = { name: nameOf(place, "equals"), defaultValue: row.value, required: true };
  return (
    <div class="fields">
      <Choice
        label="Of"
        name={nameOf(place, "metric")}
        options={Object.entries(METRICS)}
        value={metric}
        onChoose={setMetric}
      />
      {CELL_METRICS.some((name) => name === metric) && (
        <Field label="Cell" name={nameOf(place, "cell")} list="cells" defaultValue={row.cell} required />
      )}
      <Choice label="Test" name={nameOf(place, "test")} options={tests} value={row.test} />
      {isHolder ? (
        <Field label="Name or hash" hint={`${SHORTEST_HASH} digits will do`} {...value} />
      ) : (
        <Field label="Value" type="number" step="any" {...value} />
      )}
      <button type="button" class="plain" onClick={onRemove}>
        Remove
      </button>
    </div>
  );
}
