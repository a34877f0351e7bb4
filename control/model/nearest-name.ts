import { closest } from "fastest-levenshtein";
import { ApiError, quote } from "../protocol/errors.ts";

/** Refuses a name that is not among the known ones. `what` is such as "knob". */
export function checkKnown(what: string, name: string, known: string[]): void {
  if (known.includes(name)) return;
  const advice = known.length > 0 ? ` The nearest name is ${quote(closest(name, known))}.` : "";
  throw new ApiError("invalid", `There is no ${what} ${quote(name)}.${advice}`);
}
