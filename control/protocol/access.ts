/** What a key may do. The Worker refuses by these rules, and the console disables its buttons by them. */
import type { KeyScope, SelfAnswer } from "./keys.ts";

/** The scopes that each kind of access admits. `read` and `learn` overlap, and neither holds the other. */
export const SCOPES_WITH = {
  any: ["read", "learn", "admin"],
  read: ["read", "admin"],
  learn: ["learn", "admin"],
  admin: ["admin"],
} satisfies Record<string, KeyScope[]>;

export interface Rule {
  access: keyof typeof SCOPES_WITH;
  /**
   * Set when `?archive=` does not choose the archive. It says what a key that is held to one gets: `closed` refuses
   * it, and `filtered` means that the handler shows it only what is its archive's.
   */
  global?: "closed" | "filtered";
}

type Powers = Pick<SelfAnswer, "scope" | "archive">;

/** Why the key may not do what has this rule, if it may not. */
export function whyForbidden({ scope, archive }: Powers, { access, global }: Rule): string | undefined {
  const scopes: KeyScope[] = SCOPES_WITH[access];
  if (!scopes.includes(scope))
    return `This needs a key of scope ${scopes.join(" or ")}, and yours is ${scope}.`;
  if (global === "closed" && archive !== null)
    return `This needs a key to every archive, and yours is held to ${archive}.`;
  return undefined;
}
