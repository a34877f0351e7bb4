import type { JSX } from "preact";
import type { Sample } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { moment, resultText } from "../parts/format.ts";
import { Table } from "../parts/table.tsx";
import { WatchLink } from "../parts/watch-link.tsx";
import { jobInWords } from "../parts/words.ts";

export function RunsTable({ label, spec, runs }: { label: string; spec: Spec; runs: Sample[] }): JSX.Element {
  return (
    <Table
      label={label}
      rows={runs}
      keyOf={({ seq }) => seq}
      empty="No runs yet."
      columns={[
        ["Time", ({ ts }) => moment(ts)],
        ["Cell", ({ cell }) => cell, "name"],
        ["Played as", (run) => `${jobInWords(spec, run)}${run.excluded ? ", excluded" : ""}`, "wide"],
        [
          spec.objective.label,
          ({ survival_s, capped }) => `${capped ? "≥ " : ""}${resultText(spec, survival_s)}`,
          "number",
        ],
        ["Worker", ({ worker, finder }) => worker ?? finder, "wide"],
        ["Watch", (run) => <WatchLink run={run} />, "actions"],
      ]}
    />
  );
}
