import { type Rule, whyForbidden } from "../../protocol/access.ts";
import { actorOfKey } from "../../protocol/actor.ts";
import { ApiError } from "../../protocol/errors.ts";
import type { SelfAnswer } from "../../protocol/keys.ts";

/** The key behind a request. None of this ever changes. */
export interface Caller extends Omit<SelfAnswer, "ok"> {
  /** The id of `archive`. */
  held_to: number | null;
}

export const CONTROL: Caller = { id: null, name: "control", scope: "admin", archive: null, held_to: null };

export function actorOf({ id, name }: Caller): string {
  return id === null ? name : actorOfKey({ id, name });
}

export function checkRule(caller: Caller, rule: Rule): void {
  const why = whyForbidden(caller, rule);
  if (why) throw new ApiError("forbidden", why);
}

/**
 * It looks nothing up, so its refusal is the same whether or not that archive exists. The name is enough,
 * since deleting an archive revokes the keys that are held to it.
 */
export function checkReach({ archive }: Caller, name: string | undefined, field: string): void {
  if (archive === null || archive === name) return;
  throw new ApiError("forbidden", `This key is held to one archive, so ${field} must be ${archive}.`, {
    field,
  });
}
