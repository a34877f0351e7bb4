import type { ComponentChildren, JSX } from "preact";
import { downloadSnapshot } from "../../client/snapshot-download.ts";
import { sizeOf } from "../../model/wording.ts";
import { answer } from "../../protocol/fields.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { RestoreAnswer, type Snapshot, SnapshotAnswer } from "../../protocol/snapshots.ts";
import { Ask } from "../parts/ask.tsx";
import { Field } from "../parts/fields.tsx";
import type { Action, ButtonProps, Values } from "../parts/form.tsx";
import { moment, whole } from "../parts/format.ts";
import { Heading } from "../parts/layout.tsx";
import { TableCard } from "../parts/table.tsx";
import { archiveName, queryOf } from "../state/address.ts";
import { api } from "../state/session.ts";
import { chosenText, Download, FileField } from "./files.tsx";
import { Delete, useSnapshots } from "./stored.tsx";

async function take({ name, note }: Values): Promise<string> {
  const { snapshot, warnings = [] } = await api().post("/snapshots", { name, note }, SnapshotAnswer);
  return [`Took snapshot ${snapshot.id}.`, ...warnings].join(" ");
}

interface RestoreProps extends ButtonProps {
  title: string;
  /** The path and the body of the request that makes an archive of that name. */
  requestOf(name: string | undefined, form: FormData): Promise<[path: string, body: object | string]>;
  children?: ComponentChildren;
}

const CANCELLED = "Cancelled. No archive was made.";

/** Makes an archive. The Worker cannot be stopped once it has the request, so cancelling deletes what that has made. */
function Restore({ requestOf, children, ...ask }: RestoreProps): JSX.Element {
  const action: Action = async (values, form, isCancelled) => {
    const [worker, [path, body]] = [api(), await requestOf(values.name, form)];
    if (isCancelled()) return CANCELLED;
    const { name } = await worker.post(path, body, RestoreAnswer);
    if (!isCancelled()) return `Created the archive ${name}. Choose it at the top of the page.`;
    await worker.delete(`/archives/${name}`, answer({}));
    return CANCELLED;
  };
  return (
    <Ask {...ask} rule={{ access: "admin", global: "closed" }} canBeTakenBack action={action}>
      {children}
      <Field
        label="New archive"
        hint="lower-case letters, digits, _ and -"
        name="name"
        autocapitalize="none"
        required
      />
    </Ask>
  );
}

const importing: RestoreProps["requestOf"] = async (name, form) => [
  `/snapshots/import${queryOf({ name })}`,
  await chosenText(form, LIMITS.importBytes),
];

export function View(): JSX.Element {
  const { value, error } = useSnapshots();
  return (
    <>
      <Heading
        title="Snapshots"
        about="All of an archive's state at one point of its ledger. Fork one to try something without touching the archive that devices learn from."
        actions={
          <>
            <Restore label="Import" title="Import a snapshot file" requestOf={importing}>
              <FileField />
            </Restore>
            <Ask
              label="Take snapshot"
              tone="primary"
              title={`Take a snapshot of ${archiveName.value}`}
              submit="Take"
              action={take}
            >
              <Field label="Name" name="name" maxLength={LIMITS.titleLength} required />
              <Field label="Note" hint="optional" name="note" maxLength={LIMITS.noteLength} />
            </Ask>
          </>
        }
      />
      <TableCard
        title="All snapshots"
        rows={value?.snapshots}
        error={error}
        keyOf={({ id }) => id}
        empty="None yet. Replays and experiments start from one, so take it before the learning that you want to study."
        columns={[
          ["Id", ({ id }) => id],
          ["Name", ({ name, note }) => [name, " ", <small key="note">{note}</small>], "long"],
          ["Archive", ({ archive }) => archive, "name"],
          ["Taken", ({ created_ms }) => moment(created_ms)],
          ["Event", ({ event_seq }) => event_seq, "number"],
          ["Runs", ({ counts }) => whole(counts.samples ?? 0), "number"],
          ["Size", ({ size_bytes }) => sizeOf(size_bytes), "number"],
          ["Actions", (snapshot) => <Actions {...snapshot} />, "actions"],
        ]}
      />
    </>
  );
}

function Actions({ id, archive }: Snapshot): JSX.Element {
  return (
    <>
      <Restore
        label="Fork"
        name={`Fork snapshot ${id}`}
        title={`Fork snapshot ${id} of ${archive}`}
        requestOf={async (name) => [`/snapshots/${id}/fork`, { name }]}
      />
      <Download
        label="Download"
        name={`Download snapshot ${id}`}
        file={`${archive}-${id}.snapshot.json`}
        read={() => downloadSnapshot(api(), id)}
      />
      <Delete kind="snapshot" id={id} />
    </>
  );
}
