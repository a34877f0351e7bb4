import type { JSX } from "preact";
import { downloadSnapshot } from "../../client/snapshot-download.ts";
import type { Rule } from "../../protocol/access.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { RestoreAnswer, type Snapshot, SnapshotAnswer } from "../../protocol/snapshots.ts";
import { Awaited } from "../parts/awaited.tsx";
import { Ask, Button, Field, type Values } from "../parts/form.tsx";
import { moment, whole } from "../parts/format.ts";
import { Card, Heading } from "../parts/layout.tsx";
import { Table } from "../parts/table.tsx";
import { archiveName, queryOf } from "../state/address.ts";
import { api } from "../state/session.ts";
import { chosenText, FileField, saveFile } from "./files.tsx";
import { Delete, useSnapshots } from "./stored.tsx";

const MAKES_ARCHIVE: Rule = { access: "admin", global: "closed" };

async function take({ name, note }: Values): Promise<string> {
  const { snapshot, warnings = [] } = await api().post("/snapshots", { name, note }, SnapshotAnswer);
  return [`Took snapshot ${snapshot.id}.`, ...warnings].join(" ");
}

async function restore(path: string, body: object | string): Promise<string> {
  const { name } = await api().post(path, body, RestoreAnswer);
  return `Created the archive ${name}. Choose it at the top of the page.`;
}

async function importFile({ name }: Values, form: FormData): Promise<string> {
  return restore(`/snapshots/import${queryOf({ name })}`, await chosenText(form, LIMITS.importBytes));
}

export function SnapshotsView(): JSX.Element {
  return (
    <>
      <Heading
        title="Snapshots"
        about="All of an archive's state at one point of its ledger. Fork one to try something without touching the archive that devices learn from."
        actions={
          <>
            <Ask
              label="Import"
              title="Import a snapshot file"
              submit="Import"
              rule={MAKES_ARCHIVE}
              action={importFile}
            >
              <FileField />
              <NewArchiveField />
            </Ask>
            <Ask
              label="Take snapshot"
              tone="primary"
              title={`Take a snapshot of ${archiveName.value}`}
              submit="Take"
              action={take}
            >
              <Field label="Name">
                <input name="name" maxLength={LIMITS.titleLength} required />
              </Field>
              <Field label="Note" hint="optional">
                <input name="note" maxLength={LIMITS.noteLength} />
              </Field>
            </Ask>
          </>
        }
      />
      <Card title="All snapshots">
        <Awaited reading={useSnapshots()}>
          {({ snapshots }) => (
            <Table
              label="Snapshots"
              rows={snapshots}
              keyOf={({ id }) => id}
              empty="None yet. Replays and experiments start from one, so take it before the learning that you want to study."
              columns={[
                ["Id", ({ id }) => id],
                [
                  "Name",
                  ({ name, note }) => (
                    <>
                      {name} <small>{note}</small>
                    </>
                  ),
                  "long",
                ],
                ["Archive", ({ archive }) => archive, "name"],
                ["Taken", ({ created_ms }) => moment(created_ms)],
                ["Event", ({ event_seq }) => event_seq, "number"],
                ["Samples", ({ counts }) => whole(counts.samples ?? 0), "number"],
                ["Size", ({ size_bytes }) => `${whole(Math.ceil(size_bytes / 1000))} kB`, "number"],
                ["Actions", (snapshot) => <Actions {...snapshot} />, "actions"],
              ]}
            />
          )}
        </Awaited>
      </Card>
    </>
  );
}

function Actions({ id, archive }: Snapshot): JSX.Element {
  const download = async (): Promise<undefined> => {
    saveFile(`${archive}-${id}.snapshot.json`, await downloadSnapshot(api(), id), "application/json");
  };
  return (
    <>
      <Ask
        label="Fork"
        name={`Fork snapshot ${id}`}
        title={`Fork snapshot ${id}`}
        submit="Fork"
        rule={MAKES_ARCHIVE}
        action={({ name }) => restore(`/snapshots/${id}/fork`, { name })}
      >
        <NewArchiveField />
      </Ask>
      <Button label="Download" name={`Download snapshot ${id}`} rule={{ access: "read" }} action={download} />
      <Delete kind="snapshot" id={id} />
    </>
  );
}

function NewArchiveField(): JSX.Element {
  return (
    <Field label="New archive" hint="lower-case letters, digits, _ and -">
      <input name="name" autocapitalize="none" required />
    </Field>
  );
}
