import type { JSX } from "preact";
import { counted } from "../../model/wording.ts";
import { EpochAnswer } from "../../protocol/epochs.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Overview } from "../../protocol/live.ts";
import { Ask, Field, type Values } from "../parts/form.tsx";
import { api } from "../state/session.ts";

export function NewEpoch({ overview: { terms, personas } }: { overview: Overview }): JSX.Element {
  const start = async ({ note, builds }: Values): Promise<string> => {
    const listed = builds?.split(",").flatMap((build) => build.trim() || []);
    const { epoch, warnings = [] } = await api().post(
      "/personas/epoch",
      { note, builds: listed, expect_epoch: terms.epoch },
      EpochAnswer,
    );
    return [`Epoch ${epoch} has begun.`, ...warnings].join(" ");
  };
  return (
    <Ask
      label="New epoch"
      title={`End epoch ${terms.epoch}?`}
      submit={`Start epoch ${terms.epoch + 1}`}
      isGrave
      action={start}
    >
      <p>
        Do this after a balance change, when old scores no longer compare. It empties the grid, and its{" "}
        {counted(personas.elites.length, "elite")} must win again as seeds. It cannot be undone, but a
        snapshot in the Lab keeps today's archive.
      </p>
      <Field label="Note" hint="optional">
        <input name="note" maxLength={LIMITS.noteLength} />
      </Field>
      <Field label="Builds to accept" hint="separated by commas; blank for any">
        <input name="builds" />
      </Field>
    </Ask>
  );
}
