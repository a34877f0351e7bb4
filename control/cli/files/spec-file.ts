import * as z from "zod";
import { freshSpec } from "../../model/spec.ts";
import { type Spec, SpecChanges } from "../../protocol/spec.ts";
import { validate } from "../../protocol/validate.ts";
import { hasField, readJsonFile } from "./json-file.ts";

const Wrapped = z.object({ spec: SpecChanges });

/** The spec that a file makes of `current`. The file holds a spec, or an answer or export with a `spec` in it. */
export function readSpecFile(path: string, current: Spec, specOf = freshSpec): Spec {
  return readJsonFile(path, (value) => {
    const { spec } = validate(Wrapped, hasField(value, "spec") ? value : { spec: value });
    // A league sets the opponents and not the file, so even a whole spec that names none must not take them away.
    if (spec.versus) spec.versus.opponents ??= current.versus?.opponents;
    return specOf(current, spec);
  });
}
