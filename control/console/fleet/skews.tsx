import type { JSX } from "preact";
import { isAllExcluded, omissionsOf, skewText } from "../../model/workers/wording.ts";
import { type WorkerReport, WorkersAnswer } from "../../protocol/fleet.ts";
import type { Spec } from "../../protocol/spec.ts";
import { Exclude } from "../parts/exclude.tsx";
import { moment, NONE, whole } from "../parts/format.ts";
import { Badge } from "../parts/layout.tsx";
import { TableCard } from "../parts/table.tsx";
import { useReading } from "../state/reading.ts";

export function Skews({ seq, spec }: { seq: number; spec: Spec }): JSX.Element {
  const { value, error } = useReading("/personas/workers", WorkersAnswer, seq);
  return (
    <TableCard
      title="Results by worker"
      about={`Each worker's ${spec.objective.label} against what others got from like runs, with a 95% interval. A flag changes nothing by itself.`}
      rows={value?.workers}
      error={error}
      keyOf={({ worker }) => worker}
      empty="No result of this epoch names its worker."
      columns={[
        ["Worker", ({ worker }) => worker, "name"],
        ["Verdict", (report) => <Verdict {...report} />],
        ["Against others", (report) => skewText(spec.objective, report) ?? NONE, "number"],
        ["Comparisons", ({ comparisons }) => whole(comparisons), "number"],
        ["Runs", ({ samples }) => whole(samples), "number"],
        ["Excluded", ({ excluded_samples }) => whole(excluded_samples), "number"],
        ["Builds", ({ builds }) => builds.join(", ") || NONE, "name"],
        ["Last run", ({ last_run_ms }) => moment(last_run_ms)],
        [
          "Exclude",
          (report) => !isAllExcluded(report) && <Exclude cover={{ field: "worker", value: report.worker }} />,
          "actions",
        ],
      ]}
    >
      {value && <p class="muted">{omissionsOf(value).join(" ")}</p>}
    </TableCard>
  );
}

function Verdict(report: WorkerReport): JSX.Element {
  const { skew, difference } = report;
  if (isAllExcluded(report)) return <Badge>All runs excluded</Badge>;
  if (skew) return <Badge tone="bad">Too {skew}</Badge>;
  if (difference) return <Badge tone="good">No skew shown</Badge>;
  return <Badge tone="warn">Too few runs to test</Badge>;
}
