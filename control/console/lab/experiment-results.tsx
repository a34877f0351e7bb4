import type { JSX } from "preact";
import { csvText } from "../../client/csv.ts";
import { experimentTable, metricText, NOTHING_FED, testsText } from "../../model/lab/experiment-table.ts";
import { counted, scoreText } from "../../model/wording.ts";
import {
  ARCHIVE_METRICS,
  type Experiment,
  ExperimentAnswer,
  type ExperimentResults,
  type ExperimentSummary,
  type Holder,
} from "../../protocol/experiments.ts";
import type { Snapshot } from "../../protocol/snapshots.ts";
import { Button } from "../parts/form.tsx";
import { NONE, percent, shortHash } from "../parts/format.ts";
import { Awaited, Badge, Card, Facts, Problem } from "../parts/layout.tsx";
import { Table } from "../parts/table.tsx";
import { inWords, METRICS, valueInWords } from "../parts/words.ts";
import { useReading } from "../state/reading.ts";
import { api } from "../state/session.ts";
import { ChangeExperiment } from "./experiment-form.tsx";
import { Download } from "./files.tsx";

export function ExperimentDetail(props: ExperimentSummary & { snapshots: Snapshot[] }): JSX.Element {
  const { id, name, hypothesis, status, finished_ms, error, snapshots } = props;
  const reading = useReading(`/experiments/${id}`, ExperimentAnswer, `${status} ${finished_ms}`);
  const experiment = reading.value?.experiment;
  const results = experiment?.results;
  const asJson = (): string => JSON.stringify(experiment, null, 2);
  const run = async (): Promise<undefined> =>
    void (await api().post(`/experiments/${id}/run`, {}, ExperimentAnswer));
  return (
    <Card
      title={name ?? `Experiment ${id}`}
      about={hypothesis}
      actions={
        <>
          {experiment && <Download label="Export JSON" file={`experiment-${id}.json`} read={asJson} />}
          {results && (
            <Download
              label="Export CSV"
              file={`experiment-${id}.csv`}
              read={() => csvText(experimentTable(results), { bom: true })}
            />
          )}
          {experiment && status !== "running" && (
            <ChangeExperiment experiment={experiment} snapshots={snapshots} />
          )}
          {status !== "running" && (
            <Button label={status === "draft" ? "Run" : "Run again"} tone="primary" action={run} />
          )}
        </>
      }
    >
      <Problem text={error} />
      <Awaited reading={reading}>{({ experiment }) => <p>{definitionText(experiment)}</p>}</Awaited>
      {results && <Results {...results} />}
    </Card>
  );
}

function definitionText({ definition: { overrides, stimuli }, snapshot_id, archive }: Experiment): string {
  const rules = Object.entries(overrides?.rules ?? {}).map(
    ([rule, value]) => `${inWords(rule)}: ${valueInWords(value)}`,
  );
  const share = stimuli?.ledger?.share ?? 1;
  const runs = stimuli?.results
    ? "results of its own"
    : `${share < 1 ? `${percent(share)} of ` : ""}the runs since`;
  return `It starts from snapshot ${snapshot_id} of ${archive}, and takes ${runs}. ${rules.length > 0 ? `It changes ${rules.join("; ")}` : "It changes no rule"}.`;
}

export function Met({ passed }: { passed: boolean }): JSX.Element {
  return <Badge tone={passed ? "good" : "bad"}>{passed ? "met" : "not met"}</Badge>;
}

type CellResult = ExperimentResults["cells"][number];

function outcomeOf({ before, after }: CellResult): JSX.Element | string {
  if (before?.genome_hash === after?.genome_hash) return "no change";
  return <Badge tone="warn">{!before ? "filled" : after ? "changed hands" : "emptied"}</Badge>;
}

function realLifeOf({ after, recorded }: CellResult): JSX.Element | string {
  if (!recorded) return NONE;
  if (recorded.genome_hash === after?.genome_hash) return "the same";
  return <Badge tone="warn">{`${recorded.name}, ${shortHash(recorded.genome_hash)}`}</Badge>;
}

function Results(results: ExperimentResults): JSX.Element {
  const { metrics, verdicts, cells, objective = {} } = results;
  const holderText = (holder: Holder | null): string =>
    holder
      ? `${holder.name} (${shortHash(holder.genome_hash)}), score ${scoreText(objective, holder.score_s)} over ${counted(holder.samples, "run")}`
      : "empty";
  return (
    <>
      {metrics.runs === 0 && <p class="banner">{NOTHING_FED}</p>}
      <Facts
        facts={ARCHIVE_METRICS.map((metric) => [
          METRICS[metric],
          metricText(results, metric, metrics[metric]),
        ])}
      />
      <Table
        label="Expectations"
        rows={verdicts}
        empty="It had no expectations."
        columns={[
          [
            "Expectation",
            (one) => `${METRICS[one.metric]}${one.cell ? ` (${one.cell})` : ""}: ${testsText(results, one)}`,
            "wide",
          ],
          ["Actual", ({ metric, actual }) => metricText(results, metric, actual)],
          ["Verdict", ({ passed }) => <Met passed={passed} />],
        ]}
      />
      <Table
        label="Holders"
        rows={cells}
        columns={[
          ["Cell", ({ cell }) => cell, "name"],
          ["Outcome", outcomeOf],
          ["In the snapshot", ({ before }) => holderText(before), "wide"],
          ["Afterwards", ({ after }) => holderText(after), "wide"],
          ["In real life", realLifeOf, "wide"],
        ]}
      />
    </>
  );
}
