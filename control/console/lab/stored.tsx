/** What snapshots, replays and experiments have in common. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { z } from "zod";
import { answer } from "../../protocol/fields.ts";
import { type Snapshot, SnapshotsAnswer } from "../../protocol/snapshots.ts";
import type { Replay } from "../../protocol/studies.ts";
import { Ask, Field } from "../parts/form.tsx";
import { Badge, type Tone } from "../parts/layout.tsx";
import { adjust, param } from "../state/address.ts";
import { listsVersion } from "../state/live.ts";
import { type Reading, useReading, useTicks } from "../state/reading.ts";
import { api } from "../state/session.ts";

type Study = Pick<Replay, "status" | "progress">;

/** A study's progress is no event, so it is asked for. */
const PROGRESS_MS = 700;

const TONES: Record<Study["status"], Tone> = { draft: "plain", running: "warn", done: "good", failed: "bad" };

export function useSnapshots(): Reading<{ snapshots: Snapshot[] } | undefined> {
  return useReading("/snapshots?archive=", SnapshotsAnswer, listsVersion.value);
}

export function useStudies<Value>(
  path: string,
  schema: z.ZodType<Value>,
  studiesIn: (value: Value) => Study[],
): Reading<Value | undefined> {
  const [isBusy, setBusy] = useState(false);
  const reading = useReading(
    path,
    schema,
    `${listsVersion.value} ${useTicks(isBusy ? PROGRESS_MS : undefined)}`,
  );
  const isRunning = !!reading.value && studiesIn(reading.value).some(({ status }) => status === "running");
  useEffect(() => setBusy(isRunning), [isRunning]);
  return reading;
}

export function Status({ status, progress }: Study): JSX.Element {
  return (
    <>
      <Badge tone={TONES[status]}>{status}</Badge>{" "}
      {status === "running" && <progress aria-label="Progress" value={progress} />}
    </>
  );
}

export function SnapshotField({ snapshots }: { snapshots: Snapshot[] }): JSX.Element {
  return (
    <Field label="Snapshot" hint={snapshots.length === 0 ? "take one first" : undefined}>
      <select name="snapshot_id" required>
        {snapshots.map(({ id, name, archive, event_seq }) => (
          <option key={id} value={id}>
            {id}: {name} ({archive}, event {event_seq})
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Delete({
  kind,
  id,
}: {
  kind: "snapshot" | "replay" | "experiment";
  id: number;
}): JSX.Element {
  const action = async (): Promise<string> => {
    await api().delete(`/${kind}s/${id}`, answer({}));
    if (param("id") === String(id)) adjust({ id: undefined });
    return `Deleted ${kind} ${id}.`;
  };
  return (
    <Ask
      label="Delete"
      name={`Delete ${kind} ${id}`}
      title={`Delete ${kind} ${id}?`}
      submit="Delete"
      isGrave
      action={action}
    >
      <p>This cannot be undone. No archive changes.</p>
    </Ask>
  );
}

export function numberIn(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}
