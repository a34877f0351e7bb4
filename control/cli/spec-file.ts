import { z } from "zod";
import { applySpecChanges } from "../src/core/spec.ts";
import { validate } from "../src/core/validate.ts";
import { type Spec, SpecChanges } from "../src/core/wire/spec.ts";
import { hasField, readJsonFile } from "./json-file.ts";

const Wrapped = z.object({ spec: SpecChanges });

/** The spec that a file makes of `current`. The file holds a spec, or an answer or export with a `spec` in it. */
export function readSpecFile(path: string, current: Spec): Spec {
  return readJsonFile(path, (value) =>
    applySpecChanges(current, validate(Wrapped, hasField(value, "spec") ? value : { spec: value }).spec),
  );
}
