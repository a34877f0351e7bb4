import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { describeExclusion } from "../../client/exclusion-text.ts";
import type { Cover } from "../../model/exclusion.ts";
import { type Excludable, ExclusionAnswer } from "../../protocol/exclusions.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { archiveName } from "../state/address.ts";
import { api } from "../state/session.ts";
import { Ask } from "./ask.tsx";
import { Choice, Field } from "./fields.tsx";
import type { Values } from "./form.tsx";

export const NOUNS: Record<Excludable, string> = {
  worker: "worker",
  build: "build",
  patch_id: "patch",
  key_id: "key id",
  genome_hash: "genome",
  job_id: "job",
};

/** Without a `cover`, its form asks what to exclude. */
export function Exclude({ cover, label = "Exclude" }: { cover?: Cover; label?: string }): JSX.Element {
  const action = async ({ field = cover?.field, reason, ...named }: Values): Promise<string> => {
    const request = { [String(field)]: cover?.value ?? named[String(field)], reason };
    return describeExclusion(await api().post("/personas/exclusions", request, ExclusionAnswer)).join(" ");
  };
  const what = cover ? `the ${NOUNS[cover.field]} ${cover.value}` : "results";
  return (
    <Ask
      label={label}
      name={cover && `${label} ${cover.value}`}
      title={`Exclude ${what} from ${archiveName.value}?`}
      submit="Exclude"
      isGrave
      action={action}
    >
      <p>
        Its past and future samples leave the statistics, the elites and the judge, so cells may change hands.
        It can be undone. A worker stays excluded in later epochs, and any other exclusion ends with this one.
      </p>
      {!cover && <CoverFields />}
      <Field label="Reason" hint="for the ledger" name="reason" required maxLength={LIMITS.noteLength} />
    </Ask>
  );
}

/** The value's control is named as the Worker names its field, so that a refusal finds it. */
function CoverFields(): JSX.Element {
  const [field, setField] = useState("worker");
  return (
    <>
      <Choice label="By" name="field" options={Object.entries(NOUNS)} value={field} onChoose={setField} />
      <Field
        label="Name or id"
        hint="exactly as it was posted"
        name={field}
        required
        maxLength={LIMITS.labelLength}
      />
    </>
  );
}
