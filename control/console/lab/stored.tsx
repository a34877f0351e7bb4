/** What snapshots, replays and experiments have in common. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type * as z from "zod";
import { dependantsText } from "../../model/lab/wording.ts";
import { ExperimentsAnswer } from "../../protocol/experiments.ts";
import { answer } from "../../protocol/fields.ts";
import { type Snapshot, SnapshotsAnswer } from "../../protocol/snapshots.ts";
import type { Replay } from "../../protocol/studies.ts";
import { Ask } from "../parts/ask.tsx";
import type { Option } from "../parts/fields.tsx";
import { Choice } from "../parts/fields.tsx";
import { moment } from "../parts/format.ts";
import { Badge, Problem, type Tone } from "../parts/layout.tsx";
import type { Column } from "../parts/table.tsx";
import { TableCard } from "../parts/table.tsx";
import { adjust, archiveName, linkTo, param } from "../state/address.ts";
import { listsVersion, overview } from "../state/live.ts";
import { type Reading, usePolled, useReading } from "../state/reading.ts";
import { api } from "../state/session.ts";

type Study = Pick<Replay, "id" | "archive" | "snapshot_id" | "created_ms" | "status" | "progress">;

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
  return usePolled(
    path,
    schema,
    (value) => studiesIn(value).some(({ status }) => status === "running"),
    PROGRESS_MS,
  );
}

interface StudiesProps<Row> {
  kind: "replay" | "experiment";
  rows: Row[] | undefined;
  error?: string;
  titleOf(study: Row): string;
  /** What it found. */
  columns: Column<Row>[];
}

export function Studies<Row extends Study>(props: StudiesProps<Row>): JSX.Element {
  const { kind, titleOf, columns } = props;
  return (
    <TableCard
      {...props}
      class="short"
      title={`All ${kind}s`}
      keyOf={({ id }) => id}
      empty="None yet."
      columns={[
        ["Name", (study) => <a href={linkTo(`${kind}s`, { id: study.id })}>{titleOf(study)}</a>, "wide"],
        ["Of", ({ archive, snapshot_id }) => `${archive}, from snapshot ${snapshot_id}`, "wide"],
        ["Made", ({ created_ms }) => moment(created_ms)],
        ["Status", (study) => <Status {...study} />],
        ...columns,
        ["Actions", ({ id }) => <Delete kind={kind} id={id} />, "actions"],
      ]}
    />
  );
}

function Status({ status, progress }: Study): JSX.Element {
  return (
    <>
      <Badge tone={TONES[status]}>{status}</Badge>{" "}
      {status === "running" && <progress aria-label="Progress" value={progress} />}
    </>
  );
}

/** It starts on `chosen`, or else on this archive's latest snapshot that has events after it. */
export function SnapshotField(props: { snapshots: Snapshot[]; chosen?: number }): JSX.Element {
  const { snapshots, chosen } = props;
  const own = snapshots.filter(({ archive }) => archive === archiveName.value);
  const lastSeq = overview.value?.seq ?? 0;
  const [id, setId] = useState(
    chosen ?? (own.find(({ event_seq }) => event_seq + 1 < lastSeq) ?? own[0])?.id,
  );
  const isFresh = own.some((snapshot) => snapshot.id === id && snapshot.event_seq + 1 >= lastSeq);
  const options = snapshots.map(
    ({ id, name, archive, event_seq }): Option => [
      `${id}`,
      `${id}: ${name} (${archive}, event ${event_seq})`,
    ],
  );
  if (id === undefined) options.unshift(["", "Choose…"]);
  return (
    <>
      <Choice
        label="Snapshot"
        hint="where to start from"
        name="snapshot_id"
        required
        options={options}
        value={id?.toString()}
        onChoose={(next) => setId(Number(next))}
      />
      {own.length === 0 && id === undefined && (
        <p class="banner">
          {archiveName.value} has no snapshot. Take one under Snapshots, let the bots learn, and come back.
        </p>
      )}
      {isFresh && (
        <p class="banner">Nothing has happened since this snapshot, so there are no runs to use yet.</p>
      )}
    </>
  );
}

export function Delete({
  kind,
  id,
}: {
  kind: "snapshot" | "replay" | "experiment";
  id: number;
}): JSX.Element {
  const name = `Delete ${kind} ${id}`;
  const action = async (): Promise<string> => {
    await api().delete(`/${kind}s/${id}`, answer({}));
    if (param("id") === String(id)) adjust({ id: undefined });
    return `Deleted ${kind} ${id}.`;
  };
  return (
    <Ask label="Delete" name={name} title={`${name}?`} isGrave action={action}>
      <p>This cannot be undone. No archive changes.</p>
      {kind === "snapshot" && <Dependants id={id} />}
    </Ask>
  );
}

function Dependants({ id }: { id: number }): JSX.Element {
  const { value, error } = useReading("/experiments?archive=", ExperimentsAnswer);
  const text = dependantsText(id, value?.experiments ?? []);
  return text ? <p class="banner">{text}</p> : <Problem text={error} />;
}

export function numberIn(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}
