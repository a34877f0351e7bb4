import { Option } from "commander";
import { knobsOf } from "../../model/knobs.ts";
import { checkKnown } from "../../model/nearest-name.ts";
import { KnobSpecs } from "../../protocol/knobs.ts";
import { validate } from "../../protocol/validate.ts";
import { hasField, readJsonFile } from "./json-file.ts";

/** What `knobsOf` takes, once it has been seen to take it. */
export function readKnobsFile(path: string): KnobSpecs {
  return readJsonFile(path, (value) => {
    if (hasField(value, "$schema")) delete value.$schema;
    const specs = validate(KnobSpecs, value, "the file");
    knobsOf(specs);
    return specs;
  });
}

export const onlyOption = (what: string): Option =>
  new Option("--only <names>", `change only these ${what}, with commas between them`);

/** The knobs or genes that `--only` names, or all without it. */
export function onlyOf<Setting extends { name: string }>(
  what: string,
  all: Setting[],
  only?: string,
): Setting[] {
  if (only === undefined) return all;
  const known = all.map(({ name }) => name);
  const text = only.normalize("NFC");
  const names = known.includes(text) ? [text] : text.split(",").map((name) => name.trim());
  for (const name of names) checkKnown(what, name, known);
  return all.filter(({ name }) => names.includes(name));
}
