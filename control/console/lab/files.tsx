import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { JSX } from "preact";
import { Field } from "../parts/form.tsx";

const KEPT_MS = 60_000;

export function saveFile(name: string, text: string, type: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

export function FileField(): JSX.Element {
  return (
    <Field label="File">
      <input name="file" type="file" accept=".json,application/json" required />
    </Field>
  );
}

/** The text of a form's FileField, decoded as `personactl` does. */
export async function chosenText(form: FormData, mostBytes: number): Promise<string> {
  const file = form.get("file");
  if (!(file instanceof File)) throw new Error("Choose a file.");
  if (file.size > mostBytes) throw new Error(`${file.name} is larger than ${mostBytes / 2 ** 20} MiB.`);
  return legacyHookDecode(new Uint8Array(await file.arrayBuffer()));
}
