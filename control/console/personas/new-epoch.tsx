import type { JSX } from "preact";
import { checkEpoch } from "../../model/admission.ts";
import { counted } from "../../model/wording.ts";
import { EpochAnswer, EpochRequest } from "../../protocol/epochs.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Overview } from "../../protocol/live.ts";
import { SnapshotAnswer } from "../../protocol/snapshots.ts";
import { validate } from "../../protocol/validate.ts";
import { Ask } from "../parts/ask.tsx";
import { Field } from "../parts/fields.tsx";
import { namesIn, type Values } from "../parts/form.tsx";
import { archiveName } from "../state/address.ts";
import { overview } from "../state/live.ts";
import { notify } from "../state/notices.tsx";
import { api } from "../state/session.ts";

export function NewEpoch({ overview: { terms, personas } }: { overview: Overview }): JSX.Element {
  const prunes = terms.epoch > 1;
  const start = async ({ note, builds, patch_ids, snapshot }: Values): Promise<string> => {
    const request = {
      note,
      builds: namesIn(builds),
      patch_ids: namesIn(patch_ids),
      expect_epoch: terms.epoch,
    };
    // What the Worker would refuse must not leave a snapshot behind.
    validate(EpochRequest, request);
    checkEpoch(
      { ...terms, patchIds: [], epoch: overview.value?.terms.epoch ?? terms.epoch },
      terms.epoch,
      "epoch",
    );
    const taken =
      snapshot &&
      (await api().post("/snapshots", { name: `The end of epoch ${terms.epoch}` }, SnapshotAnswer));
    const { epoch, warnings = [] } = await api().post("/personas/epoch", request, EpochAnswer);
    for (const warning of warnings) notify(warning, { stays: true });
    return [
      `Epoch ${epoch} has begun.`,
      ...(taken ? [`Snapshot ${taken.snapshot.id} keeps the archive as it was.`] : []),
    ].join(" ");
  };
  return (
    <Ask
      label="New epoch"
      title={`End epoch ${terms.epoch} of ${archiveName.value}?`}
      submit={`Start epoch ${terms.epoch + 1}`}
      isGrave
      action={start}
    >
      <p>
        Do this after a balance change, when old scores no longer compare. It empties the grid, and its{" "}
        {counted(personas.elites.length, "elite")} must win again as seeds. It cannot be undone.
        {personas.pinned && ` It also clears the pin for ${personas.pinned.cell}.`}
      </p>
      <p class={prunes ? "banner" : undefined}>
        {prunes
          ? `This deletes the runs of epoch ${terms.epoch - 1} from the statistics. Its elites and the ledger stay.`
          : "The runs of epoch 1 stay until epoch 3 begins, and are then deleted from the statistics."}
      </p>
      <label class="check">
        <input name="snapshot" type="checkbox" defaultChecked={prunes} /> Take a snapshot first, which keeps
        everything
      </label>
      <Field label="Note" hint="optional" name="note" maxLength={LIMITS.noteLength} />
      <Field label="Builds to accept" hint="separated by commas; blank for any" name="builds" />
      <Field
        label="Patches to accept"
        hint="the same, for a game that is tuned without a new build"
        name="patch_ids"
      />
    </Ask>
  );
}
