import type { JSX } from "preact";
import type * as z from "zod";
import { counted } from "../../model/wording.ts";
import { type ActiveWorker, FleetAnswer, RECENT_RUNS } from "../../protocol/fleet.ts";
import type { Overview } from "../../protocol/live.ts";
import type { Spec } from "../../protocol/spec.ts";
import { moment, NONE, whole } from "../parts/format.ts";
import { Awaited, Card, Facts, Heading } from "../parts/layout.tsx";
import { Storage } from "../parts/storage.tsx";
import { TableCard } from "../parts/table.tsx";
import { useReading, useTicks } from "../state/reading.ts";
import { Doctor } from "./doctor.tsx";
import { Exclusions } from "./exclusions.tsx";
import { Skews } from "./skews.tsx";

/** A lease runs out without an event. */
const LEASES_MS = 30_000;

export function View({ overview: { seq, terms } }: { overview: Overview }): JSX.Element {
  const fleet = useReading("/personas/fleet", FleetAnswer, `${seq} ${useTicks(LEASES_MS)}`);
  return (
    <>
      <Heading title="Fleet" about="Who is running, what waits, and whose results are skewed." />
      <Awaited reading={fleet}>{(answer) => <Work fleet={answer} spec={terms.spec} />}</Awaited>
      <Skews seq={seq} spec={terms.spec} />
      <Exclusions />
      <Storage />
      <Doctor />
    </>
  );
}

function Work({ fleet, spec }: { fleet: z.infer<typeof FleetAnswer>; spec: Spec }): JSX.Element {
  const { workers, jobs_leased, jobs_ready, unconsumed } = fleet;
  const leasing = workers.filter(({ leased }) => leased > 0).length;
  return (
    <>
      <Card title="Work">
        <Facts
          facts={[
            ["Workers", whole(workers.length), `${leasing} with a lease`],
            ["Jobs leased", whole(jobs_leased)],
            ["Jobs ready", whole(jobs_ready), "a claim plans more"],
            ["Runs to calibrate on", whole(unconsumed), `calibrated at ${whole(spec.rules.calibrate_every)}`],
          ]}
        />
      </Card>
      <TableCard
        title="Workers"
        about={`Those that hold a lease, or played one of the last ${RECENT_RUNS} runs.`}
        rows={workers}
        keyOf={({ worker }) => worker}
        empty="No worker has named itself in this epoch."
        columns={[
          ["Worker", ({ worker }) => worker, "name"],
          ["Recent runs", ({ recent_runs }) => whole(recent_runs), "number"],
          ["Last run", ({ last_run_ms }) => moment(last_run_ms)],
          ["Leases", (worker) => <Leases {...worker} />, "long"],
        ]}
      />
    </>
  );
}

function Leases({ leased, leases }: ActiveWorker): JSX.Element {
  if (!leases[0]) return <>{NONE}</>;
  return (
    <details>
      <summary>
        {counted(leased, "job")}, the first until {moment(leases[0].lease_until_ms)}
      </summary>
      <ul>
        {leases.map(({ job_id, label, cell, lease_until_ms }) => (
          <li key={job_id}>
            {label} for {cell}, until {moment(lease_until_ms)}
          </li>
        ))}
        {leased > leases.length && <li>and {leased - leases.length} more</li>}
      </ul>
    </details>
  );
}
