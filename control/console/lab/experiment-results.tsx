import type { JSX } from "preact";
import { csvText } from "../../client/csv.ts";
import { expectationText, experimentTable } from "../../model/lab/experiment-table.ts";
import { counted } from "../../model/wording.ts";
import {
  ExperimentAnswer,
  type ExperimentResults,
  type ExperimentSummary,
  type Holder,
} from "../../protocol/experiments.ts";
import { Awaited } from "../parts/awaited.tsx";
import { Button } from "../parts/form.tsx";
import { figure, NONE, shortHash, whole } from "../parts/format.ts";
import { Badge, Card, Facts } from "../parts/layout.tsx";
import { Table } from "../parts/table.tsx";
import { Unfolding } from "../parts/unfolding.tsx";
import { useReading } from "../state/reading.ts";
import { api } from "../state/session.ts";
import { saveFile } from "./files.tsx";

export function ExperimentDetail({
  id,
  name,
  hypothesis,
  status,
  finished_ms,
  error,
}: ExperimentSummary): JSX.Element {
  const reading = useReading(`/experiments/${id}`, ExperimentAnswer, `${status} ${finished_ms}`);
  const experiment = reading.value?.experiment;
  const results = experiment?.results;
  const run = async (): Promise<undefined> =>
    void (await api().post(`/experiments/${id}/run`, {}, ExperimentAnswer));
  const exporter = (ending: string, type: string, text: () => string) => async (): Promise<undefined> =>
    void saveFile(`experiment-${id}.${ending}`, text(), type);
  return (
    <Card
      title={name ?? `Experiment ${id}`}
      about={hypothesis}
      actions={
        <>
          {experiment && (
            <Button
              label="Export JSON"
              rule={{ access: "read" }}
              action={exporter("json", "application/json", () => JSON.stringify(experiment, null, 2))}
            />
          )}
          {results && (
            <Button
              label="Export CSV"
              rule={{ access: "read" }}
              action={exporter("csv", "text/csv", () => csvText(experimentTable(results), { bom: true }))}
            />
          )}
          {status !== "running" && (
            <Button label={status === "draft" ? "Run" : "Run again"} tone="primary" action={run} />
          )}
        </>
      }
    >
      {error && <p class="problem">{error}</p>}
      <Awaited reading={reading}>
        {({ experiment }) => <Unfolding value={experiment.definition}>Definition</Unfolding>}
      </Awaited>
      {results && <Results {...results} />}
    </Card>
  );
}

export function Met({ passed }: { passed: boolean }): JSX.Element {
  return <Badge tone={passed ? "good" : "bad"}>{passed ? "met" : "not met"}</Badge>;
}

function valueText(value: number | string | null): string {
  if (typeof value === "string") return value;
  return value !== null && Number.isInteger(value) ? whole(value) : figure(value);
}

function holderText(holder: Holder | null): string {
  return holder
    ? `${holder.name}, score ${figure(holder.score_s)} over ${counted(holder.samples, "run")}`
    : "empty";
}

function Results({ metrics, verdicts, cells }: ExperimentResults): JSX.Element {
  return (
    <>
      <Facts facts={Object.entries(metrics).map(([metric, value]) => [metric, valueText(value)])} />
      <Table
        label="Expectations"
        rows={verdicts}
        empty="It had no expectations."
        columns={[
          ["Expectation", expectationText, "wide"],
          ["Actual", ({ actual }) => valueText(actual)],
          ["Verdict", ({ passed }) => <Met passed={passed} />],
        ]}
      />
      <Table
        label="Holders"
        rows={cells}
        columns={[
          ["Cell", ({ cell }) => cell, "name"],
          ["In the snapshot", ({ before }) => holderText(before)],
          ["Afterwards", ({ after }) => holderText(after)],
          [
            "On the record",
            ({ after, recorded }) => {
              if (!recorded) return NONE;
              if (recorded.genome_hash === after?.genome_hash) return "the same";
              return (
                <Badge tone="warn">
                  {recorded.name}, {shortHash(recorded.genome_hash)}
                </Badge>
              );
            },
          ],
        ]}
      />
    </>
  );
}
