import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ARCHIVE_METRICS, CELL_METRICS, ExperimentAnswer } from "../../protocol/experiments.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Snapshot } from "../../protocol/snapshots.ts";
import { Ask, Field, type Values } from "../parts/form.tsx";
import { go, linkTo } from "../state/address.ts";
import { api } from "../state/session.ts";
import { chosenText, FileField } from "./files.tsx";
import { numberIn, SnapshotField } from "./stored.tsx";

const RULES = ["min_samples", "candidate_max_samples", "n1_cv_prior", "calibrate_every"] as const;
const TESTS = { at_least: "at least", at_most: "at most", equals: "equals" };

async function define(definition: object | string): Promise<undefined> {
  const { experiment } = await api().post("/experiments", definition, ExperimentAnswer);
  go(linkTo("experiments", { id: experiment.id }));
}

function definitionOf(values: Values, form: FormData): object {
  const { snapshot_id, name, hypothesis, share, runs, seed, approve_judges } = values;
  const rules = Object.fromEntries(RULES.map((rule) => [rule, numberIn(values[rule])]));
  const expectations = form.getAll("expectation").map((row) => {
    const [metric, cell, test = "", value] = ["metric", "cell", "test", "value"].map(
      (field) => values[`${field}-${row}`],
    );
    return { metric, cell, [test]: metric === "holder" ? value : numberIn(value) };
  });
  return {
    ...{ snapshot_id, name, hypothesis, expectations, seed: numberIn(seed) },
    overrides: { rules: { ...rules, approve_judges: approve_judges && approve_judges === "true" } },
    stimuli: { ledger: { share: numberIn(share) } },
    duration: { runs: numberIn(runs) },
  };
}

export function DefineExperiment({ snapshots }: { snapshots: Snapshot[] }): JSX.Element {
  return (
    <>
      <Ask
        label="From a file"
        title="Define an experiment from a file"
        submit="Define"
        action={async (_, form) => define(await chosenText(form, LIMITS.experimentBytes))}
      >
        <p>A file can also give results of its own to feed in, in place of the recorded ones.</p>
        <FileField />
      </Ask>
      <Ask
        label="New experiment"
        tone="primary"
        title="Define an experiment"
        submit="Define"
        action={(...given) => define(definitionOf(...given))}
      >
        <SnapshotField snapshots={snapshots} />
        <Field label="Name">
          <input name="name" maxLength={LIMITS.titleLength} required />
        </Field>
        <Field label="Hypothesis" hint="optional">
          <input name="hypothesis" maxLength={LIMITS.noteLength} />
        </Field>
        <fieldset class="fields">
          <legend>Rules to change</legend>
          {RULES.map((rule) => (
            <Field key={rule} label={rule}>
              <input name={rule} type="number" step="any" placeholder="unchanged" />
            </Field>
          ))}
          <Field label="approve_judges">
            <select name="approve_judges">
              <option value="">unchanged</option>
              <option>true</option>
              <option>false</option>
            </select>
          </Field>
        </fieldset>
        <fieldset class="fields">
          <legend>Runs recorded since the snapshot</legend>
          <Field label="Share to feed in">
            <input name="share" type="number" step="any" min="0" max="1" placeholder="1" />
          </Field>
          <Field label="At most">
            <input name="runs" type="number" min="0" placeholder="all" />
          </Field>
          <Field label="Seed">
            <input name="seed" type="number" placeholder="0" />
          </Field>
        </fieldset>
        <Expectations />
      </Ask>
    </>
  );
}

function Expectations(): JSX.Element {
  const [rows, setRows] = useState<number[]>([]);
  return (
    <fieldset>
      <legend>Expectations</legend>
      {rows.map((row) => (
        <Expectation key={row} row={row} onRemove={() => setRows(rows.filter((other) => other !== row))} />
      ))}
      <button type="button" class="plain" onClick={() => setRows([...rows, (rows.at(-1) ?? 0) + 1])}>
        Add an expectation
      </button>
    </fieldset>
  );
}

function Expectation({ row, onRemove }: { row: number; onRemove(): void }): JSX.Element {
  const [metric, setMetric] = useState("filled_cells");
  const isHolder = metric === "holder";
  return (
    <div class="fields">
      <input type="hidden" name="expectation" value={row} />
      <Field label="Metric">
        <select
          name={`metric-${row}`}
          value={metric}
          onChange={({ currentTarget }) => setMetric(currentTarget.value)}
        >
          {[...ARCHIVE_METRICS, ...CELL_METRICS].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      {CELL_METRICS.some((name) => name === metric) && (
        <Field label="Cell">
          <input name={`cell-${row}`} placeholder="role:skill" required />
        </Field>
      )}
      <Field label="Test">
        <select name={`test-${row}`}>
          {Object.entries(isHolder ? { equals: TESTS.equals } : TESTS).map(([test, text]) => (
            <option key={test} value={test}>
              {text}
            </option>
          ))}
        </select>
      </Field>
      <Field label={isHolder ? "Name or hash" : "Value"}>
        {isHolder ? (
          <input name={`value-${row}`} required />
        ) : (
          <input name={`value-${row}`} type="number" step="any" required />
        )}
      </Field>
      <button type="button" class="plain" onClick={onRemove}>
        Remove
      </button>
    </div>
  );
}
